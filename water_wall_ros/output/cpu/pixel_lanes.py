"""Adds to the fluid's eight-lane floats what pictures need: pixels, and a few helpers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from water_wall_ros.base.kernels.compiling import inlined
from water_wall_ros.base.kernels.lanes import (
    FLOATS,
    WIDTH,
    WORDS,
    Lanes,
    gather,
    intrinsic,
    lane_numbers,
    maximum,
    minimum,
    pick,
    store,
)

# Red, green, blue and alpha lanes, from 0 to 255.
Rgb = tuple[Lanes, Lanes, Lanes]
Rgba = tuple[Lanes, Lanes, Lanes, Lanes]

_SHIFTS = (16, 8, 0, 24)


def _words(value: int) -> Any:
    return WORDS([value] * WIDTH)


def _unpack(context: Any, builder: Any, signature: Any, pixels: Any) -> Any:
    channels = [builder.and_(builder.lshr(pixels, _words(shift)), _words(0xFF)) for shift in _SHIFTS]
    return context.make_tuple(builder, signature.return_type, [builder.sitofp(c, FLOATS) for c in channels])


def _pixels_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    image = context.make_array(signature.args[0])(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, signature.args[0], image, values[1:3])
    return builder.bitcast(first, WORDS.as_pointer())


@intrinsic
def look_up_pixels(_: Any, image: Any, rows: Any, columns: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _unpack(context, builder, signature, gather(context, builder, signature, values))

    return types.UniTuple(rows, 4)(image, rows, columns), generate


@intrinsic
def _load_pixels(_: Any, image: Any, row: Any, first: Any, example: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pixels = builder.load(_pixels_at(context, builder, signature, values), align=4)
        return _unpack(context, builder, signature, pixels)

    return types.UniTuple(example, 4)(image, types.intp, types.intp, example), generate


@inlined
def load_pixels(image: Any, row: int, first: int) -> Rgba:
    """The colours of `image[row, first : first + WIDTH]`."""
    return _load_pixels(image, row, first, lane_numbers())


@intrinsic
def store_pixels(_: Any, image: Any, row: Any, first: Any, colours: Any) -> Any:
    """Writes opaque pixels. The colours must lie within 0 to 255."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pixels = _words(-(2**24))
        for shift, channel in zip(_SHIFTS[:3], cgutils.unpack_tuple(builder, values[3]), strict=False):
            pixels = builder.or_(pixels, builder.shl(builder.fptosi(channel, WORDS), _words(shift)))
        builder.store(pixels, _pixels_at(context, builder, signature, values), align=4)

    return types.void(image, types.intp, types.intp, colours), generate


@intrinsic
def fraction(_: Any, lanes: Any) -> Any:
    """What is left above the whole number below. Rounding can make it exactly 1."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        kind = ir.FunctionType(FLOATS, [FLOATS])
        floor = cgutils.get_or_insert_function(builder.module, kind, f"llvm.floor.v{WIDTH}f32")
        return builder.fsub(values[0], builder.call(floor, values))

    return lanes(lanes), generate


@inlined
def put(table: Any, row: int, first: int, lanes: Lanes) -> None:
    store(table, row, first, WIDTH, lanes)


@inlined
def colour_in(table: Any, row: int) -> tuple[float, float, float]:
    return pick(table, row, 0), pick(table, row, 1), pick(table, row, 2)


@inlined
def saturate(lanes: Lanes) -> Lanes:
    """Keeps within 0 to 1. A NaN becomes 0."""
    return minimum(maximum(lanes, 0.0), 1.0)


@inlined
def magnitude(lanes: Lanes) -> Lanes:
    return maximum(lanes, 0.0 - lanes)


@inlined
def mix(a: Any, b: Any, share: Lanes) -> Lanes:
    return a + (b - a) * share


@inlined
def mix_colours(a: Any, b: Any, share: Lanes) -> Rgb:
    return mix(a[0], b[0], share), mix(a[1], b[1], share), mix(a[2], b[2], share)
