"""Shapes to and from `Obstacle` messages."""

import math

from water_wall_ros import msg
from water_wall_ros.base.model.limits import (
    MAX_OBSTACLE_POINTS,
    MAX_OBSTACLES,
    check_coordinates,
    check_source_name,
)
from water_wall_ros.base.model.shapes import Box, Circle, Line, Point2, Polygon, Shape, convex_polygon
from water_wall_ros.nodes.convert.common import check_count, to_message

# A capsule whose radius is left at 0 is as thick as a line of ink.
DEFAULT_CAPSULE_RADIUS_M = 0.012
# Four corners are a box when they are this near to a rectangle's.
_BOX_TOLERANCE_M = 1e-3


def shape_to_message(shape: Shape, identifier: int) -> msg.Obstacle:
    kinds = {Circle: "CIRCLE", Line: "CAPSULE", Box: "BOX", Polygon: "POLYGON"}
    kind = getattr(msg.Obstacle, kinds[type(shape)])
    return to_message(msg.Obstacle, shape, id=identifier, shape=kind, radius=getattr(shape, "radius", 0.0))


def shape_from_message(message: msg.Obstacle) -> Shape:
    """Raises `ValueError`, with the cause, when the points do not make the shape."""
    points = tuple((point.x, point.y) for point in message.points)
    check_coordinates([message.radius, *(value for point in points for value in point)])
    if message.shape == msg.Obstacle.CIRCLE:
        if len(points) != 1 or message.radius <= 0:
            raise ValueError("a circle needs one point and a radius above 0")
        return Circle(points[0], message.radius)
    if message.shape == msg.Obstacle.CAPSULE:
        if len(points) < 2 or message.radius < 0:
            raise ValueError("a capsule needs two points or more, and a radius that is not negative")
        return Line(points, message.radius or DEFAULT_CAPSULE_RADIUS_M)
    if message.shape == msg.Obstacle.BOX:
        return _box(points)
    if message.shape == msg.Obstacle.POLYGON:
        return _polygon(points, "the polygon")
    raise ValueError(f"shape {message.shape} is not CIRCLE (0), CAPSULE (1), BOX (2) or POLYGON (3)")


def obstacles_from_message(message: msg.ObstacleArray) -> dict[int, Shape]:
    """Shapes by id. Raises `ValueError` for a message past the limits. The frame is not looked at."""
    check_source_name(message.source)
    check_count("obstacles", len(message.obstacles), MAX_OBSTACLES)
    for obstacle in message.obstacles:
        check_count("points in an obstacle", len(obstacle.points), MAX_OBSTACLE_POINTS)
    identifiers = [obstacle.id for obstacle in message.obstacles]
    if len(set(identifiers)) < len(identifiers):
        identifiers = list(range(len(identifiers)))  # ids left at their default: the order names them
    return dict(zip(identifiers, map(shape_from_message, message.obstacles), strict=True))


def _polygon(points: tuple[Point2, ...], name: str) -> Polygon:
    try:
        return convex_polygon(points)
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None


def _box(points: tuple[Point2, ...]) -> Shape:
    if len(points) == 2:
        (left, right), (bottom, top) = (sorted(values) for values in zip(*points, strict=True))
        points = ((left, bottom), (right, bottom), (right, top), (left, top))
    if len(points) != 4:
        raise ValueError("a box needs four corners in order, or two opposite ones")
    polygon = _polygon(points, "the box")
    a, b, c, *_ = polygon.points
    centre = ((a[0] + c[0]) / 2, (a[1] + c[1]) / 2)
    box = Box(centre, (math.dist(a, b), math.dist(b, c)), math.atan2(b[1] - a[1], b[0] - a[0]))
    square = len(polygon.points) == 4 and max(map(math.dist, box.points, polygon.points)) < _BOX_TOLERANCE_M
    return box if square else polygon
