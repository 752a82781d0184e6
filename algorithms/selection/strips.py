"""An upper bound on each candidate's AUC from the near pairs, for many candidates at once."""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.lanes import Lanes, load, prefetch, repeat, store, view
from ensembench.algorithms.selection.counting import LANES, load_sorted, tally_greater
from ensembench.algorithms.selection.tiles import HEIGHT, LONGEST, WIDTH

_WORDS = LANES // 2
_MOST_PAIRS = 2**16 - 1  # that uint16 counters can take


def make_strips(levels: NDArray[np.int16], candidates: NDArray[np.int64]) -> NDArray[np.int16]:
    """The candidates' levels as (strips, rows x WIDTH), each row's in a cache line of their own."""
    n_strips, length = -(-len(candidates) // WIDTH), levels.shape[1] * WIDTH
    memory = np.empty(n_strips * length + WIDTH, np.int16)
    skipped = -memory.ctypes.data % (2 * WIDTH) // 2
    strips = memory[skipped : skipped - WIDTH].reshape(n_strips, length)
    _fill_slots(levels, candidates, 0, len(candidates), strips.view(np.int64))
    return strips


def refill_slot(strips: NDArray, levels: NDArray, candidates: NDArray, slot: int) -> None:
    _fill_slots(levels, candidates, slot, slot + 1, strips.view(np.int64))


@kernel
def _fill_slots(
    levels: NDArray, candidates: NDArray, start: int, stop: int, fours: NDArray
) -> None:
    """Copy the levels of the candidates in slots `start` to `stop`, four to a 64-bit word."""
    last = len(candidates) - 1
    for slot in range(start - start % 4, stop, 4):
        a, b = levels[candidates[slot]], levels[candidates[min(slot + 1, last)]]
        c, d = levels[candidates[min(slot + 2, last)]], levels[candidates[min(slot + 3, last)]]
        strip, first = np.uint64(slot // WIDTH), slot % WIDTH // 4
        for row in range(len(a)):
            place = np.uint64(first + row * (WIDTH // 4))
            fours[strip, place] = a[row] | b[row] << 16 | c[row] << 32 | d[row] << 48


@kernel
def bound_by_tiles(strips: NDArray, words: NDArray, ends: NDArray, halves: NDArray) -> None:
    """Add 2 to `halves` for each pair in the tiles that a candidate might put in order.

    words: the tiles' entries, each as two 32-bit words.
    """
    scratch = np.empty(HEIGHT * LANES, np.uint16)
    for slot in range(0, len(halves), LANES):
        levels = strips[slot // WIDTH, slot % WIDTH :]
        following = strips[min(slot + WIDTH, len(halves) - 1) // WIDTH]
        _count_tiles(levels, following, words, ends, scratch, halves[slot:])


@inner_kernel
def _count_tiles(
    levels: NDArray,
    following: NDArray,
    words: NDArray,
    ends: NDArray,
    scratch: NDArray,
    halves: NDArray,
) -> None:
    tile = head = 0
    while tile < len(ends):
        digits = repeat(np.int16(0), LANES), repeat(np.int16(0), LANES), repeat(np.int16(0), LANES)
        limit = head + HEIGHT + LONGEST  # beyond it the counters could overflow
        while tile < len(ends) and ends[np.uint64(tile)] <= limit:
            end = ends[np.uint64(tile)]
            for index in range(HEIGHT):
                store(scratch, index * LANES, _place(levels, following, words, head + index))
            positives = load_sorted(scratch, digits)
            for entry in range(head + HEIGHT, end):
                digits = tally_greater(digits, positives, _place(levels, following, words, entry))
            tile, head = tile + 1, end
        fours, twos, ones = digits
        _credit((fours << 2) + (twos << 1) + ones, scratch, halves)


@inner_kernel
def _place(levels: NDArray, following: NDArray, words: NDArray, entry: int) -> Lanes:
    """Where each candidate would put a listed row, from the origin of its tile."""
    place, offsets = words[np.uint64(2 * entry)], words[np.uint64(2 * entry + 1)]
    prefetch(following, place)
    return load(levels, place, LANES) + _spread(offsets)


@inner_kernel(forceinline=True)
def _spread(offsets: np.uint32) -> Lanes:
    """A word's two equal halves in all lanes. Processors spread a word while loading it."""
    return view(repeat(offsets, _WORDS), np.int16)


@kernel
def bound_by_pairs(strips: NDArray, words: NDArray, halves: NDArray) -> None:
    """Add 2 to `halves` for each pair, of four `words`, that a candidate might put in order."""
    scratch, n_pairs = np.empty(LANES, np.uint16), len(words) // 4
    for slot in range(0, len(halves), WIDTH):
        left, right = strips[slot // WIDTH], strips[slot // WIDTH, LANES:]
        following = strips[min(slot + WIDTH, len(halves) - 1) // WIDTH]
        for first in range(0, n_pairs, _MOST_PAIRS):
            of_left = of_right = (repeat(np.int16(0), LANES),)
            for at in range(4 * first, 4 * min(first + _MOST_PAIRS, n_pairs), 4):
                negative, positive = words[np.uint64(at)], words[np.uint64(at + 2)]
                prefetch(following, negative)
                prefetch(following, positive)
                offset = _spread(words[np.uint64(at + 1)])
                of_left = tally_greater(
                    of_left, (load(left, positive, LANES),), load(left, negative, LANES) + offset
                )
                of_right = tally_greater(
                    of_right, (load(right, positive, LANES),), load(right, negative, LANES) + offset
                )
            _credit(of_left[0], scratch, halves[slot:])
            _credit(of_right[0], scratch, halves[slot + LANES :])


@inner_kernel
def _credit(counts: Lanes, scratch: NDArray, halves: NDArray) -> None:
    store(scratch, 0, counts)
    for lane in range(min(LANES, len(halves))):
        halves[lane] += 2 * scratch[lane]
