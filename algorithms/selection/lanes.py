"""Vectors that kernels can hold in registers.

Numba vectorises only innermost loops, and keeps their operands in memory. These few operations
give LLVM the vectors directly; it maps them onto whatever the processor has. Arrays are
contiguous, and a vector's place in one is counted in its elements.
"""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, register_model

LANES = 16  # 16-bit integers
GLANCE = 8  # floats

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.IntType(16), LANES)
Typed = tuple[Any, Callable[..., Any]]  # a signature, and what generates the code for it
# Callers do not pass an intrinsic's first parameter, which mypy cannot know.
intrinsic: Any = extending.intrinsic


class _LanesType(types.Type):
    pass


_lanes = _LanesType("ensembench.lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: types.Type) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, typed: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(typed[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], typed[1], types.int64)
    return builder.bitcast(builder.gep(array.data, [index]), kind.as_pointer())


def _broadcast(builder: Any, number: Any, length: int) -> Any:
    vector = ir.VectorType(number.type, length)(ir.Undefined)
    first = builder.insert_element(vector, number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, length)(None))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Typed:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, arguments, _VECTOR), align=2)

    return _lanes(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Typed:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature.args, arguments, _VECTOR)
        builder.store(arguments[2], address, align=2)

    return types.void(array, index, vector), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Typed:
    """Start bringing an element into the second-level cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature.args, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        hint = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(0), _INT(2), _INT(1)])  # to read, level 2, as data

    return types.void(array, index), generate


@intrinsic
def repeat(_: Any, halves: Any) -> Typed:
    """A 32-bit number's two halves in every two lanes: processors spread those while loading."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow = context.cast(builder, arguments[0], halves, types.int32)
        return builder.bitcast(_broadcast(builder, narrow, LANES // 2), _VECTOR)

    return _lanes(halves), generate


@intrinsic
def add(_: Any, left: Any, right: Any) -> Typed:
    return _lanes(left, right), lambda context, builder, signature, both: builder.add(*both)


@intrinsic
def load_sorted(_: Any, array: Any, digits: Any) -> Typed:
    """The first 2 ** len(digits) - 1 vectors of `array`, with each lane in ascending order."""
    result = types.UniTuple(_lanes, 2 ** len(digits) - 1)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        first = builder.bitcast(data, _VECTOR.as_pointer())
        vectors = [builder.load(builder.gep(first, [_INT(i)]), align=2) for i in range(len(result))]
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
            minus_ones = builder.sext(exceeds, _VECTOR)
            tallies.append(builder.sub(builder.extract_value(arguments[0], digit), minus_ones))
        return context.make_tuple(builder, digits, tallies)

    return digits(digits, ascending, value), generate


@intrinsic
def tally_halves(_: Any, tally: Any, array: Any, index: Any, score: Any) -> Typed:
    """Of GLANCE floats from `index` on, count those below `score` twice and those equal once.

    `tally` is used as four 64-bit counts.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats, longs = ir.VectorType(ir.DoubleType(), 4), ir.VectorType(ir.IntType(64), 4)
        first = _address(context, builder, signature.args[1:], arguments[1:], floats)
        counts, scores = builder.bitcast(arguments[0], longs), _broadcast(builder, arguments[3], 4)
        for part in range(GLANCE // 4):
            others = builder.load(builder.gep(first, [_INT(part)]), align=8)
            for sign in ("<", "<="):
                minus_ones = builder.sext(builder.fcmp_ordered(sign, others, scores), longs)
                counts = builder.sub(counts, minus_ones)
        return builder.bitcast(counts, _VECTOR)

    return _lanes(tally, array, index, score), generate
