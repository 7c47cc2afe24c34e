"""The map between wall metres and a frame's pixels."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.output.settings import DisplaySettings
from water_wall_ros.output.warp import Points, ProjectorWarp

# `wall_grid` is exact at points this many pixels apart, and linear between them.
_GRID_STEP = 8
_NEAR_M = 1000.0

# The way toward the light that everything is shaded by: up, and to the left.
_LAMP = (-0.66, 0.75)


class Projection:
    """Crops to the viewport, mirrors, turns, warps, and centres the result in the frame, in that order.

    Pixel (0, 0) covers 0..1 in both coordinates, so its centre is at (0.5, 0.5).
    """

    def __init__(
        self,
        wall_size: tuple[float, float],
        size: tuple[int, int],
        display: DisplaySettings | None = None,
        warp: ProjectorWarp | None = None,
    ) -> None:
        self.wall_size, self.size = wall_size, size
        self._given = display or DisplaySettings()
        self.display, off_centre_m = _within_row(self._given, wall_size, size)
        self.warp = warp or ProjectorWarp()
        self.low, self.high = np.reshape(self.display.viewport, (2, 2)) * wall_size  # the viewport, in metres

        quarters = self.display.rotation // 90
        mirror = -1.0 if self.display.rear_projection else 1.0
        turn = np.linalg.matrix_power(np.array([[0.0, -1.0], [1.0, 0.0]]), quarters)
        self.orientation = turn @ np.diag([mirror, -1.0])  # takes directions on the wall into the frame
        self.lamp = self.orientation @ _LAMP
        linear = self.orientation / (self.high - self.low)
        self._to_share = np.column_stack([linear, 0.5 - linear @ (self.low + self.high) / 2])

        extent = np.abs(turn) @ (self.high - self.low)
        fit = float(min(size / extent))
        # A scene's size arrives as float32, and rounding must not leave a sliver of border.
        self._span = np.where(size - extent * fit < 1.0, size, extent * fit)
        self._corner = (size - self._span) / 2 + self.orientation @ (off_centre_m * fit, 0.0)
        self.frame_width_m = float(size[quarters % 2] / fit)
        self._unwarped = self._to_share * self._span[:, None] + np.outer(self._corner, [0, 0, 1])
        self.scale = fit * float(np.sqrt(cv2.contourArea(self.warp.corners.astype(np.float32))))  # px/m
        self._upright = (
            self._unwarped.tolist() if self.warp.is_identity and mirror > 0 and not quarters else None
        )

    def with_warp(self, warp: ProjectorWarp) -> "Projection":
        return Projection(self.wall_size, self.size, self._given, warp)

    def upright_pixel(self, point: tuple[float, float]) -> tuple[float, float] | None:
        """A quick `to_pixels` for one point near the wall, where nothing is turned, mirrored or warped."""
        if not (self._upright and abs(point[0]) + abs(point[1]) < _NEAR_M):
            return None
        (across, _, left), (_, down, top) = self._upright
        return across * point[0] + left, down * point[1] + top

    def to_pixels(self, points: ArrayLike) -> Points:
        """Maps (n, 2) points on the wall."""
        wall = np.asarray(points, np.float64).reshape(-1, 2)
        if self.warp.is_identity:
            return _affine(wall, self._unwarped)
        return self.share_to_pixels(self.warp.apply(_affine(wall, self._to_share)))

    def to_wall(self, pixels: ArrayLike) -> Points:
        shares = self.warp.invert(self.pixels_to_share(pixels))
        return _affine(shares, cv2.invertAffineTransform(self._to_share))

    def share_to_pixels(self, shares: Points) -> Points:
        """From the coordinates that the warp's handles are in."""
        return _affine(shares, np.column_stack([np.diag(self._span), self._corner]))

    def pixels_to_share(self, pixels: ArrayLike) -> Points:
        return (np.asarray(pixels, np.float64).reshape(-1, 2) - self._corner) / self._span

    def wall_grid(self, margin: int = 0) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The wall's x and y at the centre of every pixel, and of `margin` more on each side."""
        width, height = (side + 2 * margin for side in self.size)
        across, down = (
            (np.arange(side // _GRID_STEP + 3) - 0.5) * _GRID_STEP - margin for side in (width, height)
        )
        wall = self.to_wall(np.stack(np.meshgrid(across, down), axis=-1)).astype(np.float32)
        x, y = (
            cv2.resize(part.reshape(len(down), -1), None, fx=_GRID_STEP, fy=_GRID_STEP) for part in wall.T
        )
        inner = np.s_[_GRID_STEP : _GRID_STEP + height, _GRID_STEP : _GRID_STEP + width]
        return np.asarray(x[inner], np.float32), np.asarray(y[inner], np.float32)


def _within_row(
    display: DisplaySettings, wall_size: tuple[float, float], size: tuple[int, int]
) -> tuple[DisplaySettings, float]:
    """A wall that is narrower than a row of projectors stands in the row's middle, with no gap at a seam.

    Returns the part of it that falls on this projector, and how far right of the frame's middle that is.
    """
    left, bottom, right, top = display.viewport
    across, up = size[::-1] if display.rotation % 180 else size
    spread = across / up * (top - bottom) * wall_size[1] / ((right - left) * wall_size[0])
    if not display.seams or spread <= 1 + 1 / across:
        return replace(display, seams=()), 0.0
    edges = 0.5 + (np.array([left, left + display.blend[0], right - display.blend[2], right]) - 0.5) * spread
    left, lit_from, lit_to, right = edges.clip(0, 1).tolist()
    blend = (lit_from - left, display.blend[1], right - lit_to, display.blend[3])
    left, right = min(left, 0.98), max(right, 0.02)  # a viewport cannot be empty
    part = replace(display, viewport=(left, bottom, right, top), blend=blend, seams=())
    return part, (left + right - edges[0] - edges[3]) / 2 * wall_size[0]


def _affine(points: Points, matrix: NDArray[Any]) -> Points:
    return np.asarray(cv2.transform(points[None], matrix)[0], np.float64) if len(points) else points
