"""Paints the smallest things, thousands to a frame: hairlines and rings. Lengths are in pixels."""

import numpy as np

from water_wall_ros.base.kernels.compiling import inlined, stage
from water_wall_ros.base.kernels.lanes import WIDTH, lane_numbers, sqrt
from water_wall_ros.output.cpu.pixel_lanes import load_pixels, mix_colours, saturate, store_pixels
from water_wall_ros.output.cpu.raster import Pixels

Pair = tuple[float, float]

# A line keeps this share of its opacity at its tail.
_TAIL = 0.3
# Places across a line are whole numbers of this many bits' fraction of a pixel.
_BITS = 16


@stage
def paint_hairline(frame: Pixels, head: Pair, tail: Pair, width: int, colour: int, opacity: float) -> None:
    """From `head` to `head + tail`, by Wu's method: each step along it shares its light between pixels."""
    upright = abs(tail[1]) >= abs(tail[0])
    along, across = (1, 0) if upright else (0, 1)
    longest, widest = (frame.shape[0], frame.shape[1]) if upright else (frame.shape[1], frame.shape[0])
    length = max(abs(tail[along]), width)
    start, way = int(head[along]), 1 if tail[along] > 0 else -1
    place, slant = int((head[across] - width / 2) * 2**_BITS), int(tail[across] / length * 2**_BITS)
    light = int(min(opacity, 1.0) * 2**_BITS)
    fade = int((1 - _TAIL) * light / length)
    if upright and abs(tail[0]) < 1:
        _paint_plumb(
            frame, int(head[0] + (1 - width) / 2), width, start, way * int(length), colour, light, fade
        )
        return
    for step in range(start, start + way * int(length), way):
        first = place >> _BITS
        if 0 <= step < longest and 0 <= first < widest - width:
            whole = light >> 8
            last = whole * (place & (2**_BITS - 1)) >> _BITS
            _blend(frame, step, first, upright, colour, whole - last)
            for side in range(first + 1, first + width):
                _blend(frame, step, side, upright, colour, whole)
            _blend(frame, step, first + width, upright, colour, last)
        place, light = place + slant, light - fade


@inlined
def _paint_plumb(
    frame: Pixels, left: int, width: int, start: int, rows: int, colour: int, light: int, fade: int
) -> None:
    """What falls straight keeps to whole columns, which is sharper and takes half the work."""
    way = 1 if rows > 0 else -1
    for column in range(max(left, 0), min(left + width, frame.shape[1])):
        for step in range(abs(rows)):
            row = start + way * step
            if 0 <= row < frame.shape[0]:
                _blend(frame, row, column, True, colour, (light - fade * step) >> 8)


@inlined
def _blend(frame: Pixels, step: int, side: int, upright: bool, colour: int, share: int) -> None:
    """`share` is out of 256. Red and blue are mixed in one product, and green in another."""
    at = (np.uintp(step), np.uintp(side)) if upright else (np.uintp(side), np.uintp(step))
    old, rest = np.intp(frame[at]), 256 - share
    outer = ((old & 0xFF00FF) * rest + (colour & 0xFF00FF) * share) & 0xFF00FF00
    green = ((old & 0xFF00) * rest + (colour & 0xFF00) * share) & 0xFF0000
    frame[at] = 0xFF000000 | (outer | green) >> 8


@stage
def paint_ring(
    frame: Pixels, centre: Pair, radius: float, colour: int, opacity: float, hollow: float
) -> None:
    """A disc whose inside is fainter than its rim by the share `hollow`."""
    (x, y), reach = centre, radius + 0.5
    if not (reach < x < frame.shape[1] - reach - WIDTH and reach < y < frame.shape[0] - reach - 1):
        return
    shade = float(colour >> 16 & 0xFF), float(colour >> 8 & 0xFF), float(colour & 0xFF)
    for first in range(int(x - radius), int(x + radius + 1), WIDTH):
        dx = lane_numbers() + (first + 0.5 - x)
        for row in range(int(y - radius), int(y + radius + 1)):
            dy = row + 0.5 - y
            inside = reach - sqrt(dx * dx + dy * dy)
            alpha = (saturate(inside) - hollow * saturate(inside - 1.0)) * opacity
            store_pixels(frame, row, first, mix_colours(load_pixels(frame, row, first), shade, alpha))
