"""The on-wall buttons: where they are, and how they look."""

import math
from functools import lru_cache

import cv2
import numpy as np

from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.output.canvas import WHITE, Canvas
from water_wall_ros.output.painters.artwork import GOLD, NIGHT, Artwork
from water_wall_ros.output.pixels import Pixels
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.stage.view import Buttons

_TURN = [
    (0.1 + 0.34 * math.sin(angle), 0.1 - 0.34 * math.cos(angle)) for angle in np.linspace(0, math.pi, 13)
]
_UNDO = [[(-0.44, -0.24), *_TURN, (-0.2, 0.44)], [(-0.2, -0.48), (-0.44, -0.24), (-0.2, 0.0)]]
_DROP = [
    (0.36 * math.sin(angle), 0.16 - 0.36 * math.cos(angle)) for angle in np.linspace(1.0, math.tau - 1.0, 21)
]

_BLOCK = (("pen", "splash"), ("eraser",), ("undo", "redo"), ("clear",))
# From one button to the next, in their radii.
_PITCH = 2.4
# A row leaves this share of the wall's shorter side free, for the coupon in the corner.
_COUPON_ROOM = 0.3

# Polylines in button radii, with y down.
_ICONS: dict[str, list[list[Point2]]] = {
    "pen": [
        [(-0.45, 0.45), (-0.38, 0.12), (0.22, -0.48), (0.48, -0.22), (-0.12, 0.38), (-0.45, 0.45)],
        [(0.06, -0.32), (0.32, -0.06)],
    ],
    "eraser": [
        [(0.45, 0.42), (-0.27, 0.42), (-0.52, 0.17), (0.12, -0.47), (0.5, -0.09), (-0.01, 0.42)],
        [(-0.26, -0.09), (0.12, 0.29)],
    ],
    "splash": [[(0.0, -0.54), *_DROP, (0.0, -0.54)]],
    "undo": _UNDO,
    "redo": [[(-x, y) for x, y in line] for line in _UNDO],
    "clear": [
        [(-0.32, -0.3), (-0.26, 0.48), (0.26, 0.48), (0.32, -0.3)],
        [(-0.45, -0.3), (0.45, -0.3)],
        [(-0.14, -0.3), (-0.14, -0.48), (0.14, -0.48), (0.14, -0.3)],
        [(0.0, -0.08), (0.0, 0.26)],
    ],
}


def _radius(projection: Projection) -> float:
    return 0.042 * float(min(projection.high - projection.low))


def button_centres(projection: Projection) -> dict[str, Point2]:
    """At the left of the viewport, clear of any overlap and of the coupons.

    They stand in a block, or all in one row at the site's `button_height`.
    """
    radius, (left, bottom), top = _radius(projection), projection.low, projection.high[1]
    pitch, margin = _PITCH * radius, 1.4 * radius
    overlap = projection.display.blend[0] * projection.wall_size[0]
    if height := projection.display.button_height:
        x = left + max(overlap, _COUPON_ROOM * min(projection.high - projection.low)) + margin
        y = min(max(height, bottom + margin), top - margin)
        return {name: (x + index * pitch, y) for index, name in enumerate(_ICONS)}
    x, y = left + overlap + margin, bottom + 0.58 * (top - bottom) + 1.5 * pitch
    return {
        name: (x + column * pitch, y - row * pitch)
        for row, names in enumerate(_BLOCK)
        for column, name in enumerate(names)
    }


def button_at(projection: Projection, point: Point2) -> str | None:
    reach = _PITCH / 2 * _radius(projection)
    centres = button_centres(projection).items()
    return next((name for name, centre in centres if math.dist(point, centre) <= reach), None)


def paint_buttons(canvas: Canvas, buttons: Buttons) -> None:
    radius = _radius(canvas.projection) * canvas.scale
    for name, centre in button_centres(canvas.projection).items():
        canvas.sprite(_button(name, radius, name in buttons.lit), centre, opacity=buttons.opacity)


@lru_cache(maxsize=16)
def _button(name: str, radius: float, lit: bool) -> Pixels:
    art = Artwork(2 * radius + 2, 2 * radius + 2)
    art.fill(art.disc(radius), GOLD if lit else NIGHT, 0.95 if lit else 0.7)
    art.outline(art.disc(0.98 * radius), 0.05 * radius, WHITE, 0.55)
    large = np.zeros((256, 256), np.float32)
    lines = [np.rint(128 + 128 * np.array(line)).astype(np.int32) for line in _ICONS[name]]
    cv2.polylines(large, lines, False, (1.0,), 12)
    icon = cv2.resize(large, (math.ceil(2 * radius),) * 2, interpolation=cv2.INTER_AREA)
    art.wash(art.centred(icon), NIGHT if lit else WHITE)
    return art.sprite()
