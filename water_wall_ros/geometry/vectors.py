"""Vectors as plain tuples, which cost nothing inside a compiled kernel."""

import math

from water_wall_ros.base.kernels.compiling import compiled

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]


@compiled
def add(a: Vec2, b: Vec2) -> Vec2:
    return a[0] + b[0], a[1] + b[1]


@compiled
def subtract(a: Vec2, b: Vec2) -> Vec2:
    return a[0] - b[0], a[1] - b[1]


@compiled
def scale(a: Vec2, factor: float) -> Vec2:
    return a[0] * factor, a[1] * factor


@compiled
def dot(a: Vec2, b: Vec2) -> float:
    return a[0] * b[0] + a[1] * b[1]


@compiled
def cross(a: Vec2, b: Vec2) -> float:
    """Positive when `b` lies anticlockwise of `a`."""
    return a[0] * b[1] - a[1] * b[0]


@compiled
def length(a: Vec2) -> float:
    return math.sqrt(dot(a, a))


@compiled
def lerp(a: Vec2, b: Vec2, fraction: float) -> Vec2:
    """The point `fraction` of the way from `a` to `b`."""
    return add(a, scale(subtract(b, a), fraction))


@compiled
def rotate(a: Vec2, angle: float) -> Vec2:
    """Turns `a` anticlockwise by `angle` radians."""
    cos, sin = math.cos(angle), math.sin(angle)
    return a[0] * cos - a[1] * sin, a[0] * sin + a[1] * cos


@compiled
def subtract3(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def dot3(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
