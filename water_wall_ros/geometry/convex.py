"""The distance between convex shapes in the plane, by GJK (Gilbert, Johnson and Keerthi)."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.segments import closest_fraction
from water_wall_ros.geometry.triangles import point_in_triangle
from water_wall_ros.geometry.vectors import Vec2, dot, length, lerp, scale, subtract

__all__ = ["gjk"]

# An (n, 2) array or a tuple of points, in any order. The shape is their convex hull; n may be 1 or 2.
Corners = NDArray[Any] | Sequence[Vec2]

# The search ends when a new corner would shorten the squared distance by less than this share of it.
CONVERGED = 1e-12

_ORIGIN = (0.0, 0.0)


@compiled
def gjk(a: Corners, b: Corners) -> tuple[float, float, float]:
    """The gap between two convex shapes: (distance, normal x, normal y), all 0 when they touch or overlap.

    The unit normal points from a's nearest point to b's. The gap is the point of the set b - a that is
    nearest to the origin, and the search keeps the edge of that set which has come nearest so far.
    """
    first = second = nearest = _farthest_difference(a, b, (1.0, 0.0))
    for _ in range(2 * (len(a) + len(b))):
        squared = dot(nearest, nearest)
        if squared == 0.0:
            return 0.0, 0.0, 0.0
        corner = _farthest_difference(a, b, scale(nearest, -1.0))
        if squared - dot(corner, nearest) <= CONVERGED * squared:
            break
        if point_in_triangle(_ORIGIN, first, second, corner):
            return 0.0, 0.0, 0.0
        by_first = lerp(first, corner, closest_fraction(_ORIGIN, first, corner))
        by_second = lerp(second, corner, closest_fraction(_ORIGIN, second, corner))
        if dot(by_first, by_first) < dot(by_second, by_second):
            second, nearest = corner, by_first
        else:
            first, nearest = corner, by_second
    distance = length(nearest)
    if distance == 0.0:
        return 0.0, 0.0, 0.0
    return distance, nearest[0] / distance, nearest[1] / distance


@compiled
def support(corners: Corners, direction: Vec2) -> Vec2:
    """The corner that lies farthest along `direction`."""
    best = corners[0][0] + 0.0, corners[0][1] + 0.0
    for index in range(1, len(corners)):
        corner = corners[index][0] + 0.0, corners[index][1] + 0.0  # adding 0.0 widens float32
        if dot(corner, direction) > dot(best, direction):
            best = corner
    return best


@compiled
def _farthest_difference(a: Corners, b: Corners, direction: Vec2) -> Vec2:
    return subtract(support(b, direction), support(a, scale(direction, -1.0)))
