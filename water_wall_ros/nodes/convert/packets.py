"""Red packets to and from a `PacketArray`, which is sent with every step of a shower."""

import struct
from collections.abc import Sequence

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.nodes.convert import cdr
from water_wall_ros.nodes.convert.common import from_point
from water_wall_ros.state import Packet, PacketState

_COUNT = struct.Struct("<I")
# By where a packet starts within eight bytes: the padding differs that aligns its `position`.
_PACKET = {4: struct.Struct("<IB3x6d3f"), 0: struct.Struct("<IB7x6d3f")}


def serialize_packets(packets: Sequence[Packet], score: int, header: Header) -> bytes:
    data = bytearray(cdr.start(header) + _COUNT.pack(len(packets)))
    for packet in packets:
        numbers = (*packet.position, *packet.velocity, packet.angle, packet.radius, packet.opening)
        data += _PACKET[len(data) % 8].pack(packet.id, packet.state, *numbers)
    return bytes(data + _COUNT.pack(score))


def deserialize_packets(data: bytes) -> tuple[list[Packet], int]:
    """The packets and the score. Raises `ValueError`."""
    offset, packets = cdr.after_header(data) + _COUNT.size, []
    try:
        for _ in range(*_COUNT.unpack_from(data, offset - _COUNT.size)):
            form = _PACKET[offset % 8]
            values = form.unpack_from(data, offset)
            packets.append(Packet(values[0], _state(values[1]), values[2:5], values[5:8], *values[8:]))
            offset += form.size
        return packets, _COUNT.unpack_from(data, offset)[0]
    except struct.error:
        raise ValueError("it is cut short") from None


def packets_from_message(message: msg.PacketArray) -> list[Packet]:
    return [
        Packet(
            packet.id,
            _state(packet.state),
            from_point(packet.position),
            from_point(packet.velocity),
            packet.angle,
            packet.radius,
            packet.opening,
        )
        for packet in message.packets
    ]


def _state(number: int) -> PacketState:
    return PacketState.HELD if number == PacketState.HELD else PacketState.FALLING
