"""Upper bounds on the pairs of rows that each candidate would put in order.

Everything here is in fixed point. `levels` holds predictions, rounded down to 0..TOP_LEVEL, and
`sums` holds the ensemble's running sums, rounded down to the same unit. The `n_negative` rows of
class 0 come first. A bound counts each (positive, negative) pair that might be in order or tied.
"""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel

TOP_LEVEL = 2**15 - 1  # so that the difference of two levels fits int16
SLACK = 2  # units lost by rounding a sum and a level down

# The histogram is SIDE x SIDE bins, each 16 units of a 16-bit key wide.
SIDE = 64
_TOP_KEY = 2**16 - 8
_KEY_SLACK = 5  # SLACK, and what scaling a sum and a level to keys loses

_CHUNK = 512  # candidates compared at once: their counters and rows stay in the cache
_RUN = 2**15  # pairs that an uint16 counter can take before it is emptied


@kernel
def bound_by_histogram(
    levels: NDArray,
    candidates: NDArray,
    sums: NDArray,
    n_negative: int,
    histogram: NDArray,
    bounds: NDArray,
) -> None:
    """For each positive row, count the negatives in its bin or below: O(rows) a candidate.

    levels: (models, rows). histogram: scratch of SIDE**2 counters that can hold `n_negative`.
    """
    n_rows = len(sums)
    highest = 0
    for row in range(n_rows):
        highest = max(highest, sums[row])
    scale = np.uint16(min(2**16 - 1, (_TOP_KEY << 16) // (highest + TOP_LEVEL)))
    base = np.empty(n_rows, np.uint16)
    for row in range(n_rows):
        base[row] = (sums[row] * scale >> 16) + (_KEY_SLACK if row >= n_negative else 0)
    cells = np.empty(n_rows, np.uint16)
    offsets = np.empty(SIDE, histogram.dtype)
    for slot in range(len(candidates)):
        _find_cells(levels[candidates[slot]], scale, base, cells)
        bounds[slot] = _count_at_or_below(cells, np.uint64(n_negative), histogram, offsets)


@inner_kernel
def _find_cells(levels: NDArray, scale: np.uint16, base: NDArray, cells: NDArray) -> None:
    """Bins run down the histogram's columns, so that its running sums are whole-row additions."""
    for row in range(len(cells)):
        scaled = np.uint16(np.uint32(np.uint16(levels[row]) * np.uint32(scale)) >> np.uint32(16))
        key = np.uint16(base[row] + scaled)
        cells[row] = np.uint16((key & np.uint16(0x3F0)) << np.uint16(2)) | (key >> np.uint16(10))


@inner_kernel
def _count_at_or_below(
    cells: NDArray, n_negative: np.uint64, histogram: NDArray, offsets: NDArray
) -> int:
    for cell in range(SIDE * SIDE):
        histogram[cell] = 0
    for row in range(n_negative):
        histogram[cells[row]] += 1
    for cell in range(SIDE * (SIDE - 1)):
        histogram[cell + SIDE] += histogram[cell]
    before = 0
    for column in range(SIDE):
        offsets[column] = before
        before += histogram[SIDE * (SIDE - 1) + column]
    for line in range(SIDE):
        for column in range(SIDE):
            histogram[line * SIDE + column] += offsets[column]
    count = 0
    for row in range(n_negative, np.uint64(len(cells))):
        count += histogram[cells[row]]
    return count


@kernel
def list_near_pairs(
    sums: NDArray,
    lowest: NDArray,
    highest: NDArray,
    twins: NDArray,
    n_negative: int,
    pairs: NDArray,
) -> tuple[int, int]:
    """List the pairs whose order one more model could change. Twins are left out.

    lowest, highest: each row's extreme levels over the models. Each line of `pairs` gets a
    positive row, a negative row, and the difference of their levels that must be exceeded.
    Returns the number listed, or -1 if they do not fit, and the number that are surely in order.
    """
    # A counting sort of the negatives into buckets: a full sort would cost more than the list.
    top = 0
    for row in range(len(sums)):
        top = max(top, sums[row])
    shift = 8
    while top >> shift > 2 * n_negative:
        shift += 1
    last = top >> shift
    starts = np.zeros(last + 3, np.uint32)
    for row in range(n_negative):
        starts[np.uint64((sums[row] >> shift) + 2)] += 1
    for bucket in range(last + 2):
        starts[bucket + 1] += starts[bucket]
    ordered = np.empty(n_negative, np.uint32)
    for row in range(n_negative):
        place = np.uint64((sums[row] >> shift) + 1)
        ordered[starts[place]] = row
        starts[place] += 1

    n_listed = n_sure = 0
    for positive in range(np.uint64(n_negative), np.uint64(len(sums))):
        reach = sums[positive] + SLACK
        low, high, twin = lowest[positive], highest[positive], twins[positive]
        # The window starts below the row's own sum, so it holds all of its twins.
        first = starts[np.uint64(max(0, sums[positive] + low - TOP_LEVEL) >> shift)]
        stop = starts[np.uint64(min(last, (reach + high) >> shift) + 1)]
        if n_listed + np.int64(stop - first) > len(pairs):
            return -1, 0
        n_sure += first
        for place in range(first, stop):
            negative = ordered[place]
            gap = sums[negative] - reach - 1
            differs = twins[negative] != twin
            is_sure = low - highest[negative] > gap
            line = np.uint64(n_listed)
            pairs[line, 0], pairs[line, 1], pairs[line, 2] = positive, negative, gap
            n_sure += differs & is_sure
            n_listed += differs & (not is_sure) & (high - lowest[negative] > gap)
    return n_listed, n_sure


@kernel
def bound_by_pairs(levels: NDArray, pairs: NDArray, bounds: NDArray) -> None:
    """Add to each candidate's bound the listed pairs that it might put in order.

    levels: (rows, candidates), so that one instruction compares a pair for many candidates.
    """
    counters = np.empty(_CHUNK, np.uint16)
    for start in range(0, len(bounds), _CHUNK):
        width = min(_CHUNK, len(bounds) - start)
        for first in range(0, len(pairs), _RUN):
            _count_exceeding(levels, pairs[first : first + _RUN], start, width, counters)
            for slot in range(width):
                bounds[np.uint64(start + slot)] += counters[slot]


@inner_kernel
def _count_exceeding(
    levels: NDArray, pairs: NDArray, start: int, width: int, counters: NDArray
) -> None:
    width = (width + 63) & -64  # whole vectors only; `levels` is padded for it
    for slot in range(width):
        counters[slot] = 0
    whole = len(pairs) & -4
    # Four pairs at a time, to load and store the counters a quarter as often.
    for line in range(0, whole, 4):
        a, b = _unpack(levels, pairs, line, start), _unpack(levels, pairs, line + 1, start)
        c, d = _unpack(levels, pairs, line + 2, start), _unpack(levels, pairs, line + 3, start)
        for slot in range(width):
            counters[slot] += (
                _exceeds(a, slot) + _exceeds(b, slot) + _exceeds(c, slot) + _exceeds(d, slot)
            )
    for line in range(whole, len(pairs)):
        a = _unpack(levels, pairs, line, start)
        for slot in range(width):
            counters[slot] += _exceeds(a, slot)


@inner_kernel
def _unpack(
    levels: NDArray, pairs: NDArray, line: int, start: int
) -> tuple[NDArray, NDArray, np.int16]:
    positive, negative = np.uint64(pairs[line, 0]), np.uint64(pairs[line, 1])
    return levels[positive, start:], levels[negative, start:], np.int16(pairs[line, 2])


@inner_kernel
def _exceeds(pair: tuple[NDArray, NDArray, np.int16], slot: int) -> np.uint16:
    positive, negative, gap = pair
    return np.uint16(np.int16(positive[slot] - negative[slot]) > gap)
