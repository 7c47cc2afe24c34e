"""Gathers a frame's lines and sprites as quads, and draws them all from one table."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.render.canvas import Canvas, Pen, finite
from water_wall_ros.render.cpu.canvas import CpuCanvas
from water_wall_ros.render.gpu.device import PREMULTIPLIED, Gpu, bind, draw_into
from water_wall_ros.render.gpu.tiles import QUAD_FLOATS, Table, sort_into_tiles
from water_wall_ros.render.pixels import Pixels
from water_wall_ros.render.projection import Projection
from water_wall_ros.render.settings import Colour

# As in `table.glsl`. Every driver allows a texture this wide.
_TABLE_WIDTH = 1024
_FIRST_SEGMENT, _OPACITY = 2, 7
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
        self._queue: list[tuple[Quads, float]] = []
        # By the id of each sprite, which is held so that its id cannot pass to another.
        self._textures: dict[int, tuple[Pixels, moderngl.Texture]] = {}
        self._older_textures = self._textures.copy()
        self._frames = 0

    def fill(self, colour: Colour) -> None:
        self._queue.clear()
        self.target.clear(*(part / 255 for part in colour), 1.0)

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
        middle = np.divide([self.projection.size], 2)
        return Quads(_poses(image, middle, 0.0, 1.0, 1.0, 1.0), sprite=self._gpu.texture_of(image))

    def paint(self, layer: Quads, opacity: float = 1.0) -> None:
        if opacity > 0 and len(layer.rows):
            self._queue.append((layer, min(opacity, 1.0)))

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
        rows = _poses(sprite, self.projection.to_pixels(finite(centres)), angle, zoom, opacity, squeeze)
        self.paint(Quads(rows, sprite=self._texture(sprite)))

    def flush(self) -> None:
        if self._queue:
            self._draw_queue()
            self._queue.clear()
        self._frames += 1
        if self._frames % _KEPT_FRAMES == 0:
            self._older_textures, self._textures = self._textures, {}

    def _draw_queue(self) -> None:
        self._upload()
        draw_into(self.target, PREMULTIPLIED)
        self._lines.program["frame_size"] = self._sprites.program["frame_size"] = self.projection.size
        first = 0
        for sprite, run in groupby((quads for quads, _ in self._queue), lambda quads: quads.sprite):
            count = sum(len(quads.rows) for quads in run)
            if sprite:
                bind(image=sprite)
            (self._sprites if sprite else self._lines).render(first=6 * first, vertices=6 * count)
            first += count

    def _upload(self) -> None:
        """The table holds every quad, and then every segment, four floats to a texel."""
        layers, opacities = zip(*self._queue, strict=True)
        counts = [len(layer.rows) for layer in layers]
        starts = np.cumsum([sum(counts) * QUAD_FLOATS // 4, *(len(layer.segments) for layer in layers)])
        height = math.ceil(starts[-1] / _TABLE_WIDTH)
        texels = np.empty((height * _TABLE_WIDTH, 4), np.float32)
        rows = texels[: starts[0]].reshape(-1, QUAD_FLOATS)
        np.concatenate([layer.rows for layer in layers], out=rows)
        np.concatenate([layer.segments for layer in layers], out=texels[starts[0] : starts[-1]])
        rows[:, _FIRST_SEGMENT] += starts[:-1].repeat(counts)
        rows[:, _OPACITY] *= np.repeat(opacities, counts)
        if height > self._table.height:
            self._table = self._new_table(2 * height)
        self._table.write(texels, (0, 0, _TABLE_WIDTH, height))
        bind(table=self._table)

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
    centres: NDArray[np.float64],
    angle: ArrayLike,
    zoom: ArrayLike,
    opacity: ArrayLike,
    squeeze: ArrayLike,
) -> Table:
    """Quads as `sprite.vert` reads them."""
    rows = np.zeros((len(centres), QUAD_FLOATS), np.float32)
    rows[:, :2] = centres
    rows[:, 4], rows[:, 5], rows[:, 6], rows[:, _OPACITY] = angle, zoom, squeeze, opacity
    rows[:, 8:10] = sprite.shape[::-1]
    return rows
