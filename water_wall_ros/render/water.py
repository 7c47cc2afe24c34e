"""Draws the backdrop and the water on it."""

import math
from functools import cache

import cv2
import numpy as np

from water_wall_ros.render import field, shading
from water_wall_ros.render.backdrop import paint_backdrop
from water_wall_ros.render.field import COARSE, Fields, Grid, Particles
from water_wall_ros.render.projection import Projection
from water_wall_ros.render.raster import Pixels, pack
from water_wall_ros.render.settings import RenderSettings, parse_colour
from water_wall_ros.state import Water

# For each step of coarseness: a cell's side in particle spacings, and the pixels shaded as one along a side.
DETAILS = ((0.62, 1), (0.9, 2), (1.25, 4))

# Cells beyond each side of the frame, so that water just outside a viewport still shapes what is inside.
_MARGIN = 24

_REFRACTION_M = 0.045
_CAUSTIC_TILE_M = 0.9
_DEPTH_SPACINGS = 4.0  # how far in from its edge the water takes to darken


class WaterPainter:
    def __init__(self, projection: Projection, spacing: float, settings: RenderSettings) -> None:
        self._projection, self._spacing = projection, spacing
        self._bend = math.ceil(_REFRACTION_M * projection.scale)
        self._backdrop = paint_backdrop(projection, settings, self._bend + 1)
        self._shallow, self._deep = (
            parse_colour(settings.water_colour),
            parse_colour(settings.deep_water_colour),
        )
        self._glow_colour = pack(np.add(self._shallow, self._deep) / 2, np.array(1.0))[()]
        self._coarseness = -1
        self.set_coarseness(0)

    def set_coarseness(self, coarseness: int) -> None:
        """Chooses among `DETAILS`."""
        if coarseness == self._coarseness:
            return
        self._coarseness = coarseness
        spacing = self._spacing * self._projection.scale
        cell_spacings, block = DETAILS[coarseness]
        cell = max(round(min(cell_spacings * spacing, 64) / block), 2) * block
        rows, columns = (
            (math.ceil(side / (cell * COARSE)) * COARSE + 2 * _MARGIN) for side in self._projection.size[::-1]
        )
        self._sheet = shading.Sheet(cell, _MARGIN, block)
        self._fields = Fields((rows, columns), spacing / cell)
        self._depth_blur = _DEPTH_SPACINGS * spacing / (cell * COARSE)
        self._height = np.zeros((rows, columns), np.float32)
        self._nodes = np.zeros((rows, columns, shading.NODE_PARTS), np.float32)
        self._cells = np.zeros((rows * columns, 2), np.uint32)
        pixels = (np.stack(np.meshgrid(range(columns), range(rows)), axis=-1) - _MARGIN) * cell
        wall = self._projection.to_wall(pixels).T.reshape(2, rows, columns) / _CAUSTIC_TILE_M
        self._wall = np.ascontiguousarray(np.nan_to_num(wall), np.float32)
        self._look = shading.Look(
            shallow=tuple(np.array(self._shallow, np.float32)),
            deep=tuple(np.array(self._deep, np.float32)),
            light=tuple(self._projection.lamp.astype(np.float32)),
            bend=np.float32(self._bend),
            sharpness=np.float32(max(2.0 * spacing / block, 8.0)),
        )

    def paint(self, frame: Pixels, water: Water | None, seconds: float) -> None:
        """Fills the whole frame."""
        if water is None or not len(water.x):
            border = self._bend + 1
            frame[:] = self._backdrop[border:-border, border:-border]
            return
        self._fields.update(self._particles(water))
        planes = self._fields.planes
        body = cv2.min(self._fields.crowd * np.float32(1.5), 1.0)
        side = 2 * math.ceil(2.2 * self._depth_blur) + 1
        coarse_depth = cv2.GaussianBlur(body, (side, side), self._depth_blur)
        depth = np.asarray(cv2.resize(coarse_depth, None, fx=COARSE, fy=COARSE), np.float32)
        self._paint_glow(frame, depth)

        count = shading.find_wet_cells(planes[field.DENSITY], self._sheet, self._projection.size, self._cells)
        cells = self._cells[:count]
        shading.shape_surface(planes, depth, self._height)
        phases = tuple(np.float32(seconds * rate % 1.0) for rate in (0.23, 0.31, 0.012))
        shading.light_nodes(
            (planes, depth, self._height), self._wall, _caustics(), phases, cells, self._nodes
        )
        shading.paint_water(frame, self._backdrop, self._nodes, cells, self._sheet, self._look)

    def _particles(self, water: Water) -> Particles:
        sound = np.isfinite(water.x + water.y + water.vx + water.vy + water.foam)
        if not sound.all():
            water = Water._make(part[sound] for part in water)
        ends = np.empty((2, len(water.x), 2))
        ends[0, :, 0], ends[0, :, 1] = water.x, water.y
        ends[1, :, 0], ends[1, :, 1] = (
            water.x + water.vx * field.SHUTTER_S,
            water.y + water.vy * field.SHUTTER_S,
        )
        now, then = self._projection.to_pixels(ends).reshape(ends.shape) * (1 / self._sheet.cell)
        smear = np.clip(then - now, -_MARGIN, _MARGIN)
        return Particles(
            now + _MARGIN, smear, np.clip(water.foam, 0, 1, dtype=np.float32), np.array(water.id, np.uint32)
        )

    def _paint_glow(self, frame: Pixels, depth: Grid) -> None:
        cell = self._sheet.cell
        seen = cv2.convertScaleAbs(depth[_MARGIN:, _MARGIN - 1 : 2 - _MARGIN], alpha=150)
        glow = np.ascontiguousarray(cv2.resize(seen, None, fx=cell, fy=1)[:, cell + cell // 2 :], np.uint8)
        shading.paint_glow(frame, self._backdrop, glow, cell, self._glow_colour)


@cache
def _caustics() -> Grid:
    """A tile of the bright net that ripples throw on a pool's floor: the borders of Voronoi cells."""
    side, count = 128, 6
    jitter = np.random.default_rng(5).uniform(0.1, 0.9, (count * count, 2))
    seeds = (np.indices((count, count)).reshape(2, -1).T + jitter) / count
    offsets = np.indices((side + 1, side + 1)).transpose(1, 2, 0)[:, :, None] / side - seeds
    distances = np.linalg.norm(offsets - np.rint(offsets), axis=-1) * count
    # A soft minimum: it counts the seeds that are about as near as the nearest, so junctions are brightest.
    rivals = np.exp(-9 * (distances - distances.min(axis=-1, keepdims=True))).sum(axis=-1) - 1
    return (0.62 * rivals).astype(np.float32)
