"""Draws the backdrop and the water on it."""

import math
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.lanes import WIDTH
from water_wall_ros.base.model.state import Water
from water_wall_ros.output.cpu import field, shading
from water_wall_ros.output.cpu.backdrop import paint_backdrop
from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.cpu.field import COARSE, Fields, Grid
from water_wall_ros.output.cpu.particles import particle_table
from water_wall_ros.output.cpu.spray import Spray, paint_spray
from water_wall_ros.output.cpu.tint import spread_dye
from water_wall_ros.output.pixels import Pixels, pack
from water_wall_ros.output.settings import RenderSettings, parse_colour

# For each step of coarseness: a cell's side in particle spacings, the rows of pixels shaded as one, and the
# share of spray and bubbles that is drawn.
DETAILS = ((0.87, 1, 1.0), (1.06, 2, 0.5), (1.3, 2, 0.2))

# Cells beyond each side of the frame, so that water just outside a viewport still shapes what is inside.
_MARGIN = field.BORDER + 12

_REFRACTION_M = 0.05
_CAUSTIC_TILE_M = 0.9
_TURNS_A_SECOND = np.array([0.23, 0.31, 0.012])

# How far in from its edge the water takes to darken, and how far its mist spreads, in spacings.
_DEPTH, _MIST = 4.0, 1.9
# Drops and bubbles grow with the spacing only up to this, in metres.
_GRAIN_M = 0.018


class CpuWater:
    def __init__(self, canvas: CpuCanvas, spacing: float, settings: RenderSettings) -> None:
        self._frame, self._spacing = canvas.frame, spacing
        self._projection = projection = canvas.projection
        self._bend = math.ceil(_REFRACTION_M * min(projection.scale, max(projection.size)))
        self._backdrop = paint_backdrop(projection, settings, self._bend + 1)
        shallow, deep = np.array(
            [parse_colour(settings.water_colour), parse_colour(settings.deep_water_colour)]
        )
        self._through = _seen_through(self._backdrop, shallow)
        misty = np.minimum(0.85 * shallow + 0.35 * deep + 14, 255)
        self._colours = np.array([shallow, deep, misty, 0.16 * shallow + 214], np.float32)
        pale = np.interp(np.arange(256), (130, 200), (0.0, 0.8))[:, None]
        self._speck_colours = pack(self._colours[shading.SPARKLE] * (1 - pale) + deep * pale, np.ones(256))
        self.set_coarseness(0)

    def set_coarseness(self, coarseness: int) -> None:
        """Chooses among `DETAILS`."""
        spacing = self._spacing * self._projection.scale
        cell_spacings, tall, share = DETAILS[coarseness]
        cell = max(round(min(max(cell_spacings * spacing, 2 + 2 * coarseness), 256) / tall), 1) * tall
        columns, rows = (
            math.ceil(side / (cell * COARSE)) * COARSE + 2 * _MARGIN for side in self._projection.size
        )
        self._sheet = shading.new_sheet(cell, _MARGIN, tall, columns)
        self._fields = fields = Fields((rows, columns), min(spacing / cell, 2.5))
        pixels = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) - _MARGIN) * cell
        wall = np.nan_to_num(self._projection.to_wall(pixels).T.reshape(2, rows, columns)) / _CAUSTIC_TILE_M
        depth, mist, height = np.zeros((3, rows, columns), np.float32)
        wall_x, wall_y = np.ascontiguousarray(wall.clip(-1e4, 1e4), np.float32)
        planes = fields.density, fields.foam, fields.ripple, depth, mist, height, wall_x, wall_y
        self._surface = shading.Surface(*planes, tints=np.zeros((0, rows, columns), np.float32))
        self._dyed_surface = self._surface._replace(tints=np.zeros((3, rows, columns), np.float32))
        up_x, up_y = self._projection.orientation[:, 1].tolist()
        grain = min(self._spacing, _GRAIN_M) * self._projection.scale
        x, y = (pixels + self._bend + 1).clip(0, np.array(self._backdrop.shape[::-1]) - 1).transpose(2, 0, 1)
        colours = self._speck_colours[self._backdrop[y, x] >> 8 & 0xFF]
        sparkle = int(self._speck_colours[0])
        self._spray = Spray(spacing, grain, (up_x, up_y), colours, sparkle, self._surface.mist, share)
        self._look = shading.Look(
            colours=self._colours,
            caustics=shading.caustic_tile(),
            phases=np.zeros(3, np.float32),
            lamp=self._projection.lamp.astype(np.float32)[None],
            relief=0.62 * max(spacing / cell, 1.0),
            bend=float(self._bend),
            sharpness=max(2.4 * spacing / math.sqrt(tall), 8.0),
        )

    def paint(self, water: Water | None, seconds: float) -> None:
        """Fills the whole frame."""
        if water is None or not len(water.x):
            border = self._bend + 1
            self._frame[:] = self._backdrop[border:-border, border:-border]
            return
        particles, drawn = particle_table(water, self._spacing, self._projection, self._sheet)
        self._fields.update(particles, particles.shape[1] - WIDTH, drawn)
        body = np.minimum(self._fields.crowd * np.float32(1.5), np.float32(1))
        self._spread_out(body, _DEPTH, self._surface.depth)
        self._spread_out(self._fields.air, _MIST, self._surface.mist)
        self._look.phases[:] = _TURNS_A_SECOND * seconds % 1.0
        shading.raise_surface(self._surface)
        surface, through = self._surface, self._through
        if water.rgb is not None:
            surface, through = self._dyed_surface, self._through_dye
            spread_dye(particles, water.dye(), surface.tints)
        shading.paint_water(self._frame, (self._backdrop, through), surface, self._look, self._sheet)
        paint_spray(self._frame, particles, drawn, self._sheet, self._spray, surface.tints)

    @cached_property
    def _through_dye(self) -> Pixels:
        """Dim and without a colour of its own, so that any dye stays pure."""
        channels = self._backdrop.view(np.uint8).reshape(*self._backdrop.shape, 4)
        grey = cv2.convertScaleAbs(cv2.cvtColor(channels, cv2.COLOR_BGRA2GRAY), alpha=0.3)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGRA).view(np.uint32)[..., 0]

    def _spread_out(self, coarse: Grid, spacings: float, fine: Grid) -> None:
        blur = min(max(spacings * self._spray.spacing / (self._sheet.cell * COARSE), 0.5), 5.0)
        side = 2 * math.ceil(2.2 * blur) + 1
        cv2.resize(cv2.GaussianBlur(coarse, (side, side), blur), fine.shape[::-1], dst=fine)


def _seen_through(backdrop: Pixels, shallow: NDArray[np.int64]) -> Pixels:
    """Tinted, and with its shadows lifted so that even a dark wall shows through the water.

    It is softened, because refraction takes the nearest pixel, whose steps would show on a sharp image.
    """
    passed = np.append(0.3 + 0.45 * shallow[::-1] / 255, 1.0)
    levels = np.linspace(0, 1, 256)[:, None]
    curve = 255 * passed * (2.4 * levels / (1 + 1.4 * levels))
    channels = backdrop.view(np.uint8).reshape(*backdrop.shape, 4)
    tinted = cv2.LUT(cv2.GaussianBlur(channels, (3, 3), 0.8), curve.astype(np.uint8)[None])
    return tinted.view(np.uint32)[..., 0]
