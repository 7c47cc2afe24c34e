"""Eight float32 numbers that compiled code treats as one.

LLVM does not vectorise the neighbour loops by itself. These are its portable vectors: one register with
AVX2, two with SSE or NEON. Arithmetic operators work lane by lane, and a plain number stands for eight
copies of itself. `<` gives a mask for `where` and `any_lane`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 8

# The annotation of a value that exists only in compiled code.
Lanes = Any

# numba's own annotation counts the typing context, which no caller passes, among the arguments.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_WORD = ir.IntType(32)
WORDS = ir.VectorType(_WORD, WIDTH)
_BITS = ir.VectorType(ir.IntType(1), WIDTH)
# Lets a multiply and an add fuse. Nothing is reordered, so results repeat exactly.
_FLAGS = ("contract",)


class _Vector(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


_LANES = _Vector("lanes")
_MASK = _Vector("lane_mask")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, FLOATS if kind == _LANES else _BITS)


def _widened(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments of a call, with each plain number copied into all lanes."""
    index = ir.IntType(32)
    vectors = []
    for kind, value in zip(signature.args, values, strict=True):
        if not isinstance(kind, _Vector):
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(FLOATS(None), number, index(0))
            value = builder.shuffle_vector(first, first, ir.VectorType(index, WIDTH)(None))
        vectors.append(value)
    return vectors


def _define_operator(operation: Any, result: _Vector, emit: Callable[..., Any]) -> None:
    @type_callable(operation)
    def type_it(_: Any) -> Any:
        return lambda left, right: result if _LANES in (left, right) else None

    @lower_builtin(operation, _LANES, _LANES)
    @lower_builtin(operation, _LANES, types.Number)
    @lower_builtin(operation, types.Number, _LANES)
    def lower_it(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_widened(context, builder, signature, values))


def _define_arithmetic(instruction: str, *operations: Any) -> None:
    for operation in operations:
        _define_operator(operation, _LANES, lambda b, x, y: getattr(b, instruction)(x, y, flags=_FLAGS))


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul, operator.imul)
_define_arithmetic("fdiv", operator.truediv)
_define_operator(operator.lt, _MASK, lambda builder, x, y: builder.fcmp_ordered("<", x, y))


def _lanewise(result: Any, kinds: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_widened(context, builder, signature, values))

    return result(*kinds), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """`number` in every lane."""
    return _lanewise(_LANES, (number,), lambda _, x: x)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0 to 7."""
    return _lanewise(_LANES, (), lambda _: FLOATS([float(number) for number in range(WIDTH)]))


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    return _lanewise(_LANES, (left, right), lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    return _lanewise(_LANES, (left, right), lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return _lanewise(_LANES, (mask, chosen, otherwise), lambda b, m, x, y: b.select(m, x, y))


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    byte = ir.IntType(WIDTH)
    return _lanewise(types.boolean, (mask,), lambda b, m: b.icmp_unsigned("!=", b.bitcast(m, byte), byte(0)))


@intrinsic
def sqrt(_: Any, lanes: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        kind = ir.FunctionType(FLOATS, [FLOATS])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32")
        return builder.call(function, [vector])

    return _lanewise(_LANES, (lanes,), emit)


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    """The number in one lane."""
    return types.float32(lanes, types.intp), lambda _, builder, __, values: builder.extract_element(*values)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Where `table[row, column]` is, for a call whose first arguments are those three."""
    table = context.make_array(signature.args[0])(context, builder, values[0])
    return cgutils.get_item_pointer(context, builder, signature.args[0], table, values[1:3])


@intrinsic
def pick(_: Any, table: Any, row: Any, column: Any) -> Any:
    """`table[row, column]`, without the test for a negative index that would slow a neighbour loop."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values))

    return table.dtype(table, types.intp, types.intp), generate


@intrinsic
def load(_: Any, table: Any, row: Any, first: Any) -> Any:
    """`table[row, first : first + WIDTH]`. The row must be long enough."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, FLOATS.as_pointer()), align=4)

    return _LANES(table, types.intp, types.intp), generate


@intrinsic
def store(_: Any, table: Any, row: Any, first: Any, count: Any, lanes: Any) -> Any:
    """`table[row, first : first + count] = lanes[:count]`. What lies beyond may be another thread's."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), FLOATS.as_pointer())
        used, vector = values[3:]
        with builder.if_else(builder.icmp_signed("==", used, used.type(WIDTH)), likely=True) as (full, part):
            with full:
                builder.store(vector, address, align=4)
            with part:
                first = builder.insert_element(WORDS(None), builder.trunc(used, _WORD), _WORD(0))
                counts = builder.shuffle_vector(first, first, WORDS(None))
                mask = builder.icmp_signed("<", WORDS(list(range(WIDTH))), counts)
                kind = ir.FunctionType(ir.VoidType(), [FLOATS, address.type, _WORD, _BITS])
                masked = cgutils.get_or_insert_function(
                    builder.module, kind, f"llvm.masked.store.v{WIDTH}f32.p0"
                )
                builder.call(masked, [vector, address, _WORD(4), mask])

    return types.void(table, types.intp, types.intp, types.intp, lanes), generate


def gather(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """`table[row, column]` in each lane, for a call with those three arguments. Items take 4 bytes."""
    table = context.make_array(signature.args[0])(context, builder, values[0])
    width = builder.lshr(builder.trunc(builder.extract_value(table.strides, 0), _WORD), _WORD(2))
    first = builder.insert_element(WORDS(None), width, _WORD(0))
    rows, columns = (builder.fptosi(value, WORDS) for value in values[1:])
    places = builder.add(builder.mul(rows, builder.shuffle_vector(first, first, WORDS(None))), columns)
    found = ir.VectorType(context.get_data_type(signature.args[0].dtype), WIDTH)(None)
    for slot in map(_WORD, range(WIDTH)):
        place = builder.zext(builder.extract_element(places, slot), ir.IntType(64))
        found = builder.insert_element(found, builder.load(builder.gep(table.data, [place])), slot)
    return found


@intrinsic
def look_up(_: Any, table: Any, rows: Any, columns: Any) -> Any:
    """A float32 table's values. The places are rounded down, and must lie within it."""
    return rows(table, rows, columns), gather
