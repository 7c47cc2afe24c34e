"""Gathers a frame's lines and sprites as quads, and draws them all from one table."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.output.canvas import Canvas, Pen, finite
from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.gpu.device import PREMULTIPLIED, Gpu, bind, draw_into
from water_wall_ros.output.gpu.opengl import moderngl
from water_wall_ros.output.gpu.tiles import OPACITY, QUAD_FLOATS, Table, adjust_quads, sort_into_tiles
from water_wall_ros.output.pixels import Pixels
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.settings import Colour

# As in `table.glsl`. Every driver allows a texture this wide.
_TABLE_WIDTH = 1024
_NO_SEGMENTS = np.zeros((0, 4), np.float32)

# A tile's side, as a share of the frame's longer one, so that their number is the same at any resolution.
_TILE = 1 / 48
# A sprite's texture is freed after between one and two times this many frames unused.
_KEPT_FRAMES = 120


class Quads(NamedTuple):
    """The tiles of a line, or else the places of a sprite."""

    rows: Table
    segments: Table = _NO_SEGMENTS
    sprite: moderngl.Texture | None = None


class _Batch:
    """One frame's layers. Those that follow each other with the same sprite, or none, are one run to draw."""

    def __init__(self) -> None:
        self.runs: list[tuple[moderngl.Texture | None, int]] = []  # each with the number of its first quad
        self.quads = self._segment_count = 0
        self._rows: list[Table] = []
        self._segments: list[Table] = []
        self._uses: list[tuple[int, int, float]] = []  # of each layer: quads, first segment and opacity

    def add(self, layer: Quads, opacity: float) -> None:
        rows, segments, sprite = layer
        if not self.runs or self.runs[-1][0] is not sprite:
            self.runs.append((sprite, self.quads))
        self._rows.append(rows)
        self._segments.append(segments)
        self._uses.append((len(rows), self._segment_count, opacity))
        self.quads += len(rows)
        self._segment_count += len(segments)

    def table(self) -> Table:
        """Whole rows of texels: every quad, and then every segment."""
        start = self.quads * QUAD_FLOATS // 4
        end = start + self._segment_count
        texels = np.empty((math.ceil(end / _TABLE_WIDTH) * _TABLE_WIDTH, 4), np.float32)
        rows = texels[:start].reshape(-1, QUAD_FLOATS)
        np.concatenate(self._rows, out=rows)
        np.concatenate(self._segments, out=texels[start:end])
        adjust_quads(rows, np.array(self._uses, np.float64), start)
        return texels


