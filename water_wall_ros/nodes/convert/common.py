"""Stamps, points and arrays. Numbers are cast: a numpy scalar in a field can abort official builds."""

from array import array
from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from numpy.typing import ArrayLike, NDArray
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from water_wall_ros.pointers import Point3


def stamp_seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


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


def to_bytes(values: NDArray[np.generic]) -> "array[int]":
    """For a `uint8[]` field."""
    result = array("B")
    if values.size:
        result.frombytes(np.ascontiguousarray(values).data.cast("B"))
    return result


def image_to_message(pixels: NDArray[np.uint8], header: Header, encoding: str = "rgb8") -> Image:
    height, width, channels = pixels.shape
    step = width * channels
    return Image(
        header=header, width=width, height=height, encoding=encoding, step=step, data=to_bytes(pixels)
    )
