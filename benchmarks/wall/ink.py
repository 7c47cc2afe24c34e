"""How long after a cursor has passed a place the ink gets there."""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from benchmarks.harness import Wall
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.geometry.segments import closest_fraction, point_segment_distance
from water_wall_ros.nodes.shell.base import qos_profile

# The end of a line is matched to the cursor's path of this last while, and must lie this near to it.
RECENT_S = 0.5
ON_PATH_M = 0.005

Arrivals = list[tuple[float, Any]]


def ink_delays(wall: Wall, seconds: float) -> list[float]:
    """One for each time that a line grew. Listening costs CPU, so nothing else is measured meanwhile."""
    pointers, inks = _arrivals(wall, topics.POINTERS), _arrivals(wall, topics.INK)
    time.sleep(seconds)
    paths: dict[int, list[tuple[float, Point2]]] = {}
    for at, message in list(pointers):
        for pointer in message.pointers:
            paths.setdefault(pointer.id, []).append((at, (pointer.tip.x, pointer.tip.y)))
    delays = []
    for (_, before), (at, after) in pairwise(list(inks)):
        for end in _ends(after) - _ends(before):
            passed = _when_passed(
                end, [[item for item in path if at - RECENT_S < item[0] <= at] for path in paths.values()]
            )
            delays += [] if passed is None else [at - passed]
    return delays


def _arrivals(wall: Wall, topic: topics.Topic) -> Arrivals:
    received: Arrivals = []
    wall.probe.create_subscription(
        topic.type,
        topic.name,
        lambda message: received.append((time.monotonic(), message)),
        qos_profile(topic, True),
    )
    return received


def _ends(ink: Any) -> set[Point2]:
    return {(stroke.x[-1], stroke.y[-1]) for stroke in ink.strokes}


def _when_passed(place: Point2, paths: Sequence[Sequence[tuple[float, Point2]]]) -> float | None:
    passes = [
        (point_segment_distance(place, a, b), early + closest_fraction(place, a, b) * (late - early))
        for path in paths
        for (early, a), (late, b) in pairwise(path)
    ]
    return min(passes)[1] if passes and min(passes)[0] < ON_PATH_M else None
