"""What all conversions share. Numbers are cast: a numpy scalar in a field can abort official builds."""

import math
import struct
from array import array
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from numpy.typing import ArrayLike, NDArray
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.limits import check_coordinates
from water_wall_ros.base.model.pointers import Point3
from water_wall_ros.base.model.shapes import Point2


def stamp_seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def status_fields(status: Any) -> tuple[str, int, str, dict[str, str]]:
    """A `DiagnosticStatus`'s name, level, message and values."""
    return status.name, ord(status.level), status.message, {item.key: item.value for item in status.values}


def to_point(point: Sequence[float]) -> Point:
    """From two or three coordinates."""
    return Point(x=float(point[0]), y=float(point[1]), z=float(point[2]) if len(point) > 2 else 0.0)


def to_vector(vector: Sequence[float]) -> Vector3:
    return Vector3(x=float(vector[0]), y=float(vector[1]), z=float(vector[2]))


def from_point(point: Point | Vector3) -> Point3:
    return (point.x, point.y, point.z)


def checked_place(point: Point) -> Point2:
    """Its x and y. Raises `ValueError` unless they are near the wall."""
    check_coordinates(place := (point.x, point.y))
    return place


def to_floats(values: ArrayLike) -> "array[float]":
    """For a `float32[]` field, which takes an `array` whole but checks any other sequence item by item."""
    return array("f", np.asarray(values, np.float32).tobytes())


_CASTS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("uint8", "uint32", "uint64"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": bool,
    "string": str,
    "std_msgs/Header": lambda header: header,
    "geometry_msgs/Point": to_point,
    "geometry_msgs/Vector3": to_vector,
    "sequence<float>": to_floats,
    "sequence<uint8>": lambda data: array("B", data),
}


def to_message(kind: Any, source: object = None, /, **given: Any) -> Any:
    """A message of that kind. Each field that is not `given` is the attribute of `source` with its name.

    Every value is cast to its field's type, so a field that holds messages takes plain objects too. It takes
    a fifth longer than writing the fields out, so packets, pointers and ink do without it.
    """
    if type(source) is kind:
        return source
    for name, cast in _casts_of(kind):
        given[name] = cast(given[name] if name in given else getattr(source, name))
    return kind(**given)


@cache
def _casts_of(kind: Any) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(name, _cast_to(field)) for name, field in kind.get_fields_and_field_types().items()]


def _cast_to(field: str) -> Callable[[Any], Any]:
    if field in _CASTS:
        return _CASTS[field]
    if field.startswith("float["):
        return lambda values: np.asarray(values, np.float32).ravel()
    if field.startswith("sequence<"):
        cast = _cast_to(field.removeprefix("sequence<").removesuffix(">"))
        return lambda items: list(map(cast, items))
    return partial(to_message, getattr(msg, field.removeprefix("water_wall_ros/")))


def check_count(things: str, count: int, limit: int) -> None:
    if count > limit:
        raise ValueError(f"{count:,} {things} are more than the limit of {limit:,}")


# Large messages are written in ROS's wire format here, since rclpy would copy their bytes one by one. A
# released message never changes, and the tests hold each of these to rclpy's own reading. After the first
# four bytes, which say that it is little-endian, every number is aligned to its size.


def wire_text(value: str) -> bytes:
    """With the padding that a 32-bit number after it needs."""
    data = value.encode()
    return struct.pack(f"<I{len(data) // 4 * 4 + 4}s", len(data) + 1, data)


def wire_start(header: Header) -> bytes:
    """A message up to the end of its header."""
    stamp = struct.pack("<iI", header.stamp.sec, header.stamp.nanosec)
    return b"\0\1\0\0" + stamp + wire_text(header.frame_id)


def serialize_image(rgb: NDArray[np.uint8], header: Header) -> bytes:
    """What a publisher would send. rclpy would copy the pixels one by one: 10 ms at 720p."""
    height, width = rgb.shape[:2]
    encoding = "rgb8" if rgb.ndim == 3 else "mono8"
    # The first byte of the encoding's padding is `is_bigendian`.
    head = struct.pack(
        "<II12sII", height, width, wire_text(encoding), width * math.prod(rgb.shape[2:]), rgb.nbytes
    )
    return b"".join((wire_start(header), head, rgb.ravel().data))
