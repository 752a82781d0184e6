"""Exact counts of ordered pairs in O(rows), for the few candidates whose bounds let them win."""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.lanes import Lanes, load, repeat, where
from ensembench.algorithms.selection.tiles import sort_into_buckets

GLANCE = 8  # scores compared at once
_HALF = GLANCE // 2
_MOST_CROWDING = 20  # glances a row, beyond which sorting is faster


@kernel
def find_best(
    predictions: NDArray,
    n_negative: int,
    total: NDArray,
    size: int,
    low: float,
    high: float,
    candidates: NDArray,
    bounds: NDArray,
    best: int,
    winner: int,
) -> tuple[int, int, int, int]:
    """Score candidates, highest bound first, until none can beat `winner`, which has `best` halves.

    The scores are `(total + prediction) / size`, whose numerator lies in [low, high]. Returns
    `best`, `winner`, the number scored, and -1; or last, a model that the caller must score before
    it calls again. The bounds of the models that were taken up are struck out.
    """
    n_rows = len(total)
    n_bins = 2 * min(n_negative, n_rows - n_negative)
    scores, ordered = np.empty(n_rows), np.empty(n_bins // 2 + GLANCE)
    bins, order = np.empty(n_rows, np.uint32), np.empty(n_bins // 2, np.uint32)
    starts, slots = np.empty(n_bins + 3, np.uint32), np.empty(len(candidates), np.uint32)
    origin = low / size
    scale = n_bins / max(high / size - origin, 1e-290)
    for slot in range(len(slots)):
        slots[slot] = slot
    n_left, n_scored = len(slots), 0
    while True:
        n_left, slot = _keep_hopeful(slots[:n_left], candidates, bounds, best, winner)
        if n_left == 0:
            return best, winner, n_scored, -1
        model, bounds[slot] = candidates[slot], -1
        added = predictions[model]
        for row in range(n_rows):
            scores[row] = (total[row] + added[row]) / size
            bins[row] = np.int32((scores[row] - origin) * scale)
        halves = _count_halves(scores, bins, n_negative, starts, order, ordered)
        n_scored += 1
        if halves < 0:
            return best, winner, n_scored, model
        if wins(halves, model, best, winner):
            best, winner = halves, model


@inner_kernel
def wins(halves: int, model: int, best: int, winner: int) -> bool:
    """The first model wins a draw."""
    return halves + (model < winner) > best


@inner_kernel
def _keep_hopeful(
    slots: NDArray, candidates: NDArray, bounds: NDArray, best: int, winner: int
) -> tuple[int, int]:
    """Move the slots that could win to the front. Returns their number and the most hopeful."""
    n_kept, top, first, leader = 0, -1, 0, 0
    for slot in slots:
        bound, model = bounds[slot], candidates[slot]
        if wins(bound, model, best, winner):
            slots[np.uint64(n_kept)] = slot
            n_kept += 1
            if wins(bound, model, top, first):
                top, first, leader = bound, model, int(np.int64(slot))
    return n_kept, leader


@inner_kernel
def _count_halves(
    scores: NDArray,
    bins: NDArray,
    n_negative: int,
    starts: NDArray,
    order: NDArray,
    ordered: NDArray,
) -> int:
    """2 for each pair in order and 1 for each tie, or -1 if the bins are too crowded to be quick.

    The smaller class is sorted into bins, and the other's rows are compared within their bins.
    """
    n_rows, n_sorted = len(scores), len(order)
    first, asking = (0, n_negative) if n_sorted == n_negative else (n_negative, 0)
    sort_into_buckets(bins[first : first + n_sorted], starts, order)
    for place in range(n_sorted):
        ordered[place] = scores[np.uint64(first + order[place])]
    for place in range(n_sorted, len(ordered)):
        ordered[place] = np.inf

    tally, n_below, allowance = repeat(0, _HALF), 0, _MOST_CROWDING * n_rows
    for row in range(np.uint64(asking), np.uint64(asking + n_rows - n_sorted)):
        score, cell = scores[row], bins[row]
        start, stop = int(np.int64(starts[cell])), np.int64(starts[cell + np.uint32(1)])
        n_below += start
        # Rows of later bins are higher and add nothing, so most rows need no branch.
        tally = _tally_halves(tally, ordered, start, score)
        while start + GLANCE < stop:
            start, allowance = start + GLANCE, allowance - 1
            if allowance < 0:
                return -1
            tally = _tally_halves(tally, ordered, start, score)
    halves = 2 * n_below + tally[0] + tally[1] + tally[2] + tally[3]
    return halves if first == 0 else 2 * n_negative * n_sorted - halves


@inner_kernel(forceinline=True)
def _tally_halves(tally: Lanes, ordered: NDArray, start: int, score: float) -> Lanes:
    """Of GLANCE scores from `start` on, count those below `score` twice and those equal once."""
    for others in load(ordered, start, _HALF), load(ordered, start + _HALF, _HALF):
        tally += where(others < score, repeat(1, _HALF), 0)
        tally += where(others <= score, repeat(1, _HALF), 0)
    return tally
