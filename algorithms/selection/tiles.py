"""An upper bound on each candidate's AUC from the near pairs alone.

One more model moves a row by TOP_LEVEL at most, so only rows with nearby sums can change places.
A tile is up to four neighbouring positive rows, with the negative rows that they could pass. The
tiles are listed once a step, and then compared for LANES candidates at a time.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.selection.lanes import (
    LANES,
    add,
    load,
    prefetch,
    repeat,
    store,
    tally_greater,
)

TOP_LEVEL = 2**13 - 1  # rows of one tile differ by up to four times this, which must fit int16
SLACK = 2  # units that rounding a sum and a level down can hide

_HEIGHT = 4
_NOBODY = -(2**15)  # the offset of an empty place in a tile: it passes no row
_RUN = 2**13  # negatives that uint16 counters can take before they are emptied


@kernel
def list_tiles(
    sums: NDArray,
    lowest: NDArray,
    highest: NDArray,
    n_negative: int,
    entries: NDArray,
    ends: NDArray,
) -> tuple[int, int]:
    """Fill `entries` with lines of (row, offset): for each tile 4 positives, then its negatives.

    lowest, highest: each row's extreme levels over the models. `ends` gets each tile's end.
    Returns the number of tiles, or -1 if they do not fit, and the unlisted pairs surely in order.
    """
    top = 0
    for row in range(len(sums)):
        top = max(top, sums[row])
    shift = 7
    while top >> shift > len(sums):
        shift += 1
    last = top >> shift
    buckets = np.empty(len(sums), np.uint32)  # a rough order is enough
    for row in range(len(sums)):
        buckets[row] = sums[row] >> shift
    negatives, starts = sort_into_buckets(buckets[:n_negative], last)
    positives, _ = sort_into_buckets(buckets[n_negative:], last)

    n_tiles = n_sure = taken = 0
    line = np.uint64(0)
    while taken < len(positives):
        if line + _HEIGHT > len(entries):
            return -1, 0
        origin = sums[n_negative + positives[taken]]
        head, height = line, 0
        low, high = 2 * TOP_LEVEL, -2 * TOP_LEVEL  # of the positives, from `origin`
        for _ in range(_HEIGHT):
            row = n_negative + positives[min(taken, len(positives) - 1)]
            offset = sums[row] - origin
            if taken < len(positives) and abs(offset) < TOP_LEVEL:
                offset += SLACK + 1  # so that "greater" means "possibly not lower"
                low, high = min(low, offset + lowest[row]), max(high, offset + highest[row])
                taken += 1
                height += 1
            else:
                offset = _NOBODY
            entries[line, 0], entries[line, 1] = row, offset
            line += np.uint64(1)
        first = starts[min(last, max(0, origin + low - TOP_LEVEL - 1) >> shift)]
        stop = starts[min(last, max(0, origin + high) >> shift) + 1]
        if line + stop - first > len(entries):
            return -1, 0
        n_below = int(np.int64(first))
        for place in range(first, stop):
            row = negatives[place]
            offset = sums[row] - origin
            is_below = offset + highest[row] < low
            entries[line, 0], entries[line, 1] = row, offset
            line += np.uint64((not is_below) & (offset + lowest[row] < high))
            n_below += is_below
        n_sure += height * n_below
        if line == head + np.uint64(_HEIGHT):
            line = head
        else:
            ends[n_tiles] = line
            n_tiles += 1
    return n_tiles, n_sure


@kernel
def sort_into_buckets(buckets: NDArray, last: int) -> tuple[NDArray, NDArray]:
    """A counting sort: indices in the order of `buckets`, and where each of 0..last + 1 starts."""
    starts = np.empty(last + 3, np.uint32)
    for bucket in range(last + 3):
        starts[bucket] = 0
    for index in range(len(buckets)):
        starts[buckets[index] + np.uint32(2)] += 1
    before = 0
    for bucket in range(last + 3):
        before += starts[bucket]
        starts[bucket] = before
    order = np.empty(len(buckets), np.uint32)
    for index in range(len(buckets)):
        cursor = buckets[index] + np.uint32(1)
        order[starts[cursor]] = index
        starts[cursor] += 1
    return order, starts


def make_strips(levels: NDArray[np.int16], candidates: NDArray[np.int64]) -> NDArray[np.int16]:
    """The candidates' levels as (strips, rows, LANES), each line in a cache line of its own."""
    shape = (-(-len(candidates) // LANES), levels.shape[1], LANES)
    memory = np.empty(math.prod(shape) + LANES, np.int16)
    skipped = -memory.ctypes.data % (2 * LANES) // 2
    strips = memory[skipped : skipped - LANES].reshape(shape)
    _transpose(levels, np.resize(candidates, (len(strips), LANES)), strips)
    return strips


@kernel
def _transpose(levels: NDArray, models: NDArray, strips: NDArray) -> None:
    for strip in range(len(strips)):
        for row in range(levels.shape[1]):
            for lane in range(LANES):
                strips[strip, row, lane] = levels[np.uint64(models[strip, lane]), row]


@kernel
def bound_by_tiles(strips: NDArray, entries: NDArray, ends: NDArray, bounds: NDArray) -> None:
    """Add to `bounds` (strips, LANES) the listed pairs that each candidate might put in order."""
    scratch = np.empty(LANES, np.uint16)
    for strip in range(len(bounds)):
        following = strips[min(strip + 1, len(bounds) - 1)]
        _count_strip(strips[strip], following, entries, ends, scratch, bounds[strip])


@inner_kernel
def _count_strip(
    strip: NDArray,
    following: NDArray,
    entries: NDArray,
    ends: NDArray,
    scratch: NDArray,
    bounds: NDArray,
) -> None:
    counters, n_counted, head = repeat(0), 0, 0
    for end in ends:
        a = _place(strip, following, entries, head)
        b = _place(strip, following, entries, head + 1)
        c = _place(strip, following, entries, head + 2)
        d = _place(strip, following, entries, head + 3)
        head += _HEIGHT
        while head < end:
            stop = min(end, head + _RUN - n_counted)
            for line in range(head, stop):
                negative = _place(strip, following, entries, line)
                counters = tally_greater(tally_greater(counters, a, negative), b, negative)
                counters = tally_greater(tally_greater(counters, c, negative), d, negative)
            n_counted += stop - head
            head = stop
            if n_counted == _RUN or head == ends[-1]:
                store(scratch, 0, counters)
                for lane in range(LANES):
                    bounds[lane] += scratch[lane]
                counters, n_counted = repeat(0), 0


@inner_kernel
def _place(strip: NDArray, following: NDArray, entries: NDArray, line: int) -> Any:
    """Where each candidate would put a listed row, from the origin of its tile."""
    row, offset = entries[np.uint64(line), 0], entries[np.uint64(line), 1]
    prefetch(following, row)
    return add(load(strip, row), repeat(offset))
