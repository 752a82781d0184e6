"""A plain, slow logistic GAM: exact smoothing splines with a knot at every value, backfitted."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from scipy.special import expit


def roughness_matrix(knots):
    """K such that f'Kf is the integral of f''^2 for the natural spline with heights f."""
    h = np.diff(knots)
    second_differences = np.diff(np.diff(np.eye(len(knots)), axis=0) / h[:, None], axis=0)
    overlaps = np.diag((h[:-1] + h[1:]) / 3) + np.diag(h[1:-1] / 6, 1) + np.diag(h[1:-1] / 6, -1)
    return second_differences.T @ np.linalg.solve(overlaps, second_differences)


def smoother(knots, weights, df):
    """The matrix from weighted sums at the knots to heights, with trace df + 1."""
    roughness = roughness_matrix(knots)
    stiffness = np.linalg.eigvalsh(roughness / np.sqrt(np.outer(weights, weights)))[2:]
    log_lambda = brentq(lambda t: (1 / (1 + np.exp(t) * stiffness)).sum() + 1 - df, -40, 40)
    return np.linalg.inv(np.diag(weights) + np.exp(log_lambda) * roughness)


def natural_spline(knots, heights, x):
    spline, inside = CubicSpline(knots, heights, bc_type="natural"), np.clip(x, *knots[[0, -1]])
    return spline(inside) + spline(inside, 1) * (x - inside)


def plain_gam(X, y, df, X_test):
    """Probabilities of class 1 at `X_test`, with every column smooth."""
    knots, codes = zip(*(np.unique(column, return_inverse=True) for column in X.T), strict=True)
    heights, link = [np.zeros(len(own)) for own in knots], np.zeros(len(y))
    for _ in range(15):
        p = expit(link)
        weights = p * (1 - p)
        response = link + (y - p) / weights
        smoothers = [
            smoother(own, np.bincount(code, weights), df)
            for own, code in zip(knots, codes, strict=True)
        ]
        for _ in range(30):
            for j, code in enumerate(codes):
                others = link - heights[j][code]
                heights[j] = smoothers[j] @ np.bincount(code, weights * (response - others))
                link = others + heights[j][code]
    return expit(sum(map(natural_spline, knots, heights, X_test.T)))
