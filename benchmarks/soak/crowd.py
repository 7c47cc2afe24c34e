"""Random visitors and a random robot."""

import math
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.shapes import Box, Circle, Line, Polygon, Shape

_MOST_VISITORS = 4
_FAN = np.array([(0.03 * (joint % 4) * math.cos(joint // 4), 0.03 * (joint % 4)) for joint in range(21)])


@dataclass
class _Visitor:
    number: int
    place: np.ndarray
    velocity: np.ndarray
    grip: Grip = Grip.OPEN


class Crowd:
    """People come, wander, draw, erase, leap and go, each under a new id, and now and then a new source."""

    def __init__(self, wall_size: tuple[float, float], rng: np.random.Generator) -> None:
        self._size, self._rng = np.array(wall_size), rng
        self._visitors: list[_Visitor] = []
        self._numbers = count(1)
        self._source = "crowd"
        self._seconds = 0.0

    def pointers(self, seconds: float) -> PointerFrame:
        rng = self._rng
        self._seconds += seconds
        self._visitors = [visitor for visitor in self._visitors if rng.random() > seconds / 15]
        if len(self._visitors) < _MOST_VISITORS and rng.random() < seconds / 8:
            if not self._visitors:
                self._source = f"crowd {next(self._numbers)}"
            self._visitors.append(_Visitor(next(self._numbers), rng.random(2) * self._size, np.zeros(2)))
        pointers = tuple(self._move(visitor, seconds) for visitor in self._visitors)
        return PointerFrame(self._source, pointers, self._seconds)

    def obstacles(self) -> dict[int, Shape]:
        """For 10 s of every 40, one shape that swings through the water."""
        lap, phase = divmod(self._seconds, 40)
        if phase > 10:
            return {}
        x, y = (self._size * (0.5 + 0.45 * np.sin((2 * phase, 1.3 * phase)))).tolist()
        shapes: tuple[Shape, ...] = (
            Circle((x, y), 0.12),
            Box((x, y), (0.4, 0.1), phase),
            Line(((x, y), (x + 0.3, y + 0.2)), 0.03),
            Polygon(((x, y), (x + 0.3, y), (x, y + 0.2))),
        )
        return {1: shapes[int(lap) % len(shapes)]}

    def _move(self, visitor: _Visitor, seconds: float) -> Pointer:
        rng = self._rng
        visitor.velocity += rng.normal(0, 1.5 * math.sqrt(seconds), 2) - 2 * seconds * visitor.velocity
        visitor.place = np.clip(visitor.place + seconds * visitor.velocity, 0, self._size)
        if rng.random() < seconds / 30:
            visitor.place = rng.random(2) * self._size
        if rng.random() < seconds / 1.5:
            visitor.grip = Grip(rng.choice(3, p=(0.45, 0.4, 0.15)))
        place = (float(visitor.place[0]), float(visitor.place[1]), 0.0)
        pointer = Pointer(visitor.number, visitor.grip, place, place)
        return (
            replace(pointer, joints=(visitor.place + _FAN).astype(np.float32))
            if visitor.number % 2
            else pointer
        )
