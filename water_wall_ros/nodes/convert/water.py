"""The water to and from a serialized `PointCloud2`."""

import struct
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from water_wall_ros.nodes.convert import cdr
from water_wall_ros.state import Water

_NAMES = ("x", "y", "z", "vx", "vy", "foam", "id")
_POINT = np.dtype([(name, "<u4" if name == "id" else "<f4") for name in _NAMES])


def _field(index: int, name: str) -> bytes:
    kind = PointField.UINT32 if name == "id" else PointField.FLOAT32
    return cdr.text(name) + struct.pack("<IB3xI", 4 * index, kind, 1)


# `fields`, `is_bigendian` and `point_step`.
_LAYOUT = b"".join(
    (
        struct.pack("<I", len(_NAMES)),
        *starmap(_field, enumerate(_NAMES)),
        struct.pack("<4xI", _POINT.itemsize),
    )
)
# After the header: `height`, `width`, those, `row_step` and the length of `data`. `is_dense` comes last.
_HEAD = struct.Struct(f"<II{len(_LAYOUT)}sII")


def serialize_water(water: Water, header: Header) -> bytes:
    points = np.zeros(len(water.x), _POINT)
    for name, values in zip(Water._fields, water, strict=True):
        points[name] = values
    size = points.nbytes
    head = _HEAD.pack(1, len(points), _LAYOUT, size, size)
    return b"".join((cdr.start(header), head, points.view(np.uint8).data, b"\1"))


def deserialize_water(data: bytes) -> Water:
    """Raises `ValueError` for a cloud that is not laid out as `physics` sends it."""
    offset = cdr.after_header(data)
    if len(data) > offset + _HEAD.size:
        _, _, layout, _, size = _HEAD.unpack_from(data, offset)
        if layout == _LAYOUT:  # not always for a cloud that rclpy wrote, whose padding may hold anything
            return _columns(np.frombuffer(data, _POINT, size // _POINT.itemsize, offset + _HEAD.size))
    try:
        return water_from_message(deserialize_message(data, PointCloud2))
    except RuntimeError:
        raise ValueError("the cloud is damaged") from None


def water_from_message(message: PointCloud2) -> Water:
    if message.point_step != _POINT.itemsize or len(message.data) % _POINT.itemsize:
        raise ValueError("the cloud's points are not x, y, z, vx, vy, foam and id")
    return _columns(np.frombuffer(message.data, _POINT))


def _columns(points: NDArray[np.void]) -> Water:
    return Water(*(points[name].copy() for name in Water._fields))
