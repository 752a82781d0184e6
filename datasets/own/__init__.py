"""Make a Dataset from a table of which nothing is known in advance."""
