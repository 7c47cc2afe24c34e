"""The technician's screens: the camera's calibration target, and the projector's test card."""

import math

import numpy as np

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.output.canvas import WHITE, Canvas, Pen, arc, chain
from water_wall_ros.output.painters.artwork import GOLD
from water_wall_ros.output.painters.writer import Writer
from water_wall_ros.output.stage.view import Target

_GROUND = (16, 24, 48)
_GRID = (120, 140, 180)
_GREEN = (96, 236, 140)

_HELP = (
    Phrase("Drag a handle, or Tab and the arrow keys (Shift: faster)"),
    Phrase("Ctrl and + or -: finer or coarser mesh    Ctrl+R: reset"),
    Phrase("Ctrl+Enter: save    Esc: cancel"),
)


def paint_target(canvas: Canvas, writer: Writer, target: Target) -> None:
    canvas.fill(_GROUND)
    width, height = canvas.projection.wall_size
    unit, (x, y) = min(width, height), target.position
    reach = 0.09 * unit
    canvas.lines(
        [[(x - reach, y), (x + reach, y)], [(x, y - reach), (x, y + reach)]], Pen(WHITE, 0.0015 * unit)
    )
    canvas.lines(arc(target.position, 0.06 * unit), Pen(WHITE, 0.002 * unit))
    canvas.dot(target.position, Pen(GOLD, 0.011 * unit, 0.03 * unit))
    if target.progress > 0:
        progress = arc(target.position, 0.06 * unit, min(target.progress, 1.0))
        canvas.lines(progress, Pen(_GREEN, 0.007 * unit, 0.012 * unit))
    clear_of_target = height * (0.3 if y > 0.49 * height else 0.72)
    count = f"{target.index + 1} / {target.count}" if target.index < target.count else ""
    caption = writer.catalogue.translate(target.caption)  # it has crossed DDS as plain English
    _paint_text(canvas, writer, (caption, count), (width / 2, clear_of_target), 0.05 * unit)


def paint_test_card(canvas: Canvas, writer: Writer, selected: tuple[int, int], notice: str) -> None:
    """Squares that are fixed to the wall, so that two projectors can be matched, and the warp's handles."""
    canvas.fill(_GROUND)
    projection = canvas.projection
    (left, bottom), (right, top), (width, height) = projection.low, projection.high, projection.wall_size
    unit = min(width, height)
    step = unit / 9
    lines = [[(x, bottom), (x, top)] for x in np.arange(math.ceil(left / step), right / step) * step]
    lines += [[(left, y), (right, y)] for y in np.arange(math.ceil(bottom / step), top / step) * step]
    canvas.lines(lines, Pen(_GRID, 0.0012 * unit))
    middle = ((left + right) / 2, (bottom + top) / 2)
    radius = 0.44 * min(right - left, top - bottom)
    canvas.lines(
        np.concatenate([arc(middle, radius, 0.5, start) for start in (0, 0.5)]), Pen(WHITE, 0.0015 * unit)
    )
    border = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    canvas.lines(chain(border), Pen(WHITE, 0.005 * unit))
    _paint_text(canvas, writer, (*_HELP, notice), (middle[0], middle[1] + 0.5 * radius), 0.075 * radius)

    handles = projection.warp.handles
    places = projection.to_wall(projection.share_to_pixels(handles.reshape(-1, 2))).reshape(handles.shape)
    canvas.lines(places.reshape(-1, 2).repeat(2, axis=0), Pen(_GREEN, 0.01 * unit))
    canvas.dot(places[selected], Pen(GOLD, 0.02 * unit, 0.03 * unit))


def _paint_text(
    canvas: Canvas, writer: Writer, lines: tuple[str, ...], first: tuple[float, float], height: float
) -> None:
    widest = 0.92 * float(canvas.projection.high[0] - canvas.projection.low[0]) * canvas.scale
    for index, line in enumerate(lines):
        sprite = writer.label(line, height * canvas.scale, WHITE, widest)
        canvas.sprite(sprite, (first[0], first[1] - 1.5 * index * height))
