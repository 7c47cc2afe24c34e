"""A camera's pictures and lens to their messages."""

import math

from rclpy.serialization import serialize_message
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from water_wall_ros.camera.encodings import Picture


def serialize_image(picture: Picture, header: Header) -> bytes:
    """An `Image` as a publisher sends it. rclpy would copy the pixels one by one: 10 ms at 720p.

    `data` is the last field, and CDR writes it as a 32-bit count and then the bytes.
    """
    height, width, channels = picture.shape
    empty = serialize_message(
        Image(header=header, width=width, height=height, encoding="rgb8", step=width * channels)
    )
    count = picture.size.to_bytes(4, "little" if empty[1] & 1 else "big")
    return b"".join((empty[:-4], count, picture.ravel().data))


def camera_info(picture: Picture, header: Header, field_of_view: float, rotation: int) -> CameraInfo:
    """A pinhole's matrices, or for a `field_of_view` of 0 the zeros that mean "uncalibrated" in ROS."""
    height, width = picture.shape[:2]
    info = CameraInfo(header=header, width=width, height=height, distortion_model="plumb_bob", d=[0.0] * 5)
    if field_of_view:
        focal = (height if rotation % 180 else width) / 2 / math.tan(math.radians(field_of_view) / 2)
        x, y = (width - 1) / 2, (height - 1) / 2
        info.k = [focal, 0.0, x, 0.0, focal, y, 0.0, 0.0, 1.0]
        info.r = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
        info.p = [focal, 0.0, x, 0.0, 0.0, focal, y, 0.0, 0.0, 0.0, 1.0, 0.0]
    return info
