"""Reads a site's backdrop as an image viewer shows it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from water_wall_ros.base.files.images import BACKDROP, read_image
from water_wall_ros.output.settings import Colour


def read_backdrop(path: Path, behind: Colour) -> NDArray[np.uint8]:
    """In BGR, upright, and with `behind` showing through where it is transparent."""
    image = read_image(path, BACKDROP)
    if image.mode == "RGBA":
        front, image = image, Image.new("RGB", image.size, behind)
        image.paste(front, mask=front)
    return np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)
