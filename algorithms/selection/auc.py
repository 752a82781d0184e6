"""The hill-climb on AUC: bound every candidate cheaply, then score exactly those that can win.

Fixed point serves the bounds alone: `levels` are the predictions and `sums` the ensemble's totals,
both rounded down to one unit. Picks and scores come from the float64 predictions.
"""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import kernel
from ensembench.algorithms.metrics import auc
from ensembench.algorithms.selection import histogram, tiles
from ensembench.algorithms.selection.goals import Goal, Search
from ensembench.algorithms.selection.lanes import LANES
from ensembench.algorithms.selection.ties import Ties, Twins

_MOST_ENTRIES = 1 << 22
_TIES_FROM = 100  # members; by then few pairs still tie, and a long climb repays following them

# Rough costs in processor cycles. They choose between the two bounds, and never change a pick.
_PER_HISTOGRAM, _PER_HISTOGRAM_ROW, _PER_EXACT_ROW = 700, 1.2, 10
_PER_ENTRY_LISTED, _PER_ENTRY_AND_STRIP, _PER_SORTED_ROW = 6, 5.5, 15


class Auc(Goal):
    """Holds the rows with class 0 first, and the predictions in fixed point as well."""

    def __init__(self, predictions: NDArray[np.float64], y: NDArray[np.int64]) -> None:
        order = np.argsort(y, kind="stable")
        is_sorted = bool((y[1:] >= y[:-1]).all())
        super().__init__(predictions if is_sorted else predictions.take(order, axis=1), y[order])
        self.n_negative = int((y == 0).sum())
        self.n_pairs = self.n_negative * (len(y) - self.n_negative)
        self.low, self.high = float(predictions.min()), float(predictions.max())
        # The unit stays far above float64's rounding errors, which the bounds' slack then covers.
        magnitude = max(-self.low, self.high, 1e-280)
        self.unit = max((self.high - self.low) / tiles.TOP_LEVEL, magnitude * 2.0**-28)
        self.levels = np.empty(predictions.shape, np.int16)
        _round_down(self.predictions.reshape(-1), self.low, self.unit, self.levels.reshape(-1))
        self.lowest, self.highest = self.levels.min(axis=0), self.levels.max(axis=0)
        self.twins = Twins(self.predictions, self.n_negative)

    def begin(self, candidates: NDArray[np.int64]) -> Search:
        return _BoundedSearch(self, candidates)


class _BoundedSearch(Search):
    """Counts in halves: 2 for a pair of rows in order, and 1 for a tie."""

    goal: Auc

    def __init__(self, goal: Auc, candidates: NDArray[np.int64]) -> None:
        super().__init__(goal, candidates)
        self._least = self._most = 0.0  # of `total`
        self._sums = np.zeros(len(goal.y), np.int64)
        self._entries = np.empty((min(goal.n_pairs + 4 * len(goal.y), _MOST_ENTRIES), 2), np.int32)
        self._ends = np.empty(len(goal.y), np.int64)
        self._strips: NDArray[np.int16] | None = None
        self._ties: Ties | None = None
        self._n_needless = 0  # candidates scored in vain after the latest histogram
        self._tiles_from = 0  # the size at which tiles are worth another try

    def scores_with(self, models: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.array([self._count_halves(model) for model in models]) / (2 * self.goal.n_pairs)

    def best(self) -> tuple[int, float]:
        candidates, n_models = self.candidates, len(self.goal.predictions)
        bounds = self._try_tiles()
        by_histogram = bounds is None
        if bounds is None:
            bounds = self.bound_by_histogram()
        # Below the count comes the model's number, so that the first model wins a draw.
        ranks = bounds * n_models - candidates
        best, n_scored = -n_models, 0
        while ranks[slot := ranks.argmax()] > best:
            model = int(candidates[slot])
            best = max(best, self._count_halves(model) * n_models - model)
            ranks[slot] = -n_models
            n_scored += 1
        if by_histogram:
            self._n_needless = n_scored - 1
        model = -best % n_models
        return model, (best + model) // n_models / (2 * self.goal.n_pairs)

    def add(self, model: int) -> None:
        super().add(model)
        self._least, self._most = float(self.total.min()), float(self.total.max())
        _round_down(self.total, self._least, self.goal.unit, self._sums)
        if self._ties is not None:
            self._ties.add(model)
        elif self.size == _TIES_FROM < len(self.candidates):
            self._ties = Ties(self.goal.predictions, self.goal.twins, self.total)

    def withdraw(self, model: int) -> int:
        slot = super().withdraw(model)
        if self._strips is not None:
            strip, lane = divmod(len(self.candidates), LANES)
            self._strips[slot // LANES, :, slot % LANES] = self._strips[strip, :, lane]
        return slot

    def bound_by_histogram(self) -> NDArray[np.int64]:
        """The most halves that each candidate could reach, at O(rows) for each."""
        goal, pairs = self.goal, np.zeros(len(self.candidates), np.int64)
        histogram.bound_by_histogram(
            goal.levels, self.candidates, self._sums, goal.n_negative, pairs
        )
        return self._to_halves(pairs)

    def bound_by_tiles(self, most_entries: int) -> NDArray[np.int64] | None:
        """A tighter bound from the near pairs, or None if their list would be longer than that."""
        goal, entries = self.goal, self._entries[:most_entries]
        n_tiles, n_sure = tiles.list_tiles(
            self._sums, goal.lowest, goal.highest, goal.n_negative, entries, self._ends
        )
        if n_tiles < 0:
            return None
        if self._strips is None:
            self._strips = tiles.make_strips(goal.levels, self.candidates)
        pairs = np.full((self._n_strips, LANES), n_sure)
        tiles.bound_by_tiles(self._strips, entries, self._ends[:n_tiles], pairs)
        return self._to_halves(pairs.reshape(-1)[: len(self.candidates)])

    @property
    def _n_strips(self) -> int:
        return -(-len(self.candidates) // LANES)

    def _try_tiles(self) -> NDArray[np.int64] | None:
        """Near pairs thin out as the ensemble grows. Use them once they beat the histogram."""
        if self.size < self._tiles_from:
            return None
        n_rows = len(self.total)
        budget = len(self.candidates) * (_PER_HISTOGRAM + _PER_HISTOGRAM_ROW * n_rows)
        budget += (self._n_needless * _PER_EXACT_ROW - _PER_SORTED_ROW) * n_rows
        per_entry = _PER_ENTRY_LISTED + _PER_ENTRY_AND_STRIP * self._n_strips
        bounds = self.bound_by_tiles(int(budget / per_entry)) if budget > 0 else None
        if bounds is None:
            self._tiles_from = self.size + 2 + self.size // 8
        return bounds

    def _to_halves(self, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
        halves = 2 * pairs - self.goal.twins.n_pairs
        return halves if self._ties is None else halves - self._ties.kept_by[self.candidates]

    def _count_halves(self, model: int) -> int:
        goal, added, size = self.goal, self.goal.predictions[model], self.size + 1
        low, high = self._least + goal.low, self._most + goal.high
        halves = histogram.count_halves(self.total, added, size, goal.n_negative, low, high)
        if halves < 0:
            return round(auc(goal.y, (self.total + added) / size) * 2 * goal.n_pairs)
        return halves


@kernel
def _round_down(values: NDArray, origin: float, unit: float, rounded: NDArray) -> None:
    scale = 1 / unit
    for index in range(len(values)):
        rounded[index] = np.int64((values[index] - origin) * scale)
