"""The near pairs of rows, which one more model could put in another order.

A model moves a row by TOP_LEVEL at most, so only rows with nearby sums can change places. A tile
is up to HEIGHT neighbouring positive rows, with the negative rows that they could pass.

An entry of a tile is 64 bits: its row's place in a strip, then twice the row's offset, which is
its sum from the tile's origin. `reach` holds each row's lowest and highest level in turn.
"""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel

TOP_LEVEL = 2**13 - 1  # rows of one tile differ by up to four times this, which must fit int16
SLACK = 2  # units that rounding a sum and a level down can hide
HEIGHT = 7  # positives that three comparisons can search
LONGEST = 2**16 // HEIGHT  # negatives in a tile, so that its pairs fit uint16
WIDTH = 32  # levels that a strip holds for each row: one cache line

_TWICE = 0x10001 << 32
_SIGNS = -(2**63) + 2**47  # of both offsets
_NOBODY = _SIGNS  # an empty place in a tile, whose offset is so low that it passes no row


@kernel
def list_tiles(
    sums: NDArray, reach: NDArray, n_negative: int, entries: NDArray, ends: NDArray
) -> tuple[int, int]:
    """Fill `entries` with each tile's positives and then its negatives, and `ends` with its end.

    Returns the number of tiles, or -1 if they do not fit, and the unlisted pairs taken as in order.
    """
    n_rows, top, shift = len(sums), 0, 7
    for row in range(n_rows):
        top = max(top, sums[row])
    while top >> shift > n_rows // 2:  # a rough order is enough
        shift += 1
    last = top >> shift
    buckets, order = np.empty(n_rows, np.uint32), np.empty(n_rows, np.uint32)
    for row in range(n_rows):
        buckets[row] = (sums[row] >> shift) + (last + 1 if row >= n_negative else 0)
    starts = np.empty(2 * last + 4, np.uint32)
    sort_into_buckets(buckets, starts, order)
    rows = np.empty(4 * n_rows, np.int64)  # in order: entry, sum, and the least and most it can be
    for place in range(n_rows):
        row = order[place]
        rows[4 * place], rows[4 * place + 1] = _move(row * WIDTH, sums[row]), sums[row]
        rows[4 * place + 2] = sums[row] + reach[np.uint64(2 * row)]
        rows[4 * place + 3] = sums[row] + reach[np.uint64(2 * row + 1)]

    n_tiles = n_sure = head = 0
    taken = n_negative
    while taken < n_rows:
        if head + HEIGHT > len(entries):
            return -1, 0
        _, origin, low, high = _read(rows, taken)
        height = 0
        while height < min(HEIGHT, n_rows - taken):
            entry, total, least, most = _read(rows, taken + height)
            if abs(total - origin) >= TOP_LEVEL:
                break
            # Raised, so that "greater" means "possibly not lower".
            entries[np.uint64(head + height)] = _from_origin(entry, origin - SLACK - 1)
            low, high, height = min(low, least), max(high, most), height + 1
        low, high, taken = low + SLACK + 1, high + SLACK + 1, taken + height
        first = np.int64(starts[np.uint64(max(0, low - TOP_LEVEL - 1) >> shift)])
        stop = np.int64(starts[np.uint64(min(last, high >> shift) + 1)])
        if stop - first > min(LONGEST, len(entries) - head - HEIGHT):
            return -1, 0
        end, n_below = _list_negatives(rows, first, stop, origin, low, high, entries, head + HEIGHT)
        n_sure += height * n_below
        if end > head + HEIGHT:
            for place in range(height, HEIGHT):
                entries[np.uint64(head + place)] = _NOBODY
            ends[n_tiles], n_tiles, head = end, n_tiles + 1, end
    return n_tiles, n_sure


@inner_kernel
def _list_negatives(
    rows: NDArray,
    first: int,
    stop: int,
    origin: int,
    low: int,
    high: int,
    entries: NDArray,
    end: int,
) -> tuple[int, int]:
    """Enter those that can lie in [low, high). Returns the new end, and the number below."""
    n_below = first
    for place in range(first, stop):
        entry, _, least, most = _read(rows, place)
        entries[np.uint64(end)] = _from_origin(entry, origin)
        is_below = most < low
        end += (least < high) & (not is_below)
        n_below += is_below
    return end, n_below


@inner_kernel
def _read(rows: NDArray, place: int) -> tuple[int, int, int, int]:
    at = np.uint64(4 * place)
    return rows[at], rows[at + np.uint64(1)], rows[at + np.uint64(2)], rows[at + np.uint64(3)]


@inner_kernel
def _from_origin(entry: int, origin: int) -> int:
    """The offsets are made positive on the way, so that neither borrows from the other."""
    return _move(entry, 2**15 - origin) ^ _SIGNS


@inner_kernel
def _move(entry: int, distance: int) -> int:
    """Add to both offsets. Sums may wrap around, which only unsigned integers are sure to do."""
    return int(np.int64(np.uint64(entry) + np.uint64(distance) * np.uint64(_TWICE)))


@kernel
def list_pairs(entries: NDArray, ends: NDArray, reach: NDArray, pairs: NDArray) -> tuple[int, int]:
    """Break tiles up, for when few of their pairs are near.

    A pair is two entries: the negative's, with the positive as origin, and the positive's place.
    Returns the number of pairs, or -1 if they do not fit, and the unlisted pairs taken as in order.
    """
    n_filled = n_sure = head = 0
    for end in ends:
        if n_filled + 2 * HEIGHT * (end - head - HEIGHT) > len(pairs):
            return -1, 0
        for positive in range(head, head + HEIGHT):
            if entries[np.uint64(positive)] == _NOBODY:
                break
            owner, origin, low, high = _unpack(entries[np.uint64(positive)], reach)
            for negative in range(head + HEIGHT, end):
                place, offset, least, most = _unpack(entries[np.uint64(negative)], reach)
                pairs[np.uint64(n_filled)] = _from_origin(_move(place, offset), origin)
                pairs[np.uint64(n_filled + 1)] = owner
                is_below = most < low
                n_filled += 2 * ((least < high) & (not is_below))
                n_sure += is_below
        head = end
    return n_filled // 2, n_sure


@inner_kernel
def _unpack(entry: int, reach: NDArray) -> tuple[int, int, int, int]:
    """The row's place and offset, and the least and the most that it can be from the origin."""
    place, offset = entry & 0xFFFFFFFF, entry >> 48
    at = np.uint64(place // (WIDTH // 2))
    return place, offset, offset + reach[at], offset + reach[at + np.uint64(1)]


@inner_kernel
def sort_into_buckets(buckets: NDArray, starts: NDArray, order: NDArray) -> None:
    """A counting sort. `starts` gets where each bucket starts in `order`, and has two to spare."""
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for index in range(len(buckets)):
        starts[buckets[index] + np.uint32(2)] += 1
    before = 0
    for bucket in range(len(starts)):
        before += starts[bucket]
        starts[bucket] = before
    for index in range(len(buckets)):
        cursor = buckets[index] + np.uint32(1)
        place = starts[cursor]
        starts[cursor], order[place] = place + 1, index
