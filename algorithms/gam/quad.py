"""Four doubles in one vector register, as a Numba type.

The compiler vectorises only long, plain loops. A term has about a dozen functions, so the loops
over them name their vectors themselves. Quads take + - * /, also with a number, and `quad[lane]`.
Nothing here checks bounds or wraps a negative index.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from ensembench.algorithms.jit import inner_kernel

LANES = 4
Quad: TypeAlias = Any

# Callers do not pass an intrinsic's first parameter, which mypy cannot know.
intrinsic: Any = extending.intrinsic
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _QuadType(types.Type):
    pass


_QUAD = _QuadType("Quad")


@extending.register_model(_QuadType)
class _QuadModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _pack(builder: Any, numbers: Any) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


def _on_quads(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Code for `operation(builder, *vectors)`. A number among the arguments fills all lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = [
            value
            if kind == _QUAD
            else _pack(builder, [context.cast(builder, value, kind, types.float64)] * LANES)
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return operation(builder, *vectors)

    return generate


def _llvm(name: str) -> Callable[..., Any]:
    def call(builder: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v4f64")
        return builder.call(function, vectors)

    return _on_quads(call)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        extending.type_callable(_operator)(
            lambda _: lambda a, b: _QUAD if _QUAD in (a, b) else None
        )
        for _kinds in ((_QUAD, _QUAD), (_QUAD, types.Number), (types.Number, _QUAD)):
            _code = _on_quads(getattr(ir.IRBuilder, _instruction))
            extending.lower_builtin(_operator, *_kinds)(_code)

extending.type_callable(operator.getitem)(
    lambda _: lambda a, lane: types.float64 if a == _QUAD else None
)
extending.lower_builtin(operator.getitem, _QUAD, types.Integer)(
    lambda context, builder, signature, arguments: builder.extract_element(*arguments)
)


def _unary(name: str) -> Any:
    return intrinsic(lambda _, a: (_QUAD(a), _llvm(name)))


def _binary(name: str) -> Any:
    return intrinsic(lambda _, a, b: (_QUAD(a, b), _llvm(name)))


sqrt, exp = _unary("sqrt"), _unary("exp")
minimum, maximum, copysign = _binary("minnum"), _binary("maxnum"), _binary("copysign")


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction where the processor has it."""
    return _QUAD(a, b, c), _llvm("fmuladd")


@intrinsic
def if_above(_: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` in the lanes where a > b, and zero in the others."""

    def select(builder: Any, a: Any, b: Any, value: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), value, _VECTOR(None))

    return _QUAD(a, b, value), _on_quads(select)


@intrinsic
def quad(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    signature = _QUAD(*[types.float64] * LANES)
    return signature, lambda context, builder, signature, numbers: _pack(builder, numbers)


@intrinsic
def zeros(_: Any) -> Any:
    return _QUAD(), lambda *_: _VECTOR(None)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Where `array[index]` is, for the first two arguments."""
    # Loops over quads are short, and unrolling them costs time both to compile and to run.
    builder.function.attributes.add("optsize")
    (array_type, index_type), (array, index) = signature.args[:2], arguments[:2]
    indices = [(index, index_type)]
    if isinstance(index_type, (types.Tuple, types.UniTuple)):
        indices = list(zip(cgutils.unpack_tuple(builder, index), index_type.types, strict=True))
    offsets = [context.cast(builder, value, kind, types.intp) for value, kind in indices]
    view = context.make_array(array_type)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, array_type, view, offsets)


def _vector_at(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    kind = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
    address = _address(context, builder, signature, arguments)
    return builder.bitcast(address, kind.as_pointer()), kind


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`array[index]` and the three cells after it, from a C array of float32 or float64."""

    def generate(context: Any, builder: Any, *call: Any) -> Any:
        address, kind = _vector_at(context, builder, *call)
        vector = builder.load(address, align=4)
        return vector if kind == _VECTOR else builder.fpext(vector, _VECTOR)

    return _QUAD(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        (address, kind), vector = _vector_at(context, builder, signature, arguments), arguments[2]
        builder.store(vector if kind == _VECTOR else builder.fptrunc(vector, kind), address, 4)

    return types.none(array, index, _QUAD), generate


@intrinsic
def cell(_: Any, array: Any, index: Any) -> Any:
    """`array[index]`, without the test for a negative index."""

    def generate(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_address(context, builder, *call))

    return array.dtype(array, index), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for `array[index]` to be brought into cache. An index out of bounds does no harm."""

    def generate(context: Any, builder: Any, *call: Any) -> None:
        address, word = _address(context, builder, *call), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep, data = word(0), word(3), word(1)
        builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), read, keep, data])

    return types.none(array, index), generate


@intrinsic
def transposed(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The columns of the matrix with these four rows."""

    def generate(context: Any, builder: Any, signature: Any, rows: Any) -> Any:
        def mix(a: Any, b: Any, lanes: list[int]) -> Any:
            return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), LANES)(lanes))

        pairs = [
            (mix(rows[0], rows[1], lanes), mix(rows[2], rows[3], lanes))
            for lanes in ([0, 4, 2, 6], [1, 5, 3, 7])
        ]
        columns = [mix(*pair, lanes) for lanes in ([0, 1, 4, 5], [2, 3, 6, 7]) for pair in pairs]
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(_QUAD, LANES)(a, b, c, d), generate


@inner_kernel(forceinline=True)
def total(a: Quad) -> float:
    return (a[0] + a[2]) + (a[1] + a[3])


@inner_kernel(forceinline=True)
def padded(length: int) -> int:
    """`length`, rounded up to whole quads."""
    return (length + LANES - 1) & -LANES
