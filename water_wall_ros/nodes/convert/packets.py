"""Red packets to and from a `PacketArray`, which is sent with every step of a shower."""

from collections.abc import Sequence

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.state import Packet, PacketState
from water_wall_ros.nodes.convert.common import from_point, to_point, to_vector


def packets_to_message(packets: Sequence[Packet], score: int, header: Header) -> msg.PacketArray:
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
    return list(map(_packet, message.packets))


def _packet(message: msg.Packet) -> Packet:
    state = PacketState.HELD if message.state == PacketState.HELD else PacketState.FALLING
    position, velocity = from_point(message.position), from_point(message.velocity)
    return Packet(message.id, state, position, velocity, message.angle, message.radius, message.opening)
