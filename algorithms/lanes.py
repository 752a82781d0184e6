"""Short vectors that kernels can hold in registers, and compute with as with numbers.

Numba vectorises only innermost loops, and keeps their operands in memory. These operations give
LLVM the vectors directly; it maps them onto whatever the processor has. Integers are signed. A
number beside a vector stands for itself in every lane, and a comparison gives a vector of truths.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

Lanes = Any  # for annotations
Typed = tuple[Any, Callable[..., Any]]  # a signature, and what generates the code for it
# Callers do not pass an intrinsic's first parameter, which mypy cannot know.
intrinsic: Any = extending.intrinsic

_INT = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, number: Any, count: int) -> None:
        self.number, self.count = number, count
        super().__init__(f"ensembench.lanes({number}, {count})")

    @property
    def is_real(self) -> bool:
        return isinstance(self.number, types.Float)

    def of(self, number: Any) -> "_LanesType":
        return _LanesType(number, self.count)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, lanes: _LanesType) -> Any:
    if given == lanes:
        return value
    number = context.cast(builder, value, given, lanes.number)
    first = builder.insert_element(context.get_value_type(lanes)(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, lanes.count)(None))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.bitcast(builder.gep(array.data, [index]), kind.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(get_or_insert_function(builder.module, kind, name), arguments)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, count: Any) -> Typed:
    """`count` cells of a contiguous array, from its flat `index` on. `count` is a constant."""
    lanes = _LanesType(array.dtype, count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, context.get_value_type(lanes))
        return builder.load(address, align=array.dtype.bitwidth // 8)

    return lanes(array, index, count), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Typed:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, arguments[2].type)
        builder.store(arguments[2], address, align=array.dtype.bitwidth // 8)

    return types.void(array, index, vector), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Typed:
    """Start bringing the cell at a flat `index` into the second-level cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        hints = _INT(0), _INT(2), _INT(1)  # to read, level 2, as data
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *hints)

    return types.void(array, index), generate


@intrinsic(prefer_literal=True)
def repeat(_: Any, number: Any, count: Any) -> Typed:
    """`number` in each of `count` lanes."""
    lanes = _LanesType(types.unliteral(number), count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, arguments[0], number, lanes)

    return lanes(number, count), generate


@intrinsic
def convert(_: Any, vector: Any, to: Any) -> Typed:
    """Integers as floats, or as narrower integers. `to` is a type such as `np.int32`."""
    lanes = vector.of(to.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        change = builder.sitofp if lanes.is_real else builder.trunc
        return change(arguments[0], context.get_value_type(lanes))

    return lanes(vector, to), generate


@intrinsic
def view(_: Any, vector: Any, to: Any) -> Typed:
    """The same bits as another type of the same width."""
    lanes = vector.of(to.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(lanes))

    return lanes(vector, to), generate


@intrinsic
def where(_: Any, truths: Any, vector: Any, otherwise: Any) -> Typed:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        other = _as_lanes(context, builder, arguments[2], otherwise, vector)
        return builder.select(arguments[0], arguments[1], other)

    return vector(truths, vector, otherwise), generate


@intrinsic
def bits_of(_: Any, truths: Any) -> Typed:
    """A word whose bit i is lane i."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(truths.count)), ir.IntType(64))

    return types.uint64(truths), generate


@intrinsic
def largest(_: Any, vector: Any) -> Typed:
    """The largest of a vector of integers."""
    name = f"llvm.vector.reduce.smax.v{vector.count}i{vector.number.bitwidth}"

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, name, arguments[0].type.element, arguments[0])

    return vector.number(vector), generate


def _define(operation: Any, make: Callable[..., Any], gives_truths: bool = False) -> None:
    """Let `operation` take a vector on either side. `make` gets a builder, a type and both."""

    def lanes_among(*sides: Any) -> Any:
        return next((side for side in sides if isinstance(side, _LanesType)), None)

    def result_type(left: Any, right: Any) -> Any:
        lanes = lanes_among(left, right)
        return lanes.of(types.boolean) if lanes and gives_truths else lanes

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, sides = lanes_among(*signature.args), zip(arguments, signature.args, strict=True)
        return make(builder, lanes, *(_as_lanes(context, builder, *side, lanes) for side in sides))

    type_callable(operation)(lambda _: result_type)
    for sides in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(operation, *sides)(generate)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, lanes, *both: getattr(builder, "f" * lanes.is_real + name)(*both)


def _comparison(sign: str) -> Callable[..., Any]:
    def make(builder: Any, lanes: _LanesType, *both: Any) -> Any:
        return (builder.fcmp_ordered if lanes.is_real else builder.icmp_signed)(sign, *both)

    return make


for _operation, _name in {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.truediv: "div",
    operator.and_: "and_",
    operator.lshift: "shl",
    operator.rshift: "ashr",
}.items():
    _define(_operation, _arithmetic(_name))
for _operation, _name in {
    operator.gt: ">",
    operator.ge: ">=",
    operator.le: "<=",
    operator.eq: "==",
}.items():
    _define(_operation, _comparison(_name), gives_truths=True)
