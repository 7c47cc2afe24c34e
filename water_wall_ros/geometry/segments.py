"""Segments and capsules in the plane. A segment whose ends are equal is a point, and its capsule a disc."""

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.vectors import Vec2, cross, dot, length, lerp, subtract

__all__ = ["capsules_overlap", "closest_point", "segment_distance"]


@compiled
def closest_fraction(point: Vec2, a: Vec2, b: Vec2) -> float:
    """How far along the segment ab, from 0 to 1, its nearest point to `point` lies."""
    along = subtract(b, a)
    squared = dot(along, along)
    if squared == 0.0:
        return 0.0
    return min(max(dot(subtract(point, a), along) / squared, 0.0), 1.0)


@compiled
def closest_point(point: Vec2, a: Vec2, b: Vec2) -> Vec2:
    """The point of the segment ab that is nearest to `point`."""
    return lerp(a, b, closest_fraction(point, a, b))


@compiled
def point_segment_distance(point: Vec2, a: Vec2, b: Vec2) -> float:
    return length(subtract(point, closest_point(point, a, b)))


@compiled
def _closest_fractions(a: Vec2, b: Vec2, c: Vec2, d: Vec2) -> tuple[float, float]:
    """How far along ab, and along cd, the two segments come nearest to each other.

    It starts from where their lines cross, clamped to ab, then projects on cd and back on ab. For parallel
    segments any start will do.
    """
    first, second = subtract(b, a), subtract(d, c)
    turn = cross(first, second)
    start = 0.0 if turn == 0.0 else min(max(cross(subtract(c, a), second) / turn, 0.0), 1.0)
    along_second = closest_fraction(lerp(a, b, start), c, d)
    return closest_fraction(lerp(c, d, along_second), a, b), along_second


@compiled
def segment_distance(a: Vec2, b: Vec2, c: Vec2, d: Vec2) -> float:
    """The least distance between the segments ab and cd. Where they cross it is 0, to within rounding."""
    along_first, along_second = _closest_fractions(a, b, c, d)
    return length(subtract(lerp(a, b, along_first), lerp(c, d, along_second)))


@compiled
def capsules_overlap(a: Vec2, b: Vec2, radius_ab: float, c: Vec2, d: Vec2, radius_cd: float) -> bool:
    """Whether the capsules around ab and cd touch or overlap."""
    return segment_distance(a, b, c, d) <= radius_ab + radius_cd
