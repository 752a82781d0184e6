"""One exact tree grower, and the ensembles that stand on it."""
