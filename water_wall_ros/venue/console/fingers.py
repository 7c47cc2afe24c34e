"""Reads what a browser says of its fingers, or of its mouse."""

import json
import math

from water_wall_ros.base.model.pointers import Grip, Pointer
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.touches import finger_at, place_on_wall

MAX_FINGERS = 3


def read_fingers(text: str, wall_size: Point2) -> list[Pointer]:
    """Takes all fingers that are down, as JSON `[[id, grip, x, y], ...]`, or raises `ValueError`.

    x and y are shares of the picture, from its top left.
    """
    try:
        fingers = [_finger(wall_size, *fields) for fields in json.loads(text)]
    except (TypeError, OverflowError, RecursionError):
        raise ValueError("send a list of [id, grip, x, y]") from None
    if len(fingers) > MAX_FINGERS or len({finger.id for finger in fingers}) < len(fingers):
        raise ValueError(f"send at most {MAX_FINGERS} fingers, each with an id of its own")
    return fingers


def _finger(wall_size: Point2, number: int, grip: int, x: float, y: float) -> Pointer:
    if not (isinstance(number, int) and 0 <= number < 2**32 and math.isfinite(x) and math.isfinite(y)):
        raise ValueError("an id must be a whole number below 2**32, and a place two finite numbers")
    return finger_at(int(number), Grip(grip), place_on_wall((x, y), wall_size))
