"""A camera's lens to its message."""

import math

from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from water_wall_ros.sensing.camera.encodings import RgbImage


def camera_info(picture: RgbImage, header: Header, field_of_view: float, rotation: int) -> CameraInfo:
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
