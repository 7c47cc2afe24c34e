"""Ink, obstacles and the wall's edges as one table of rounded convex shapes, for packets to bounce off."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.shapes import Box, Circle, Line, Mover, Obstacle, Point2, Shape, parts_of
from water_wall_ros.base.model.state import STEP_S

# A moving obstacle faster than this has jumped, and must not fire packets across the wall.
MAX_MOVER_SPEED = 8.0

# How far the slabs that stand for solid edges reach beyond the wall, in metres.
EDGE_THICKNESS = 2.0


class Solids(NamedTuple):
    """Solid k is the convex hull of `corners[starts[k] : starts[k + 1]]`, grown by `radius[k]`."""

    corners: NDArray[np.float64]  # (all corners, 2), anticlockwise, solid after solid
    starts: NDArray[np.int64]  # (n + 1,); a capsule has two corners
    radius: NDArray[np.float64]
    velocity: NDArray[np.float64]  # (n, 2)
    is_box: NDArray[np.bool_]


def ink_solids(ink: NDArray[np.float32]) -> Solids:
    """`ink` has one row (ax, ay, bx, by, radius) for each capsule."""
    count = len(ink)
    corners, radius = ink[:, :4].astype(np.float64).reshape(-1, 2), ink[:, 4].astype(np.float64)
    starts = np.arange(0, 2 * count + 1, 2)
    return Solids(corners, starts, radius, np.zeros((count, 2)), np.zeros(count, np.bool_))


def shape_solids(obstacles: Iterable[Obstacle]) -> Solids:
    shapes = (shape for obstacle in obstacles for shape in parts_of(obstacle))
    parts = [(*part, isinstance(shape, Box)) for shape in shapes for part in _convex_parts(shape)]
    return Solids(
        np.array([corner for corners, _, _ in parts for corner in corners], np.float64).reshape(-1, 2),
        np.cumsum([0, *(len(corners) for corners, _, _ in parts)], dtype=np.int64),
        np.array([radius for _, radius, _ in parts], np.float64),
        np.zeros((len(parts), 2)),
        np.array([is_box for _, _, is_box in parts], np.bool_),
    )


def mover_solids(movers: Sequence[Mover]) -> Solids:
    """The movers where the step leaves them, each part with the mean velocity of its corners."""
    before = shape_solids(mover.before for mover in movers)
    after = shape_solids(mover.after for mover in movers)
    moved = np.add.reduceat(after.corners - before.corners, after.starts[:-1])
    velocity = moved / (np.diff(after.starts)[:, None] * STEP_S)
    velocity[np.hypot(*velocity.T) > MAX_MOVER_SPEED] = 0.0
    return after._replace(velocity=velocity)


def edge_boxes(size: Point2, solid_edges: Collection[str]) -> list[Box]:
    """Slabs just outside the solid edges. The top is always open, because showers come through it."""
    (width, height), thickness = size, EDGE_THICKNESS
    slabs = {
        "left": Box((-thickness / 2, height / 2), (thickness, height + 2 * thickness)),
        "right": Box((width + thickness / 2, height / 2), (thickness, height + 2 * thickness)),
        "bottom": Box((width / 2, -thickness / 2), (width + 2 * thickness, thickness)),
    }
    return [slab for edge, slab in slabs.items() if edge in solid_edges]


def joined(first: Solids, second: Solids) -> Solids:
    if not len(first.radius):
        return second
    second = second._replace(starts=second.starts[1:] + first.starts[-1])
    return Solids(*(np.concatenate(columns) for columns in zip(first, second, strict=True)))


def _convex_parts(shape: Shape) -> list[tuple[Sequence[Point2], float]]:
    if isinstance(shape, Circle):
        return [((shape.centre, shape.centre), shape.radius)]
    if isinstance(shape, Line):
        return [(ends, shape.radius) for ends in pairwise(shape.points)]
    return [(shape.points, 0.0)]
