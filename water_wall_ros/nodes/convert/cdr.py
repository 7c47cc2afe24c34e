"""Pieces of ROS's wire format, for the large or frequent messages that rclpy would be slow to build and read.

A released message never changes, and the tests hold each of these to rclpy's own reading. After the first
four bytes, every number is aligned to its size.
"""

import struct

from std_msgs.msg import Header

LITTLE_ENDIAN = b"\0\1\0\0"


def text(value: str) -> bytes:
    """With the padding that a 32-bit number after it needs."""
    data = value.encode()
    return struct.pack(f"<I{len(data) // 4 * 4 + 4}s", len(data) + 1, data)


def start(header: Header) -> bytes:
    """A message up to the end of its header."""
    return struct.pack("<4siI", LITTLE_ENDIAN, header.stamp.sec, header.stamp.nanosec) + text(header.frame_id)


def after_header(data: bytes) -> int:
    """The offset of the 32-bit number that follows the header. Raises `ValueError`."""
    if not data.startswith(LITTLE_ENDIAN[:2]):
        raise ValueError("it is not little-endian CDR")
    return 16 + (int.from_bytes(data[12:16], "little") + 3) // 4 * 4
