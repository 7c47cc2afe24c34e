"""The world's state to and from its messages."""

from collections.abc import Iterable

import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.nodes.convert.common import from_point, serialize_with, to_floats, to_point, to_vector
from water_wall_ros.nodes.convert.shapes import shape_from_message, shape_to_message
from water_wall_ros.state import Basin, Layout, Packet, PacketState, Stroke, Water

_POINT = np.dtype([(name, "<f4") for name in ("x", "y", "z", "vx", "vy", "foam")] + [("id", "<u4")])
_FIELDS = [
    PointField(
        name=name,
        offset=4 * index,
        datatype=PointField.UINT32 if name == "id" else PointField.FLOAT32,
        count=1,
    )
    for index, name in enumerate(_POINT.names or ())
]


def serialize_water(water: Water, header: Header) -> bytes:
    points = np.zeros(len(water.x), _POINT)
    for name, values in zip(Water._fields, water, strict=True):
        points[name] = values
    empty = PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=_FIELDS,
        point_step=_POINT.itemsize,
        row_step=points.nbytes,
        is_dense=True,
    )
    return serialize_with(empty, points, bytes_after=1)


def water_from_message(message: PointCloud2) -> Water:
    """Raises `ValueError` for a cloud that is not laid out as `physics` sends it."""
    if message.point_step != _POINT.itemsize or len(message.data) % _POINT.itemsize:
        raise ValueError("the cloud's points are not x, y, z, vx, vy, foam and id")
    points = np.frombuffer(message.data, _POINT)
    return Water(*(points[name].copy() for name in Water._fields))


def ink_to_message(strokes: Iterable[Stroke], header: Header) -> msg.Ink:
    messages = [
        msg.Stroke(
            id=stroke.id,
            radius=float(stroke.radius),
            seconds_left=float(stroke.seconds_left),
            x=to_floats(stroke.points[:, 0]),
            y=to_floats(stroke.points[:, 1]),
            colour=stroke.colour,
        )
        for stroke in strokes
    ]
    return msg.Ink(header=header, strokes=messages)


def ink_from_message(message: msg.Ink) -> list[Stroke]:
    return [
        Stroke(
            stroke.id,
            np.column_stack((np.asarray(stroke.x, np.float32), np.asarray(stroke.y, np.float32))),
            stroke.radius,
            stroke.seconds_left,
            stroke.colour,
        )
        for stroke in message.strokes
        if len(stroke.x) == len(stroke.y) >= 2
    ]


def layout_to_message(layout: Layout, header: Header) -> msg.Scene:
    return msg.Scene(
        header=header,
        name=layout.name,
        width=float(layout.size[0]),
        height=float(layout.size[1]),
        spacing=float(layout.spacing),
        obstacles=[shape_to_message(shape, index) for index, shape in enumerate(layout.obstacles)],
        basins=[msg.Basin(name=b.name, min=to_point(b.min), max=to_point(b.max)) for b in layout.basins],
    )


def layout_from_message(message: msg.Scene) -> Layout:
    return Layout(
        size=(message.width, message.height),
        spacing=message.spacing,
        obstacles=tuple(map(shape_from_message, message.obstacles)),
        basins=tuple(Basin(b.name, (b.min.x, b.min.y), (b.max.x, b.max.y)) for b in message.basins),
        name=message.name,
    )


def packets_to_message(packets: Iterable[Packet], score: int, header: Header) -> msg.PacketArray:
    messages = [
        msg.Packet(
            id=int(packet.id),
            state=int(packet.state),
            position=to_point(packet.position),
            velocity=to_vector(packet.velocity),
            angle=float(packet.angle),
            radius=float(packet.radius),
            opening=float(packet.opening),
        )
        for packet in packets
    ]
    return msg.PacketArray(header=header, packets=messages, score=int(score))


def packets_from_message(message: msg.PacketArray) -> list[Packet]:
    return [
        Packet(
            packet.id,
            PacketState.HELD if packet.state == PacketState.HELD else PacketState.FALLING,
            from_point(packet.position),
            from_point(packet.velocity),
            packet.angle,
            packet.radius,
            packet.opening,
        )
        for packet in message.packets
    ]
