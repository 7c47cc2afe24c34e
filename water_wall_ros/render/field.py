"""Turns particles into smooth fields on a grid.

Each particle is spread over an ellipse shaped like its neighbourhood (after Yu and Turk, 2013): flat along a
surface or a sheet, and round in a drop. That is what keeps edges free of lumps. No neighbours are searched
for. If n is the particle count blurred by a Gaussian of variance s, the neighbours weighted by that Gaussian
have their mean at s grad(log n), and the covariance s + s^2 hessian(log n).
"""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from water_wall_ros.render.raster import kernel

Grid = NDArray[np.float32]

# The planes of the fields. Density is 1 inside the water, and the others are weighted by it.
DENSITY, FOAM, RIPPLE = range(3)

# The neighbourhood is measured on a grid this many times coarser, with this blur in particle spacings.
COARSE = 2
_NEIGHBOURHOOD = 1.5

# A particle is smeared over its path in this time, which joins up a stream that gravity pulls apart.
SHUTTER_S = 0.006

# Half the width of the largest ellipse, in cells. It bounds the cost of a particle.
REACH = 12

# The kernel (1 - r^2/R^2)^2 has the variance R^2/8 and the integral pi R^2/3.
_RADIUS_SQUARED = 8.0


class Particles(NamedTuple):
    """In grid cells."""

    position: NDArray[np.float64]  # (n, 2)
    smear: NDArray[np.float64]  # (n, 2), the way covered in SHUTTER_S
    foam: NDArray[np.float32]
    id: NDArray[np.uint32]


