"""t-tests and intervals on paired differences."""

import math

import pandas as pd
import scipy


def t_test(gaps: pd.Series, test_fraction: float = 0.0) -> float:
    """The two-sided p-value of a mean difference over splits.

    Splits share rows, so the plain test overstates its evidence. Nadeau and Bengio's correction
    adds test rows / training rows to the variance's factor 1 / n. A fraction of 0 leaves it out.
    """
    factor = 1 / len(gaps) + test_fraction / (1 - test_fraction)
    error = math.sqrt(factor * gaps.var())
    if error == 0:
        return float(gaps.mean() == 0)
    return float(2 * scipy.stats.t.sf(abs(gaps.mean()) / error, len(gaps) - 1))


def mean_interval(gaps: pd.Series, level: float) -> tuple[float, float]:
    """Student's confidence interval for the mean of independent differences."""
    reach = scipy.stats.t.isf((1 - level) / 2, len(gaps) - 1) * gaps.sem()
    return float(gaps.mean() - reach), float(gaps.mean() + reach)
