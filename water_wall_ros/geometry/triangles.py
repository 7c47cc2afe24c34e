"""Barycentric coordinates in the plane."""

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.segments import closest_fraction, point_segment_distance
from water_wall_ros.geometry.vectors import Vec2, Vec3, cross, dot, subtract

__all__ = ["barycentric", "point_in_triangle"]

# A triangle lower than this share of its longest edge is a segment. Its weights would be rounding noise.
FLAT = 1e-12

# A weight may be this far below 0 for a point on an edge, so that no point falls between two triangles.
ON_EDGE = 1e-12


@compiled
def barycentric(point: Vec2, a: Vec2, b: Vec2, c: Vec2) -> Vec3:
    """The weights (u, v, w), with sum 1, for which point = u a + v b + w c. One is negative outside.

    The corners may run either way round. A triangle with no area gives the weights of its nearest point.
    """
    if not _is_flat(a, b, c):
        ab, ac, offset = subtract(b, a), subtract(c, a), subtract(point, a)
        area = cross(ab, ac)
        v, w = cross(offset, ac) / area, cross(ab, offset) / area
        return 1.0 - v - w, v, w
    to_ab, to_ac = point_segment_distance(point, a, b), point_segment_distance(point, a, c)
    # With all three corners on one line, the two edges from any corner cover the triangle.
    if to_ab <= to_ac:
        v = closest_fraction(point, a, b)
        return 1.0 - v, v, 0.0
    w = closest_fraction(point, a, c)
    return 1.0 - w, 0.0, w


@compiled
def point_in_triangle(point: Vec2, a: Vec2, b: Vec2, c: Vec2) -> bool:
    """Whether `point` is inside the triangle or on its edge. One with no area holds only its own points."""
    if _is_flat(a, b, c):
        distance = min(point_segment_distance(point, a, b), point_segment_distance(point, a, c))
        return distance * distance <= FLAT * FLAT * _longest_squared(a, b, c)
    u, v, w = barycentric(point, a, b, c)
    return u >= -ON_EDGE and v >= -ON_EDGE and w >= -ON_EDGE


@compiled
def _is_flat(a: Vec2, b: Vec2, c: Vec2) -> bool:
    """Whether the triangle has no area to speak of."""
    return abs(cross(subtract(b, a), subtract(c, a))) <= FLAT * _longest_squared(a, b, c)


@compiled
def _longest_squared(a: Vec2, b: Vec2, c: Vec2) -> float:
    ab, bc, ca = subtract(b, a), subtract(c, b), subtract(a, c)
    return max(dot(ab, ab), dot(bc, bc), dot(ca, ca))