class Fields:
    def __init__(self, shape: tuple[int, int], spacing: float) -> None:
        """`shape` is in cells, and a multiple of COARSE. `spacing` is the particles', in cells."""
        self._spacing = spacing
        self._blur = max(_NEIGHBOURHOOD * spacing / COARSE, 0.9)
        self._count = np.zeros((shape[0] // COARSE, shape[1] // COARSE), np.float32)
        self._moments = np.zeros((*self._count.shape, 6), np.float32)
        self.planes: Grid = np.zeros((3, *shape), np.float32)
        self.crowd: Grid = self._count  # on the coarse grid: 1 inside the water, falling smoothly to 0

    def update(self, particles: Particles) -> None:
        self._count.fill(0)
        _count(particles.position, (self._spacing / COARSE) ** 2, self._count)
        side = 2 * math.ceil(2.5 * self._blur) + 1
        self.crowd = np.asarray(cv2.GaussianBlur(self._count, (side, side), self._blur), np.float32)
        logarithm = np.asarray(cv2.log(self.crowd + f32(1e-4)), np.float32)
        _measure(self.crowd, logarithm, self._blur**2 + 1 / 6, self._moments)
        self.planes.fill(0)
        _splat(particles, self._moments, self._spacing, self.planes)


@kernel
def clamp(value: Any, low: float = 0.0, high: float = 1.0) -> Any:
    return min(max(f32(value), f32(low)), f32(high))


@kernel
def scramble(number: Any) -> Any:
    """A lasting random value from -1 to 1 for a whole number."""
    bits = np.uint32(np.uint32(number) * np.uint32(0x9E3779B1))
    bits = np.uint32((bits ^ bits >> 15) * np.uint32(0x85EBCA77))
    return f32(np.int32(bits ^ bits >> 13)) * f32(2.0**-31)


@kernel
def _on_grid(x: float, y: float, rows: int, columns: int) -> bool:
    return REACH < x < columns - REACH - 8 and REACH < y < rows - REACH - 1


@kernel
def _coarse_cell(x: float, y: float) -> tuple[Any, Any, Any, Any]:
    """Row, column, and the shares of the way to the next ones. A coarse node is amid its fine nodes."""
    u, v = f32((x + 0.5) / COARSE - 0.5), f32((y + 0.5) / COARSE - 0.5)
    row, column = np.uint32(v), np.uint32(u)
    return row, column, v - f32(row), u - f32(column)


@kernel
def _count(position: NDArray[np.float64], weight: float, count: Grid) -> None:
    for index in range(len(position)):
        x, y = position[index, 0], position[index, 1]
        if _on_grid(x, y, count.shape[0] * COARSE, count.shape[1] * COARSE):
            row, column, down, across = _coarse_cell(x, y)
            upper, lower = f32(weight) * (f32(1) - down), f32(weight) * down
            count[row, column] += upper - upper * across
            count[row, column + 1] += upper * across
            count[row + 1, column] += lower - lower * across
            count[row + 1, column + 1] += lower * across


@kernel
def _measure(crowd: Grid, log: Grid, variance: float, moments: Grid) -> None:
    """The neighbours' density, mean offset (x, y) and covariance (xx, xy, yy) at each coarse node, in cells."""
    s = f32(variance)
    area = s * f32(COARSE * COARSE)
    for i in range(1, crowd.shape[0] - 1):
        for j in range(1, crowd.shape[1] - 1):
            if crowd[i, j] > 0:
                left, right, up, down, twice = (
                    log[i, j - 1],
                    log[i, j + 1],
                    log[i - 1, j],
                    log[i + 1, j],
                    log[i, j] * f32(2),
                )
                twist = (log[i + 1, j + 1] + log[i - 1, j - 1] - log[i + 1, j - 1] - log[i - 1, j + 1]) / f32(
                    4
                )
                moments[i, j, 0] = crowd[i, j]
                moments[i, j, 1] = s * (right - left) * f32(COARSE / 2)
                moments[i, j, 2] = s * (down - up) * f32(COARSE / 2)
                moments[i, j, 3] = area * clamp(f32(1) + s * (left + right - twice), 0.0, 1.5)
                moments[i, j, 4] = area * s * twist
                moments[i, j, 5] = area * clamp(f32(1) + s * (up + down - twice), 0.0, 1.5)


@kernel
def _sample(moments: Grid, cell: tuple[Any, Any, Any, Any], part: int) -> Any:
    i, j, down, across = cell
    upper = moments[i, j, part] + (moments[i, j + 1, part] - moments[i, j, part]) * across
    lower = moments[i + 1, j, part] + (moments[i + 1, j + 1, part] - moments[i + 1, j, part]) * across
    return upper + (lower - upper) * down


@kernel
def _splat(particles: Particles, moments: Grid, spacing: float, planes: Grid) -> None:
    position, smear, foam, ids = particles
    area = f32(spacing * spacing)
    least = max(f32(0.3) * area, f32(0.6))  # the variance of a lone drop; any less shimmers on the grid
    for index in range(len(position)):
        if not _on_grid(position[index, 0], position[index, 1], planes.shape[1], planes.shape[2]):
            continue
        cell = _coarse_cell(position[index, 0], position[index, 1])
        crowd = clamp(_sample(moments, cell, 0))
        # Drawing particles toward their neighbours irons out sheets and surfaces.
        pull = f32(0.75) * (f32(1) - crowd)
        x = f32(position[index, 0]) + clamp(pull * _sample(moments, cell, 1), -2.0, 2.0)
        y = f32(position[index, 1]) + clamp(pull * _sample(moments, cell, 2), -2.0, 2.0)
        # Deep inside, small ellipses fill the water just as well, and cost less.
        stretch = f32(0.15) + f32(0.65) * clamp((f32(0.95) - crowd) * f32(4))
        xx, yy = _sample(moments, cell, 3), _sample(moments, cell, 5)
        limit = math.sqrt(xx * yy)
        xy = min(max(_sample(moments, cell, 4), -limit), limit)
        dx, dy = f32(smear[index, 0]), f32(smear[index, 1])
        speed = math.sqrt(dx * dx + dy * dy) / f32(spacing)
        length = f32(1) / math.sqrt(f32(1) + f32(0.2) * speed * speed)
        dx, dy = dx * length, dy * length
        xx, xy, yy = least + stretch * xx + dx * dx, stretch * xy + dx * dy, least + stretch * yy + dy * dy

        weight = area * f32(3 / (math.pi * _RADIUS_SQUARED)) / math.sqrt(xx * yy - xy * xy)
        weight *= (f32(1) + f32(0.45) * speed * length * (f32(1) - crowd)) / (f32(0.55) + f32(0.45) * crowd)
        ripple = scramble(ids[index]) * clamp(speed * f32(1.6) - f32(0.12))
        _spread(planes, (x, y), (xx, xy, yy), (weight, weight * foam[index], weight * ripple))


@kernel
def _spread(
    planes: Grid, centre: tuple[Any, Any], covariance: tuple[Any, Any, Any], amounts: tuple[Any, Any, Any]
) -> None:
    """Adds amount (1 - q)^2 wherever q = d' C^-1 d / R^2 is below 1."""
    (x, y), (xx, xy, yy) = centre, covariance
    inverse = f32(1 / _RADIUS_SQUARED) / (xx * yy - xy * xy)
    a, b, c = yy * inverse, f32(-2) * xy * inverse, xx * inverse
    half_width = min(math.sqrt(f32(_RADIUS_SQUARED * 0.9) * xx), f32(REACH - 2))
    half_height = min(math.sqrt(f32(_RADIUS_SQUARED * 0.9) * yy), f32(REACH - 2))
    for row in range(np.uint32(y - half_height + f32(1)), np.uint32(y + half_height + f32(1))):
        dy = f32(row) - y
        for column in range(np.uint32(x - half_width + f32(1)), np.uint32(x + half_width + f32(1))):
            dx = f32(column) - x
            rest = max(f32(1) - c * dy * dy - (a * dx + b * dy) * dx, f32(0))
            rest *= rest
            planes[DENSITY, row, column] += rest * amounts[0]
            planes[FOAM, row, column] += rest * amounts[1]
            planes[RIPPLE, row, column] += rest * amounts[2]
