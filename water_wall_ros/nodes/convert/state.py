"""The world's ink, layout and packets to and from their messages."""

from collections.abc import Iterable

import numpy as np
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.nodes.convert.common import from_point, to_floats, to_point, to_vector
from water_wall_ros.nodes.convert.shapes import shape_from_message, shape_to_message
from water_wall_ros.state import Basin, Layout, Packet, PacketState, Stroke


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
