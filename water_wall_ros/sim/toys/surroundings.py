"""What toys bump into, as shapes in pymunk's space: edges, obstacles, ink, hands and other exhibits."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pymunk
from numpy.typing import NDArray

from water_wall_ros.base.model.shapes import Circle, Line, Mover, Point2, Shape, parts_of
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.fluid.constants import JUMP_M_S

_FRICTION = 0.6
# Of a solid edge, in metres. It is thick, so that nothing is squeezed through it.
_EDGE_RADIUS = 1.0


def shapes_of(shape: Shape, body: pymunk.Body) -> list[pymunk.Shape]:
    shapes: list[pymunk.Shape]
    if isinstance(shape, Circle):
        shapes = [pymunk.Circle(body, shape.radius, shape.centre)]
    elif isinstance(shape, Line):
        shapes = [_capsule(body, a, b, shape.radius) for a, b in pairwise(shape.points)]
    else:
        shapes = [pymunk.Poly(body, shape.points)]
    for made in shapes:
        made.friction = _FRICTION
    return shapes


def _capsule(body: pymunk.Body, a: Point2, b: Point2, radius: float) -> pymunk.Shape:
    """A segment with no length has no normal, and would spoil every contact with it."""
    return pymunk.Circle(body, radius, a) if a == b else pymunk.Segment(body, a, b, radius)


class Surroundings:
    def __init__(self, space: pymunk.Space, scene: Scene) -> None:
        self._space = space
        self._ink: dict[bytes, pymunk.Shape] = {}
        self._moving: list[pymunk.Body | pymunk.Shape] = []
        fixed = (*_edges(scene), *(part for obstacle in scene.obstacles for part in parts_of(obstacle)))
        space.add(*(shape for part in fixed for shape in shapes_of(part, space.static_body)))

    def set_ink(self, capsules: NDArray[np.float32]) -> None:
        """Only the segments that have come or gone cost anything."""
        rows = dict.fromkeys(np.ascontiguousarray(capsules, np.float32).view("V20").ravel().tolist())
        for shape in [self._ink.pop(row) for row in list(self._ink) if row not in rows]:
            self._space.remove(shape)
            shape.body = None  # which would else keep it for ever
        for row in (row for row in rows if row not in self._ink):
            ax, ay, bx, by, radius = np.frombuffer(row, np.float32).tolist()
            (self._ink[row],) = shapes_of(Line(((ax, ay), (bx, by)), radius), self._space.static_body)
            self._space.add(self._ink[row])

    def set_movers(self, movers: Sequence[Mover], toys: Sequence[tuple[float, float, float]]) -> None:
        """`toys` are discs, as x, y and radius. Movers that are near none of them are left out."""
        if self._moving:
            self._space.remove(*self._moving)
            self._moving = []
        for mover in movers:
            before, after = (np.array(shape.points) for shape in (mover.before, mover.after))
            radius = mover.after.radius if isinstance(mover.after, Circle | Line) else 0.0
            (left, bottom), (right, top) = (
                (after.min(axis=0) - radius).tolist(),
                (after.max(axis=0) + radius).tolist(),
            )
            if any(left - r < x < right + r and bottom - r < y < top + r for x, y, r in toys):
                velocity = (after.mean(axis=0) - before.mean(axis=0)) / STEP_S
                vx, vy = velocity.tolist() if np.hypot(*velocity) < JUMP_M_S else (0.0, 0.0)
                body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
                body.position, body.velocity = (-vx * STEP_S, -vy * STEP_S), (vx, vy)
                self._moving += [body, *shapes_of(mover.after, body)]
        if self._moving:
            self._space.add(*self._moving)


def _edges(scene: Scene) -> Iterator[Line]:
    left = bottom = -_EDGE_RADIUS
    right, top = (side + _EDGE_RADIUS for side in scene.size)
    ends = {
        "left": ((left, bottom), (left, top)),
        "right": ((right, bottom), (right, top)),
        "bottom": ((left, bottom), (right, bottom)),
        "top": ((left, top), (right, top)),
    }
    return (Line(ends[edge], _EDGE_RADIUS) for edge in scene.solid_edges)
