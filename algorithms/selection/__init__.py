"""Ensemble selection (Sun and Pfahringer, 2011) and stacking: learning the members' weights."""
