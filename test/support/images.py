"""Image messages as another driver would build them."""

from array import array

from sensor_msgs.msg import Image


def to_bytes(values):
    return array("B", values.tobytes())


def image_to_message(pixels, header, encoding="rgb8"):
    height, width, channels = pixels.shape
    size = {"width": width, "height": height, "step": width * channels}
    return Image(header=header, encoding=encoding, data=to_bytes(pixels), **size)
