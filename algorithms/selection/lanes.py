"""A vector of 16-bit integers that kernels can hold in registers.

Numba vectorises only innermost loops, and keeps their operands in memory. These few operations
give LLVM the vectors directly; it maps them onto whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, register_model

LANES = 32  # one cache line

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


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [index])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Typed:
    """Line `index` of a contiguous (lines, LANES) array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=2)

    return _lanes(array, index), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Typed:
    """Start bringing a line into the second-level cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        line = _address(context, builder, signature, arguments)
        address = builder.bitcast(line, ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        hint = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(0), _INT(2), _INT(1)])  # to read, level 2, as data

    return types.void(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Typed:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=2)

    return types.void(array, index, vector), generate


@intrinsic
def repeat(_: Any, number: Any) -> Typed:
    """`number` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow = context.cast(builder, arguments[0], number, types.int16)
        first = builder.insert_element(_VECTOR(ir.Undefined), narrow, _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

    return _lanes(number), generate


@intrinsic
def add(_: Any, left: Any, right: Any) -> Typed:
    return _lanes(left, right), lambda context, builder, signature, both: builder.add(*both)


@intrinsic
def tally_greater(_: Any, counters: Any, left: Any, right: Any) -> Typed:
    """`counters`, plus one in each lane where `left` exceeds `right`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        minus_ones = builder.sext(builder.icmp_signed(">", *arguments[1:]), _VECTOR)
        return builder.sub(arguments[0], minus_ones)

    return _lanes(counters, left, right), generate
