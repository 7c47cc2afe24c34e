"""Rays against spheres, planes and boxes.

A ray is `origin + t * direction` for t >= 0. The direction need not be a unit vector: pass a step's
displacement, and a hit within the step has `0 <= t <= 1`. A miss gives the negative `MISS`.
"""

import math

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.vectors import Vec2, Vec3, dot3, subtract3

__all__ = ["MISS", "ray_box", "ray_plane", "ray_sphere", "swept_spheres"]

# Negative, not infinite, because a kernel compiled with fastmath may not compare with infinity.
MISS = -1.0

# A ray within this many radians of a plane is parallel to it. A hit would be lost in rounding.
PARALLEL_RADIANS = 1e-9


@compiled
def ray_sphere(origin: Vec3, direction: Vec3, centre: Vec3, radius: float) -> float:
    """The first t at which the ray is in the solid sphere: 0 when it starts inside, or `MISS`.

    With m = origin - centre, it is the smaller root of (d.d) t^2 + 2 (m.d) t + m.m - r^2 = 0.
    """
    offset = subtract3(origin, centre)
    outside = dot3(offset, offset) - radius * radius
    if outside <= 0.0:
        return 0.0
    approach = -dot3(offset, direction)
    discriminant = approach * approach - dot3(direction, direction) * outside
    if approach > 0.0 and discriminant >= 0.0:
        # This form of the root subtracts no nearly equal numbers, and never divides by d.d.
        return outside / (approach + math.sqrt(discriminant))
    return MISS


@compiled
def swept_spheres(a_from: Vec3, a_to: Vec3, b_from: Vec3, b_to: Vec3, reach: float) -> float:
    """The first share of a step, 0 to 1, at which two moving centres are within `reach`, or `MISS`.

    Both move steadily, so in b's frame a's path is a ray.
    """
    start = subtract3(a_from, b_from)
    t = ray_sphere(start, subtract3(subtract3(a_to, b_to), start), (0.0, 0.0, 0.0), reach)
    return t if t <= 1.0 else MISS


@compiled
def ray_plane(origin: Vec3, direction: Vec3, point: Vec3, normal: Vec3) -> float:
    """The t at which the ray meets the plane through `point`, from either side, or `MISS`.

    t = (point - origin).n / d.n. A ray that starts on the plane gives 0, even if it runs along it.
    """
    height = dot3(subtract3(point, origin), normal)
    if height == 0.0:
        return 0.0
    rate = dot3(direction, normal)
    if abs(rate) <= PARALLEL_RADIANS * math.sqrt(dot3(direction, direction) * dot3(normal, normal)):
        return MISS
    t = height / rate
    return t if t >= 0.0 else MISS


@compiled
def ray_box(origin: Vec2, direction: Vec2, low: Vec2, high: Vec2) -> tuple[float, float, float]:
    """Where a ray enters an axis-aligned box, by slabs: (t, normal x, normal y), with t = `MISS` for a miss.

    The normal points out of the face that was hit. A ray that starts inside gives t = 0 and the normal of
    the nearest face, which is the shortest way out. For a turned box, give the ray in the box's frame.
    """
    left, right = origin[0] - low[0], high[0] - origin[0]
    below, above = origin[1] - low[1], high[1] - origin[1]
    if left >= 0.0 and right >= 0.0 and below >= 0.0 and above >= 0.0:
        if min(left, right) < min(below, above):
            return 0.0, -1.0 if left < right else 1.0, 0.0
        return 0.0, 0.0, -1.0 if below < above else 1.0
    enter_x, leave_x = _slab(-left, right, direction[0])
    enter_y, leave_y = _slab(-below, above, direction[1])
    enter = max(enter_x, enter_y)
    if not 0.0 <= enter <= min(leave_x, leave_y):
        return MISS, 0.0, 0.0
    if enter_x > enter_y:
        return enter, -1.0 if direction[0] > 0.0 else 1.0, 0.0
    return enter, 0.0, -1.0 if direction[1] > 0.0 else 1.0


@compiled
def _slab(to_low: float, to_high: float, rate: float) -> tuple[float, float]:
    """The span of t spent between two parallel faces. A ray parallel to them is there always or never."""
    if rate == 0.0:
        return (-math.inf, math.inf) if to_low <= 0.0 <= to_high else (math.inf, -math.inf)
    first, second = to_low / rate, to_high / rate
    return min(first, second), max(first, second)
