"""How good a split is.

A set of rows is summed up in one int64, its *tally*: the weight w in the low half, and in the
high half the target a, which is the weight of class 1 (or, in boosting, the negative gradient).
Tallies add and subtract exactly. A split scores the sum of its sides' purities:

    Gini and Newton    a^2 / (w + ridge)
    entropy            w + a ln(a / w) + (w - a) ln((w - a) / w)

Both are convex in (a, w) and never negative.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel

GINI, ENTROPY, NEWTON = 0, 1, 2
MAX_WEIGHT = 2**31 - 1  # of all rows together
TIE = 1e-12  # scores this near, in proportion, are equal

_LOW = 0xFFFFFFFF
_WEKA_MIN_GAIN = 1e-6 * math.log(2)


class Rules(NamedTuple):
    """How a tree grows. Weights are in the tallies' units."""

    criterion: int
    n_drawn: int  # columns drawn at each node; more follow, one by one, until one gains
    min_split: int  # a lighter node is a leaf
    max_depth: int
    min_leaf: int = 0  # NEWTON only, as is the ridge
    ridge: float = 0.0


def pack(targets: NDArray, weights: NDArray | int) -> NDArray[np.int64]:
    return (targets.astype(np.int64) << 32) + weights


@inner_kernel(forceinline=True)
def weight_of(tally: int) -> int:
    return tally & _LOW


@inner_kernel(forceinline=True)
def target_of(tally: int) -> int:
    return tally >> 32


@inner_kernel(forceinline=True)
def is_mixed(tally: int) -> bool:
    return (target_of(tally) != 0) & (target_of(tally) != weight_of(tally))


@inner_kernel(forceinline=True)
def positives_of(tally: int) -> int:
    """The tally of just the rows of class 1."""
    return (target_of(tally) << 32) + target_of(tally)


@inner_kernel(forceinline=True)
def _counts_class_0(node: int, rules: Rules) -> bool:
    # Gini may count either class. The rarer keeps scores small, and rounding errors with them.
    return (rules.criterion == GINI) & (2 * target_of(node) > weight_of(node))


@inner_kernel
def purity(side: int, node: int, rules: Rules) -> float:
    """The score of one side of a split of `node`."""
    a, w = float(target_of(side)), float(weight_of(side))
    if rules.criterion == ENTROPY:
        return w + a * math.log(a / w) + (w - a) * math.log((w - a) / w) if 0 < a < w else w
    a = w - a if _counts_class_0(node, rules) else a
    return a * a / (w + rules.ridge)


@inner_kernel(forceinline=True)
def score_to_beat(node: int, rules: Rules) -> float:
    """A split gains if it scores more than this."""
    margin = _WEKA_MIN_GAIN * weight_of(node) if rules.criterion == ENTROPY else 0.0
    return purity(node, node, rules) + margin


@inner_kernel(forceinline=True)
def estimate_error(score: float, node: int, rules: Rules) -> float:
    """More than twice the most by which `estimate_scores` can miss a score near `score`."""
    return 1e-5 * weight_of(node) if rules.criterion == ENTROPY else 4e-6 * score


@inner_kernel(fastmath={"contract"})
def estimate_scores(lefts: NDArray, count: int, node: int, rules: Rules, scores: NDArray) -> None:
    """Score many two-way splits in float32, in loops that vectorise.

    `lefts` is the tallies seen as int32 (w, a, w, a, ...): loading int64 would halve the lanes.
    """
    a, w = np.int32(target_of(node)), np.int32(weight_of(node))
    if rules.criterion == ENTROPY:
        for index in range(count):
            w1, a1 = lefts[2 * index], lefts[2 * index + 1]
            scores[index] = _entropy_purity(a1, w1) + _entropy_purity(a - a1, w - w1)
        return
    ridge, min_leaf = np.float32(rules.ridge), np.int32(rules.min_leaf)
    flip = _counts_class_0(node, rules)
    a = np.int32(w - a) if flip else a
    for index in range(count):
        w1, a1 = lefts[2 * index], lefts[2 * index + 1]
        a1 = np.int32(w1 - a1) if flip else a1
        score = _square_purity(a1, w1, ridge) + _square_purity(a - a1, w - w1, ridge)
        scores[index] = score if (w1 >= min_leaf) & (np.int32(w - w1) >= min_leaf) else _real(0)


@inner_kernel(forceinline=True)
def _real(count: int) -> np.float32:
    # Numba widens integer arithmetic to 64 bits, which has no fast conversion.
    return np.float32(np.int32(count))


@inner_kernel(forceinline=True)
def _square_purity(a: int, w: int, ridge: np.float32) -> np.float32:
    return _real(a) * _real(a) / (_real(w) + ridge)


@inner_kernel(forceinline=True, fastmath={"contract"})
def _entropy_purity(a: int, w: int) -> np.float32:
    ones, zeros, share = _real(a), _real(w - a), np.float32(1) / _real(w)
    return _real(w) + ones * _log(ones * share) + zeros * _log(zeros * share)


@inner_kernel(forceinline=True, fastmath={"contract"})
def _log(x: np.float32) -> np.float32:
    """ln x to about 1e-6, and finite at 0: x = m 2^e, and ln m = 2 atanh((m - 1) / (m + 1))."""
    bits = np.float32(x).view(np.int32)
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # leaves m within sqrt(2) of 1
    m = np.int32(bits - (exponent << 23)).view(np.float32)
    s = (m - np.float32(1)) / (m + np.float32(1))
    series = np.float32(2) + s * s * (np.float32(2 / 3) + s * s * np.float32(2 / 5))
    return np.float32(exponent) * np.float32(math.log(2)) + s * series
