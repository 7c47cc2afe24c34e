"""Draws players' cursors in their colours, with their names. They are sprites, since there may be forty."""

from collections.abc import Mapping
from functools import lru_cache

from water_wall_ros.base.model.players import colour_of, name_of
from water_wall_ros.base.model.pointers import Grip, Pointer
from water_wall_ros.output.canvas import Canvas
from water_wall_ros.output.painters.artwork import NIGHT, Artwork
from water_wall_ros.output.painters.writer import Writer
from water_wall_ros.output.pixels import Pixels
from water_wall_ros.output.settings import parse_colour

# As shares of the wall's shorter side.
_RADIUS, _NAME = 0.042, 0.026


def paint_players(canvas: Canvas, writer: Writer, players: Mapping[Pointer, int]) -> None:
    """A hand with a skeleton has its own cursor, and gets only a name."""
    width, height = canvas.projection.wall_size
    unit = min(width, height)
    for pointer, number in players.items():
        x, y = (pointer.tip if pointer.joints is None else pointer.palm)[:2]
        x, y, colour = min(max(x, 0.0), width), min(max(y, 0.0), height), colour_of(number)
        if pointer.joints is None:
            ring = _ring(colour, round(_RADIUS * unit * canvas.scale) + 1, pointer.grip != Grip.OPEN)
            canvas.sprite(ring, (x, y))
        name = writer.label(name_of(number), _NAME * unit * canvas.scale, parse_colour(colour))
        drop = (_RADIUS + 0.8 * _NAME) * unit
        canvas.sprite(name, (x, y - drop if y > 2 * drop else y + drop))


@lru_cache(maxsize=64)
def _ring(colour: str, radius: int, closed: bool) -> Pixels:
    art = Artwork(2 * radius, 2 * radius)
    shape = art.disc(0.62 * radius) if closed else abs(art.disc(0.76 * radius)) - 0.12 * radius
    art.fill(shape - 0.1 * radius, NIGHT, 0.75)
    art.fill(shape, parse_colour(colour))
    return art.sprite()
