"""The hill-climb on AUC: bound every candidate cheaply, then score exactly those that can win.

Fixed point serves the bounds alone. Picks and scores come from the float64 predictions.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import kernel
from ensembench.algorithms.selection.bounds import (
    SIDE,
    TOP_LEVEL,
    bound_by_histogram,
    bound_by_pairs,
    list_near_pairs,
)
from ensembench.algorithms.selection.goals import Goal, Search, first_best

_MOST_PAIRS = 1 << 21


class Auc(Goal):
    """Holds the rows with class 0 first, and the predictions in fixed point as well."""

    def __init__(self, predictions: NDArray[np.float64], y: NDArray[np.int64]) -> None:
        order = np.argsort(y, kind="stable")
        is_sorted = bool((y[1:] >= y[:-1]).all())
        super().__init__(predictions if is_sorted else predictions.take(order, axis=1), y[order])
        self.n_negative = int((y == 0).sum())
        self.n_pairs = self.n_negative * (len(y) - self.n_negative)
        low, high = self.predictions.min(), self.predictions.max()
        # The unit stays far above float64's rounding, which the bounds' slack then covers.
        self.unit = max((high - low) / TOP_LEVEL, max(-low, high) * 2.0**-28, 1e-290)
        self.levels = np.empty(predictions.shape, np.int16)
        _round_down(self.predictions.reshape(-1), low, self.unit, self.levels.reshape(-1))
        self.lowest, self.highest = self.levels.min(axis=0), self.levels.max(axis=0)
        self.twins = _find_twins(self.predictions)
        sides = np.split(self.twins, [self.n_negative])
        negatives, positives = (np.bincount(side, minlength=len(y)) for side in sides)
        self.n_twin_pairs = int(negatives @ positives)

    def begin(self, candidates: NDArray[np.int64]) -> Search:
        return _BoundedSearch(self, candidates)

    def score(self, means: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.array([self.count_halves(mean) for mean in means]) / (2 * self.n_pairs)

    def count_halves(self, mean: NDArray[np.float64]) -> int:
        """Two for each pair in order and one for each tie. Overwrites `mean`."""
        negatives, positives = mean[: self.n_negative], mean[self.n_negative :]
        negatives.sort()
        positives.sort()
        return _merge_count(negatives, positives)

    @cached_property
    def levels_by_row(self) -> NDArray[np.int16]:
        return np.ascontiguousarray(self.levels.T)


class _BoundedSearch(Search):
    goal: Auc

    def __init__(self, goal: Auc, candidates: NDArray[np.int64]) -> None:
        super().__init__(goal, candidates)
        self._sums = np.zeros(len(goal.y), np.int64)
        self._histogram = np.empty(SIDE**2, np.uint16 if goal.n_negative < 2**16 else np.uint32)
        self._pairs = np.empty((min(goal.n_pairs, _MOST_PAIRS), 3), np.int32)
        self._columns: NDArray[np.int16] | None = None  # the candidates' levels, row by row
        self._share_scored = 0.0  # of the candidates, after the latest histogram

    def best(self) -> tuple[int, float]:
        goal, candidates = self.goal, self.candidates
        bounds = self.bound_by_pairs(self._count_affordable_pairs())
        by_histogram = bounds is None
        if bounds is None:
            bounds = self.bound_by_histogram()
        # Twins always tie. Below the count comes the model's number, so the first wins a draw.
        n_models = len(goal.predictions)
        ranks = (2 * bounds + goal.n_twin_pairs) * n_models + (n_models - 1 - candidates)
        best, n_scored = -1, 0
        while ranks[slot := ranks.argmax()] > best:
            model = int(candidates[slot])
            mean = self.total + goal.predictions[model]
            mean /= self.size + 1
            best = max(best, goal.count_halves(mean) * n_models + (n_models - 1 - model))
            ranks[slot] = -1
            n_scored += 1
        if by_histogram:
            self._share_scored = (n_scored - 1) / len(candidates)
        STATS[int(by_histogram)] += (1, len(candidates), n_scored)
        halves, place = divmod(best, n_models)
        return n_models - 1 - place, halves / (2 * goal.n_pairs)

    def add(self, model: int) -> None:
        super().add(model)
        _round_down(self.total, self.total.min(), self.goal.unit, self._sums)

    def withdraw(self, model: int) -> int:
        slot = super().withdraw(model)
        if self._columns is not None:
            self._columns[:, slot] = self._columns[:, len(self.candidates)]
        return slot

    def bound_by_histogram(self) -> NDArray[np.int64]:
        goal = self.goal
        bounds = np.empty(len(self.candidates), np.int64)
        bound_by_histogram(
            goal.levels, self.candidates, self._sums, goal.n_negative, self._histogram, bounds
        )
        return bounds - goal.n_twin_pairs

    def _count_affordable_pairs(self) -> int:
        """Up to how many near pairs a list beats the histogram, by costs in processor cycles."""
        n_candidates, n_rows = len(self.candidates), len(self.total)
        histogram_cost = n_candidates * (1.3 * n_rows + 800 + self._share_scored * 25 * n_rows)
        return int(histogram_cost / (10 + n_candidates / 12))

    def bound_by_pairs(self, most_pairs: int) -> NDArray[np.int64] | None:
        """None if more pairs than that are near."""
        goal, n_candidates, room = self.goal, len(self.candidates), self._pairs[:most_pairs]
        n_listed, n_sure = list_near_pairs(
            self._sums, goal.lowest, goal.highest, goal.twins, goal.n_negative, room
        )
        if n_listed < 0:
            return None
        if self._columns is None:
            width = ((n_candidates + 63) & -64)
            self._columns = goal.levels_by_row.take(np.resize(self.candidates, width), axis=1)
        bounds = np.full(n_candidates, n_sure)
        bound_by_pairs(self._columns, room[:n_listed], bounds)
        STATS[2] += (n_listed, n_listed * n_candidates, 0)
        return bounds

STATS = np.zeros((3, 3), np.int64)

def _find_twins(predictions: NDArray[np.float64]) -> NDArray[np.int64]:
    """Give one label to rows on which every model agrees. No ensemble can tell them apart."""
    _, firsts, labels = np.unique(predictions.sum(axis=0), return_index=True, return_inverse=True)
    twins = firsts[labels]
    rows = np.flatnonzero(twins != np.arange(len(twins)))
    strangers = rows[(predictions[:, rows] != predictions[:, twins[rows]]).any(axis=0)]
    twins[strangers] = strangers
    return twins


@kernel
def _round_down(values: NDArray, origin: float, unit: float, rounded: NDArray) -> None:
    scale = 1 / unit
    for index in range(len(values)):
        rounded[index] = np.int64((values[index] - origin) * scale)


@kernel
def _merge_count(negatives: NDArray, positives: NDArray) -> int:
    """Over sorted arrays, the negatives below each positive plus those at or below it."""
    halves = below = at_or_below = 0
    for positive in positives:
        while below < len(negatives) and negatives[below] < positive:
            below += 1
        at_or_below = max(below, at_or_below)
        while at_or_below < len(negatives) and negatives[at_or_below] == positive:
            at_or_below += 1
        halves += below + at_or_below
    return halves
