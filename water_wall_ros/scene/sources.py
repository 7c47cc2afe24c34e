"""The `emitters` of a scene file: spans of the top edge, and fountains."""

import math

from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.scene.entry import Entry
from water_wall_ros.scene.scene import LENGTH_RANGE, MAX_FOUNTAINS, SPEED_RANGE, Emitter, Fountain


def read_emitters(entries: list[Entry], size: Point2) -> tuple[tuple[Emitter, ...], tuple[Fountain, ...]]:
    emitters: list[Emitter] = []
    fountains: list[Fountain] = []
    for entry in entries:
        if isinstance(entry.value, dict) and entry.value.keys() & {"at", "width", "angle_deg"}:
            if len(fountains) == MAX_FOUNTAINS:
                raise entry.error(Phrase("is over the limit of {limit} fountains", limit=MAX_FOUNTAINS))
            fountains.append(_fountain(entry, size))
        else:
            emitter = _emitter(entry, size[0])
            if any(emitter.start < other.end and other.start < emitter.end for other in emitters):
                raise entry.error(Phrase("overlaps an earlier emitter; give each its own span"))
            emitters.append(emitter)
    return tuple(emitters), tuple(fountains)


def dye_among(keys: dict[str, Entry]) -> str:
    if "dye" not in keys:
        return ""
    keys["dye"].needs_version(2)
    return keys["dye"].colour()


def _speed_among(keys: dict[str, Entry]) -> float:
    return keys["speed"].number(SPEED_RANGE) if "speed" in keys else Emitter.speed


def _emitter(entry: Entry, width: float) -> Emitter:
    keys = entry.keys(("from", "to"), optional=("speed", "dye"))
    start, end = keys["from"].number((0.0, width)), keys["to"].number((0.0, width))
    if start >= end:
        raise entry.error(Phrase("must have 'from' left of 'to'"))
    return Emitter(start, end, _speed_among(keys), dye_among(keys))


def _fountain(entry: Entry, size: Point2) -> Fountain:
    entry.needs_version(2)
    keys = entry.keys(("at", "width"), optional=("angle_deg", "speed", "dye"))
    keys["at"].check_on_wall(at := keys["at"].pair(), size)
    width = keys["width"].number((LENGTH_RANGE[0], max(size)))
    angle = math.radians(keys["angle_deg"].number()) if "angle_deg" in keys else Fountain.angle
    return Fountain(at, width, angle, _speed_among(keys), dye_among(keys))
