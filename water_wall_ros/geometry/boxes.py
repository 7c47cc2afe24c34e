"""Axis-aligned and oriented boxes in the plane."""

import math

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.vectors import Vec2, dot, subtract

__all__ = ["aabb_overlap", "capsule_bounds", "oriented_boxes"]


@compiled
def aabb_overlap(low_a: Vec2, high_a: Vec2, low_b: Vec2, high_b: Vec2) -> bool:
    """Whether two axis-aligned boxes, each given by its lowest and highest corner, touch or overlap."""
    return low_a[0] <= high_b[0] and low_b[0] <= high_a[0] and low_a[1] <= high_b[1] and low_b[1] <= high_a[1]


@compiled
def capsule_bounds(a: Vec2, b: Vec2, radius: float) -> tuple[Vec2, Vec2]:
    """The lowest and highest corner of the axis-aligned box around a capsule."""
    low = min(a[0], b[0]) - radius, min(a[1], b[1]) - radius
    high = max(a[0], b[0]) + radius, max(a[1], b[1]) + radius
    return low, high


@compiled
def oriented_boxes(
    centre_a: Vec2, half_a: Vec2, angle_a: float, centre_b: Vec2, half_b: Vec2, angle_b: float
) -> tuple[float, float, float]:
    """Tests two turned boxes on their four separating axes: (depth, normal x, normal y).

    `half_a` and `half_b` are half the width and height. The boxes overlap when depth > 0, and moving b by
    depth along the unit normal is then the shortest way to part them. Otherwise they are at least -depth
    apart along it.
    """
    across_a = math.cos(angle_a), math.sin(angle_a)
    across_b = math.cos(angle_b), math.sin(angle_b)
    apart = subtract(centre_b, centre_a)
    least, normal = math.inf, across_a
    for axis in (across_a, (-across_a[1], across_a[0]), across_b, (-across_b[1], across_b[0])):
        distance = dot(apart, axis)
        depth = _half_shadow(half_a, across_a, axis) + _half_shadow(half_b, across_b, axis) - abs(distance)
        if depth < least:
            least, normal = depth, axis if distance >= 0.0 else (-axis[0], -axis[1])
    return least, normal[0], normal[1]


@compiled
def _half_shadow(half: Vec2, across: Vec2, axis: Vec2) -> float:
    """Half the length of a box's projection on `axis`. `across` is the unit vector along its width."""
    return half[0] * abs(dot(across, axis)) + half[1] * abs(dot((-across[1], across[0]), axis))
