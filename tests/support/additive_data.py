"""Rows whose log-odds are a known sum of shapes."""

import numpy as np
from scipy.special import expit


def additive_data(seed, n_rows=300, n_columns=4):
    """The log-odds are 1.5 sin(1.5 x0) + x1; further columns are noise."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (n_rows, n_columns)).round(2)
    return X, (rng.random(n_rows) < expit(1.5 * np.sin(1.5 * X[:, 0]) + X[:, 1])).astype(np.int64)
