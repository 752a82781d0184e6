"""Counts of ordered pairs in O(rows), by putting scores into bins. Class 0's rows come first."""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.selection.tiles import SLACK, TOP_LEVEL, sort_into_buckets

# The bounds' histogram is _SIDE x _SIDE bins, each 16 units of a 16-bit key wide.
_SIDE = 64
_BINS = _SIDE * _SIDE
_TOP_KEY = 2**16 - 32  # leaves room for the slack
_STRETCH = 2**16 // (TOP_LEVEL + 1)  # a level times this fills 16 bits
_RUN = 2**16 - 1  # rows that an uint16 counter can take

_GLANCE = 4  # negatives that every positive is compared with, so that few branches are missed
_MOST_CROWDING = 60  # comparisons a row, beyond which sorting is faster


@kernel
def bound_by_histogram(
    levels: NDArray, candidates: NDArray, sums: NDArray, n_negative: int, bounds: NDArray
) -> None:
    """Add to `bounds` the pairs whose negative row is in the positive row's bin or below.

    levels: (models, rows). Candidates go in twos, which share the halves of 32-bit counters:
    those are twice as quick to increment as 16-bit ones.
    """
    n_rows = len(sums)
    top = 0
    for row in range(n_rows):
        top = max(top, sums[row])
    scale = np.uint16(min(2**16 - 1, (_TOP_KEY << 16) // (_STRETCH * (top + TOP_LEVEL))))
    # Scaling a sum and a level to keys rounds down twice more.
    slack = (SLACK * _STRETCH * scale >> 16) + 3
    base, scales = np.empty(n_rows, np.uint16), np.empty(n_rows, np.uint16)
    for row in range(n_rows):
        scales[row] = scale  # only from an array does LLVM keep the products in 16-bit lanes
        base[row] = (sums[row] * _STRETCH * scale >> 16) + (slack if row >= n_negative else 0)
    # Filling costs more than asking, so the smaller class fills; if positive, upside down.
    start, stop, asking, flip = 0, n_negative, slice(n_negative, n_rows), np.uint16(0)
    if 2 * n_negative > n_rows:
        start, stop, asking, flip = n_negative, n_rows, slice(0, n_negative), np.uint16(_BINS - 1)
    first, second = np.empty(n_rows, np.uint16), np.empty(n_rows, np.uint16)
    histogram = np.empty(_BINS + _SIDE, np.uint32)
    counters = histogram.view(np.uint16)
    for slot in range(0, len(candidates), 2):
        partner = min(slot + 1, len(candidates) - 1)
        _find_bins(levels[candidates[slot]], scales, base, flip, first)
        _find_bins(levels[candidates[partner]], scales, base, flip, second)
        for run in range(start, stop, _RUN):
            filling = slice(run, min(run + _RUN, stop))
            _accumulate(first[filling], second[filling], histogram)
            of_first, of_second = _look_up(first[asking], second[asking], counters)
            bounds[slot] += of_first
            bounds[partner] += of_second if partner > slot else 0


@inner_kernel
def _find_bins(
    levels: NDArray, scales: NDArray, base: NDArray, flip: np.uint16, bins: NDArray
) -> None:
    """Bins run down the histogram's columns, so that its running sums add whole lines."""
    for row in range(len(bins)):
        level = np.uint16(levels[row] * _STRETCH)
        scaled = np.uint16(np.uint32(level * np.uint32(scales[row])) >> np.uint32(16))
        key = np.uint16(base[row] + scaled)
        line = np.uint16((key & np.uint16(0x3F0)) << np.uint16(2))
        bins[row] = (line | (key >> np.uint16(10))) ^ flip


@inner_kernel
def _accumulate(first: NDArray, second: NDArray, histogram: NDArray) -> None:
    """Leave in each bin the number of rows at or below it. The line past the end is scratch."""
    for cell in range(_BINS + _SIDE):
        histogram[cell] = 0
    for row in range(len(first)):
        histogram[first[row]] += 1
        histogram[second[row]] += 1 << 16
    for column in range(_SIDE):
        total = np.uint32(0)
        for line in range(_SIDE):
            total = np.uint32(total + histogram[line * _SIDE + column])
        histogram[_BINS + column] = total
    before = 0
    for column in range(_SIDE):
        histogram[column] += before
        before += histogram[_BINS + column]
    for cell in range(_BINS - _SIDE):
        histogram[cell + _SIDE] += histogram[cell]


@inner_kernel
def _look_up(first: NDArray, second: NDArray, counters: NDArray) -> tuple[int, int]:
    of_first = of_second = 0
    for row in range(len(first)):
        of_first += counters[2 * first[row]]
        of_second += counters[2 * second[row] + 1]
    return of_first, of_second


@kernel
def count_halves(
    total: NDArray, added: NDArray, size: int, n_negative: int, low: float, high: float
) -> int:
    """On `(total + added) / size`, exactly: 2 for each pair in order and 1 for each tie.

    `total + added` lies in [low, high]. Only rows that share a bin are compared. Gives -1 if the
    bins are too crowded for that to be quick.
    """
    n_rows = len(total)
    scores, bins = np.empty(n_rows), np.empty(n_rows, np.uint32)
    origin = low / size
    scale = n_rows / max(high / size - origin, 1e-290)
    for row in range(n_rows):
        scores[row] = (total[row] + added[row]) / size
        bins[row] = np.int32((scores[row] - origin) * scale)
    negatives, starts = sort_into_buckets(bins[:n_negative], n_rows)
    ordered = np.empty(n_negative + _GLANCE)
    for place in range(len(ordered)):
        ordered[place] = scores[negatives[place]] if place < n_negative else np.inf

    halves, allowance = 0, _MOST_CROWDING * n_rows
    for row in range(np.uint64(n_negative), np.uint64(n_rows)):
        score, start, stop = scores[row], starts[bins[row]], starts[bins[row] + np.uint32(1)]
        halves += 2 * start
        for ahead in range(_GLANCE):  # those in later bins are higher, and add nothing
            other = ordered[np.uint64(start + ahead)]
            halves += (other < score) + (other <= score)
        if stop > start + _GLANCE:
            allowance -= int(np.int64(stop - start))
            if allowance < 0:
                return -1
            for place in range(np.uint64(start + _GLANCE), np.uint64(stop)):
                halves += (ordered[place] < score) + (ordered[place] <= score)
    return halves
