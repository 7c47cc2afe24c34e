"""The water to and from a serialized `PointCloud2`.

Building and reading that message through rclpy would cost a tenth of a step, at each end. The wall's clouds
differ only in stamp and length, so their CDR is written out here.
"""

import struct
from itertools import starmap

import numpy as np
from builtin_interfaces.msg import Time
from numpy.typing import NDArray
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2, PointField

from water_wall_ros.nodes.topics import WALL_FRAME
from water_wall_ros.state import Water

_NAMES = ("x", "y", "z", "vx", "vy", "foam", "id")
_POINT = np.dtype([(name, "<u4" if name == "id" else "<f4") for name in _NAMES])
_LITTLE_ENDIAN_CDR = b"\0\1\0\0"


def _text(text: str) -> bytes:
    return struct.pack(f"<I{len(text) // 4 * 4 + 4}s", len(text) + 1, text.encode())


def _field(index: int, name: str) -> bytes:
    kind = PointField.UINT32 if name == "id" else PointField.FLOAT32
    return _text(name) + struct.pack("<IB3xI", 4 * index, kind, 1)


_FRAME_AND_HEIGHT = _text(WALL_FRAME) + struct.pack("<I", 1)
# `fields`, `is_bigendian` and `point_step`.
_LAYOUT = b"".join(
    (
        struct.pack("<I", len(_NAMES)),
        *starmap(_field, enumerate(_NAMES)),
        struct.pack("<4xI", _POINT.itemsize),
    )
)
# With the stamp and `width` between those, and then `row_step` and the length of `data`. `is_dense` ends it.
_HEAD = struct.Struct(f"<4siI{len(_FRAME_AND_HEIGHT)}sI{len(_LAYOUT)}sII")


def serialize_water(water: Water, stamp: Time) -> bytes:
    points = np.zeros(len(water.x), _POINT)
    for name, values in zip(Water._fields, water, strict=True):
        points[name] = values
    size = points.nbytes
    head = _HEAD.pack(
        _LITTLE_ENDIAN_CDR, stamp.sec, stamp.nanosec, _FRAME_AND_HEIGHT, len(points), _LAYOUT, size, size
    )
    return b"".join((head, points.view(np.uint8).data, b"\1"))


def deserialize_water(data: bytes) -> Water:
    """Raises `ValueError` for a cloud that is not laid out as `physics` sends it."""
    if len(data) > _HEAD.size:
        start, _, _, frame, count, layout, _, _ = _HEAD.unpack_from(data)
        if (start, frame, layout) == (_LITTLE_ENDIAN_CDR, _FRAME_AND_HEIGHT, _LAYOUT):
            return _columns(np.frombuffer(data, _POINT, count, _HEAD.size))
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
