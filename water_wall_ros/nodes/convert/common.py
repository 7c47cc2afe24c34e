"""Stamps, points and arrays. Numbers are cast: a numpy scalar in a field can abort official builds."""

import math
import struct
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from numpy.typing import ArrayLike, NDArray
from std_msgs.msg import Header

from water_wall_ros.base.model.pointers import Point3
from water_wall_ros.nodes.convert import cdr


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


def to_floats(values: ArrayLike) -> "array[float]":
    """For a `float32[]` field, which takes an `array` whole but checks any other sequence item by item."""
    return array("f", np.asarray(values, np.float32).tobytes())


def serialize_image(rgb: NDArray[np.uint8], header: Header) -> bytes:
    """What a publisher would send. rclpy would copy the pixels one by one: 10 ms at 720p."""
    height, width = rgb.shape[:2]
    encoding = "rgb8" if rgb.ndim == 3 else "mono8"
    # The first byte of the encoding's padding is `is_bigendian`.
    head = struct.pack(
        "<II12sII", height, width, cdr.text(encoding), width * math.prod(rgb.shape[2:]), rgb.nbytes
    )
    return b"".join((cdr.start(header), head, rgb.ravel().data))
