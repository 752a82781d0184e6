"""Fetch public copies from OpenML and UCI, and keep those that pass their checks."""
