"""Logistic generalised additive models, alone and in ensembles."""
