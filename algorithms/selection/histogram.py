"""An upper bound on each candidate's AUC in O(rows), by putting its scores into bins."""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.lanes import load, repeat, store
from ensembench.algorithms.selection.counting import LANES
from ensembench.algorithms.selection.tiles import SLACK, TOP_LEVEL

# A 16-bit key's highest 6 bits give the histogram's column, and the next 4 to 6 its line.
_COLUMNS = 64
_LINE = 2 * _COLUMNS  # 16-bit counters
_BINS_PER_MEMBER = 200  # with fewer, too many candidates need an exact count
_TOP_KEY = 2**16 - 32  # leaves room for the slack
_STRETCH = 2**16 // (TOP_LEVEL + 1)  # a level times this fills 16 bits
_RUN = 2**16 - 1  # rows that an uint16 counter can take


@kernel
def bound_by_histogram(
    levels: NDArray, candidates: NDArray, sums: NDArray, n_negative: int, halves: NDArray
) -> None:
    """Add 2 to `halves` for each pair whose negative row is in the positive row's bin or below.

    levels: (models, rows), class 0's rows first. Candidates go in twos, which share 32-bit
    counters: those are twice as quick to increment as 16-bit ones.
    """
    n_rows, top, line_bits = len(sums), 0, 4
    for row in range(n_rows):
        top = max(top, sums[row])
    wanted = max(n_rows // 2, _BINS_PER_MEMBER * (top + TOP_LEVEL) // TOP_LEVEL)
    while line_bits < 6 and _COLUMNS << line_bits < wanted:
        line_bits += 1
    n_bins = _COLUMNS << line_bits
    scale = np.uint16(min(2**16 - 1, (_TOP_KEY << 16) // (_STRETCH * (top + TOP_LEVEL))))
    # Scaling a sum and a level to keys rounds down twice more.
    slack = (SLACK * _STRETCH * scale >> 16) + 3
    base, scales = np.empty(n_rows, np.uint16), np.empty(n_rows, np.uint16)
    steps, lines = np.empty(n_rows, np.uint16), np.uint16(0x400 - (0x400 >> line_bits))
    for row in range(n_rows):
        # Only from arrays does LLVM keep the products in 16-bit lanes.
        scales[row], steps[row] = scale, 1 << line_bits - 4
        base[row] = (sums[row] * _STRETCH * scale >> 16) + (slack if row >= n_negative else 0)
    # Filling costs more than asking, so the smaller class fills; if positive, upside down.
    start, stop, asking, flip = 0, n_negative, slice(n_negative, n_rows), np.uint16(0)
    if 2 * n_negative > n_rows:
        start, stop, asking, flip = n_negative, n_rows, slice(0, n_negative), np.uint16(n_bins - 1)
    first, second = np.empty(n_rows, np.uint16), np.empty(n_rows, np.uint16)
    histogram = np.empty(n_bins + _COLUMNS, np.uint32)
    counters, last = histogram.view(np.uint16), len(candidates) - 1
    for slot in range(0, len(candidates), 2):
        partner = min(slot + 1, last)
        _find_bins(levels[candidates[slot]], scales, base, lines, steps, flip, first)
        _find_bins(levels[candidates[partner]], scales, base, lines, steps, flip, second)
        for run in range(start, stop, _RUN):
            filling = slice(run, min(run + _RUN, stop))
            _accumulate(first[filling], second[filling], histogram, counters)
            of_first, of_second = _look_up(first[asking], second[asking], counters)
            halves[slot] += 2 * of_first
            halves[partner] += 2 * of_second if partner > slot else 0


@inner_kernel
def _find_bins(
    levels: NDArray,
    scales: NDArray,
    base: NDArray,
    lines: np.uint16,
    steps: NDArray,
    flip: np.uint16,
    bins: NDArray,
) -> None:
    """Bins run down the histogram's columns, so that its running sums add whole lines."""
    for row in range(len(bins)):
        level = np.uint16(levels[row] * _STRETCH)
        scaled = np.uint16(np.uint32(level * np.uint32(scales[row])) >> np.uint32(16))
        key = np.uint16(base[row] + scaled)
        bins[row] = (np.uint16((key & lines) * steps[row]) | (key >> np.uint16(10))) ^ flip


@inner_kernel
def _accumulate(first: NDArray, second: NDArray, histogram: NDArray, counters: NDArray) -> None:
    """Leave in each bin the number of rows at or below it. The last line is scratch."""
    n_bins = len(histogram) - _COLUMNS
    for cell in range(n_bins):
        histogram[cell] = 0
    for row in range(len(first)):
        histogram[first[row]] += 1
        histogram[second[row]] += 1 << 16
    for column in range(0, _LINE, 2 * LANES):
        left = right = repeat(np.uint16(0), LANES)
        for place in range(column, 2 * n_bins, _LINE):
            left += load(counters, place, LANES)
            right += load(counters, place + LANES, LANES)
        store(counters, 2 * n_bins + column, left)
        store(counters, 2 * n_bins + column + LANES, right)
    before = 0
    for column in range(_COLUMNS):
        histogram[column] += before
        before += histogram[np.uint64(n_bins + column)]
    for column in range(0, _LINE, 2 * LANES):
        left = right = repeat(np.uint16(0), LANES)
        for place in range(column, 2 * n_bins, _LINE):
            left += load(counters, place, LANES)
            right += load(counters, place + LANES, LANES)
            store(counters, place, left)
            store(counters, place + LANES, right)


@inner_kernel
def _look_up(first: NDArray, second: NDArray, counters: NDArray) -> tuple[int, int]:
    of_first = of_second = 0
    for row in range(len(first)):
        of_first += counters[2 * first[row]]
        of_second += counters[2 * second[row] + 1]
    return of_first, of_second