class GpuCanvas(Canvas):
    """Its projection must be upright and unwarped. Nothing reaches `target` until `flush`."""

    def __init__(self, gpu: Gpu, projection: Projection) -> None:
        self.projection, self.scale = projection, projection.scale
        self.target = gpu.target(projection.size)
        self._gpu = gpu
        self._lines, self._sprites = (
            gpu.context.vertex_array(gpu.program(name, name), []) for name in ("line", "sprite")
        )
        self._table = self._new_table(16)
        self._batch = _Batch()
        origin, unit = projection.to_pixels([(0.0, 0.0), (1.0, 1.0)])
        block = [*projection.size, *origin, *(unit - origin), 0, 0]  # `Frame`, in table.glsl
        self._frame_block = gpu.context.buffer(np.array(block, np.float32))
        # By the id of each sprite, which is held so that its id cannot pass to another.
        self._textures: dict[int, tuple[Pixels, moderngl.Texture]] = {}
        self._older_textures = self._textures.copy()
        self._frames = 0

    def fill(self, colour: Colour) -> None:
        self._batch = _Batch()
        red, green, blue = (part / 255 for part in colour)
        self.target.clear(red, green, blue, 1.0)

    def trace(self, segments: ArrayLike, pen: Pen) -> Quads:
        reach = (pen.radius + pen.glow) * self.scale + 1.0
        side = float(math.ceil(max(_TILE * max(self.projection.size), reach)))
        ends = self.projection.to_pixels(finite(segments)).reshape(-1, 4)
        rows, listed = sort_into_tiles(ends, reach, side, *self.projection.size)
        # The depth of a hollow line's bright edge; 0 for one that is filled.
        edge = 0.004 * self.scale * pen.hollow
        rows[:, 4:] = (*pen.colour, 1.0, pen.radius * self.scale, pen.glow * self.scale, edge, side)
        return Quads(rows, listed)

    def keep(self, image: Pixels) -> Quads:
        if not image.any():
            return Quads(np.zeros((0, QUAD_FLOATS), np.float32))
        middle = self.projection.to_wall(np.divide(self.projection.size, 2))
        return Quads(_poses(image, middle, 0.0, 1.0, 1.0, 1.0), sprite=self._gpu.texture_of(image))

    def paint(self, layer: Quads, opacity: float = 1.0) -> None:
        if opacity > 0 and layer.rows.size:
            self._batch.add(layer, opacity)

    def cover(self, lines: Iterable[tuple[ArrayLike, float]]) -> NDArray[np.float32]:
        return CpuCanvas(self.projection).cover(lines)

    def sprites(
        self,
        sprite: Pixels,
        centres: ArrayLike,
        angle: ArrayLike = 0.0,
        zoom: ArrayLike = 1.0,
        opacity: ArrayLike = 1.0,
        squeeze: ArrayLike = 1.0,
    ) -> None:
        self.paint(
            Quads(_poses(sprite, centres, angle, zoom, opacity, squeeze), sprite=self._texture(sprite))
        )

    def sprite(self, sprite: Pixels, centre: Point2, zoom: float = 1.0, opacity: float = 1.0) -> None:
        row = (centre[0], centre[1], 0, 0, 0, zoom, 1, 1, *sprite.shape[::-1], 0, 0)
        self.paint(Quads(np.array([row], np.float32), sprite=self._texture(sprite)), opacity)

    def flush(self) -> None:
        if self._batch.runs:
            self._draw(self._batch)
            self._batch = _Batch()
        self._frames += 1
        if self._frames % _KEPT_FRAMES == 0:
            self._older_textures, self._textures = self._textures, {}

    def _draw(self, batch: _Batch) -> None:
        texels = batch.table()
        height = len(texels) // _TABLE_WIDTH
        if height > self._table.height:
            self._table = self._new_table(2 * height)
        self._table.write(texels, (0, 0, _TABLE_WIDTH, height))
        bind(table=self._table)
        self._frame_block.bind_to_uniform_block(0)
        draw_into(self.target, PREMULTIPLIED)
        ends = [first for _, first in batch.runs[1:]] + [batch.quads]
        for (sprite, first), end in zip(batch.runs, ends, strict=True):
            if sprite:
                bind(image=sprite)
            (self._sprites if sprite else self._lines).render(first=6 * first, vertices=6 * (end - first))

    def _new_table(self, height: int) -> moderngl.Texture:
        table = self._gpu.texture((_TABLE_WIDTH, height), kind="f4")
        table.filter = (moderngl.NEAREST, moderngl.NEAREST)
        return table

    def _texture(self, sprite: Pixels) -> moderngl.Texture:
        key = id(sprite)
        if key not in self._textures:
            self._textures[key] = self._older_textures.get(key) or (sprite, self._gpu.texture_of(sprite))
        return self._textures[key][1]


def _poses(
    sprite: Pixels,
    centres: ArrayLike,
    angle: ArrayLike,
    zoom: ArrayLike,
    opacity: ArrayLike,
    squeeze: ArrayLike,
) -> Table:
    """Quads as `sprite.vert` reads them."""
    rows = np.zeros((np.size(centres) // 2, QUAD_FLOATS), np.float32)
    rows[:, :2] = np.reshape(centres, (-1, 2))
    rows[:, 4], rows[:, 5], rows[:, 6], rows[:, OPACITY] = angle, zoom, squeeze, opacity
    rows[:, 8:10] = sprite.shape[::-1]
    return rows
