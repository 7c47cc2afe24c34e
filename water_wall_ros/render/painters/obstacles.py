"""Draws solid shapes: the scene's as bevelled metal, and other exhibits' moving ones as outlines."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.model.shapes import Circle, Line, Shape
from water_wall_ros.render.canvas import Canvas, Layer, Pen, chain
from water_wall_ros.render.pixels import pack
from water_wall_ros.render.settings import Colour

_BEVEL_M = 0.02
_SHADOW_M = 0.012
_THINNEST_M = 0.004
# In pixels a metre. Bevels and shadows grow no further, since a blur costs by its width.
_LARGEST_SCALE = 4000
# A thick line of many pieces can go over the whole frame thousands of times. Past this many, for one mover
# and for a scene's shapes together, lines are drawn thin.
_MOVER_FRAMES, _SCENE_FRAMES = 16, 1000
# A line up to this thick is cheap enough not to be counted.
_THICK_M = 0.05


def _skeleton(shape: Shape) -> tuple[NDArray[np.float64], float]:
    """Segments, and the radius around them."""
    if isinstance(shape, Circle):
        return chain([shape.centre, shape.centre]), shape.radius
    if isinstance(shape, Line):
        return chain(shape.points), shape.radius
    return chain([*shape.points, shape.points[0]]), 0.0


def paint_mover(canvas: Canvas, shape: Shape, colour: Colour) -> None:
    segments, radius = _skeleton(shape)
    radius = round(min(max(_THINNEST_M, radius), 10.0), 3)
    if _frames_covered(canvas, segments, radius) > _MOVER_FRAMES:
        radius = _THINNEST_M
    canvas.lines(segments, Pen(colour, radius, hollow=True))


def _frames_covered(canvas: Canvas, segments: NDArray[np.float64], radius: float) -> float:
    """How many frames' worth of pixels a pen visits."""
    if radius <= _THICK_M:
        return 0.0
    pieces, reach, size = canvas.place(segments), radius * canvas.scale, canvas.projection.size
    low, high = np.clip(pieces.min(axis=1) - reach, 0, size), np.clip(pieces.max(axis=1) + reach, 0, size)
    return float(((high - low) / size).prod(axis=1).sum())


def obstacle_layer(canvas: Canvas, shapes: Sequence[Shape], colour: Colour) -> Layer:
    image = np.zeros(canvas.projection.size[::-1], np.uint32)
    if not shapes:
        return canvas.keep(image)
    cover = _coverage(canvas, shapes)
    scale = min(canvas.scale, _LARGEST_SCALE)
    bevel = max(_BEVEL_M * scale, 1.0)
    inset = cv2.distanceTransform((cover > 0.5).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    height = cv2.GaussianBlur(
        bevel * (1 - (1 - np.minimum(inset / bevel, 1)) ** 2), (0, 0), 0.16 * bevel + 0.4
    )
    shadow = 0.6 * cv2.GaussianBlur(cover, (0, 0), max(_SHADOW_M * scale, 0.5))
    alpha = cover + (1 - cover) * shadow
    seen = alpha > 1 / 255

    slope = np.stack(
        [-0.5 * cv2.Sobel(height, -1, *axis, ksize=1)[seen] for axis in ((1, 0), (0, 1))], axis=-1
    )
    upright = 1 / np.sqrt(1 + (slope**2).sum(axis=-1))
    facing = slope @ canvas.projection.lamp * upright
    x, y = (part[seen] for part in canvas.projection.wall_grid())
    sheen = 0.1 * np.sin(22 * (y - 0.6 * x))
    panel = np.clip(
        inset[seen] / bevel - 1.0, 0, 1
    )  # broad faces are darker, so the water stays the brightest
    light = (0.8 + 0.45 * facing + sheen) * (1 - 0.25 * panel)
    glint = np.clip(0.6 * facing + 0.8 * upright, 0, 1) ** 40
    lit = np.outer(light, colour) + 110 * glint[:, None]
    image[seen] = pack(lit * (cover[seen] / alpha[seen])[:, None], alpha[seen])
    return canvas.keep(image)


def _coverage(canvas: Canvas, shapes: Sequence[Shape]) -> NDArray[np.float32]:
    by_radius, frames = defaultdict(list), 0.0
    for shape in shapes:
        segments, radius = _skeleton(shape)
        frames += _frames_covered(canvas, segments, radius)
        affordable = radius <= _THICK_M or frames <= _SCENE_FRAMES
        by_radius[max(_THINNEST_M, radius * affordable)].append(segments)
    cover = canvas.cover((np.concatenate(group), radius) for radius, group in by_radius.items())
    for shape in shapes:
        if not isinstance(shape, Circle | Line):
            corners = np.rint((canvas.place(_skeleton(shape)[0])[:, 0] - 0.5) * 16).astype(np.int32)
            cv2.fillPoly(cover, [corners], (1.0,), shift=4)
    return cover
