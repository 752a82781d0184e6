"""Counts, lane by lane, how many of a few vectors exceed another. The lanes are 16-bit integers."""

from collections.abc import Iterator
from typing import Any

from numba import types

from ensembench.algorithms.lanes import LanesType, Typed, emit_load, intrinsic

LANES = 16

_SHORTS = LanesType(types.int16, LANES)


@intrinsic
def load_sorted(_: Any, array: Any, digits: Any) -> Typed:
    """The first 2 ** len(digits) - 1 vectors of `array`, with each lane in ascending order."""
    result = types.UniTuple(_SHORTS, 2 ** len(digits) - 1)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = array, types.intp
        starts = [context.get_constant(types.intp, LANES * i) for i in range(len(result))]
        vectors = [emit_load(context, builder, given, (arguments[0], at), _SHORTS) for at in starts]
        for i, j in _sorting_network(len(result)):
            left, right = vectors[i], vectors[j]
            swap = builder.icmp_signed(">", left, right)
            vectors[i] = builder.select(swap, right, left)
            vectors[j] = builder.select(swap, left, right)
        return context.make_tuple(builder, result, vectors)

    return result(array, digits), generate


def _sorting_network(length: int) -> Iterator[tuple[int, int]]:
    """The places that Batcher's odd-even merge sort compares."""
    for level in range(length.bit_length()):
        run = 1 << level
        for gap in (run >> shift for shift in range(level + 1)):
            for start in range(gap % run, length - gap, 2 * gap):
                for i in range(start, min(start + gap, length - gap)):
                    if i // (2 * run) == (i + gap) // (2 * run):
                        yield i, i + gap


@intrinsic
def tally_greater(_: Any, digits: Any, ascending: Any, value: Any) -> Typed:
    """Count, in each lane, the vectors of `ascending` that exceed `value`, by binary search.

    Each binary digit of the count, highest first, is added to its own vector of `digits`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left = [builder.extract_value(arguments[1], i) for i in range(len(ascending))]
        tallies = []
        for digit in range(len(digits)):
            middle = len(left) // 2
            exceeds = builder.icmp_signed(">", left[middle], arguments[2])
            halves = zip(left[:middle], left[middle + 1 :], strict=True)
            left = [builder.select(exceeds, lower, upper) for lower, upper in halves]
            minus_ones = builder.sext(exceeds, arguments[2].type)
            tallies.append(builder.sub(builder.extract_value(arguments[0], digit), minus_ones))
        return context.make_tuple(builder, digits, tallies)

    return digits(digits, ascending, value), generate
