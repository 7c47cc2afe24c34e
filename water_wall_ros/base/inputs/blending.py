"""Pointers and shapes part of the way between two reports."""

import math
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from water_wall_ros.base.model.pointers import Pointer
from water_wall_ros.base.model.shapes import Box, Circle, Line, Polygon, Shape, convex_polygon

P = TypeVar("P", bound=tuple[float, ...])


def pointer_between(a: Pointer, b: Pointer, share: float) -> Pointer:
    """Only the place is blended: the grip is the new one at once."""
    joints = b.joints
    if a.joints is not None and b.joints is not None:
        joints = a.joints + np.float32(share) * (b.joints - a.joints)
    return replace(b, tip=_lerp(a.tip, b.tip, share), palm=_lerp(a.palm, b.palm, share), joints=joints)


def same_kind(a: Shape, b: Shape) -> bool:
    """Whether `a` can move into `b`, rather than be replaced by it."""
    return type(a) is type(b) and len(a.points) == len(b.points)


def shape_between(a: Shape, b: Shape, share: float) -> Shape:
    if isinstance(a, Circle) and isinstance(b, Circle):
        return Circle(_lerp(a.centre, b.centre, share), b.radius)
    if isinstance(a, Box) and isinstance(b, Box):
        turn = math.remainder(b.angle - a.angle, math.tau)
        return Box(_lerp(a.centre, b.centre, share), _lerp(a.size, b.size, share), a.angle + share * turn)
    if isinstance(a, Line | Polygon) and isinstance(b, Line | Polygon) and same_kind(a, b):
        points = tuple(_lerp(start, end, share) for start, end in zip(a.points, b.points, strict=True))
        try:
            return Line(points, b.radius) if isinstance(b, Line) else convex_polygon(points)
        except ValueError:  # a polygon that turns far in one report passes through shapes that are not convex
            return b
    return b


def _lerp(a: P, b: P, share: float) -> P:
    return cast(P, tuple(start + share * (end - start) for start, end in zip(a, b, strict=True)))
