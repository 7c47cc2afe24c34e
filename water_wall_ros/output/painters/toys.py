"""Draws wheels, seesaws, buckets and floats. Each is one sprite, made once and then turned."""

import math
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from water_wall_ros.base.model.scenery import colour_parts
from water_wall_ros.base.model.shapes import Box, Circle, Line, Shape
from water_wall_ros.base.model.toys import HUB, Kind, Toy, ToyState
from water_wall_ros.output.canvas import Canvas
from water_wall_ros.output.painters.artwork import GOLD, NIGHT, Artwork, premultiplied
from water_wall_ros.output.pixels import Pixels, Plane

_COLOURS = {Kind.WHEEL: "#d98f4e", Kind.SEESAW: "#7ed957", Kind.BUCKET: "#ff7a45", Kind.FLOAT: "#f2c879"}
# No sprite is more pixels across. A larger toy is a zoomed one.
_LARGEST = 1400


class ToyPainter:
    def __init__(self, canvas: Canvas, toys: Sequence[Toy], spacing: float) -> None:
        self._canvas = canvas
        self._sprites: dict[str, tuple[Pixels, float]] = {}
        for toy in toys:
            scale = min(canvas.scale, _LARGEST / (1.3 * max(toy.size) + 4 * spacing))
            sprite = _picture(toy, scale) if toy.image else _made(toy, spacing, scale)
            self._sprites[toy.name] = sprite, canvas.scale / scale

    def paint(self, states: Sequence[ToyState]) -> None:
        for state in states:
            if state.name in self._sprites:
                sprite, zoom = self._sprites[state.name]
                self._canvas.sprites(sprite, [(state.x, state.y)], state.angle % math.tau, zoom)


def _picture(toy: Toy, scale: float) -> Pixels:
    image = premultiplied(toy.image)
    width, height = (max(round(side * scale), 1) for side in toy.size)
    fitted = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    return np.pad(fitted.view(np.uint32)[..., 0], 1)


def _made(toy: Toy, spacing: float, scale: float) -> Pixels:
    parts, grain = toy.parts(spacing), spacing * scale
    (width, height), spread = np.multiply(toy.size, scale), 1.3 if toy.kind is Kind.BUCKET else 1.0
    art = Artwork(spread * width + 4 * grain, spread * height + 4 * grain)
    colour = np.array(colour_parts(toy.colour or _COLOURS[toy.kind]), np.float32)
    solid = np.minimum.reduce([_distance(art, part, scale) for part in parts])
    if toy.kind is Kind.WHEEL:  # the far rim, which the water passes in front of
        art.outline(art.disc(0.39 * width), 0.035 * width, 0.6 * colour, 0.75)
    art.wash(0.5 * np.clip(1 - solid / grain, 0, 1) ** 2, NIGHT)
    rounded = np.clip(-solid / (0.7 * grain), 0, 1)
    figure = np.sin(art.y / grain * 2.6 + 1.5 * np.sin(art.x / grain * 0.21))
    art.fill(solid, colour * (0.62 + 0.4 * np.sqrt(rounded) + 0.035 * figure)[..., None])
    if toy.kind is Kind.WHEEL:
        art.outline(art.disc(0.36 * HUB * width), 0.25 * grain, 0.55 * colour)
        art.fill(np.hypot(art.x - 0.36 * HUB * width, art.y) - 0.5 * grain, GOLD)  # shows how fast it turns
    if toy.kind is Kind.BUCKET:
        art.fill(
            np.maximum(np.abs(art.y) - 0.3 * grain, np.abs(art.x - 0.12 * width) - 0.45 * width),
            0.7 * colour,
            0.8,
        )
    if toy.is_hinged:
        art.fill(art.disc(1.0 * grain), 0.4 * colour)
        art.fill(art.disc(0.65 * grain), GOLD)
    return art.sprite()


def _distance(art: Artwork, shape: Shape, scale: float) -> Plane:
    if isinstance(shape, Circle):
        return art.disc(shape.radius * scale)
    if isinstance(shape, Box):
        width, height = (side * scale for side in shape.size)
        return art.box(width, height, 0.06 * min(width, height))
    assert isinstance(shape, Line)
    places, ends = art.x - 1j * art.y, [complex(*point) * scale for point in shape.points]
    gaps = []
    for start, end in pairwise(ends):
        along = np.clip(((places - start) / (end - start or 1.0)).real, 0, 1)
        gaps.append(np.abs(places - start - along * (end - start)))
    return np.minimum.reduce(gaps) - shape.radius * scale
