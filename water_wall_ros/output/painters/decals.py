"""Lays a scene's pictures and lettering into the frame, following the projector's warp pixel by pixel."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.scenery import Decal
from water_wall_ros.output.painters.artwork import premultiplied
from water_wall_ros.output.pixels import Pixels

Plane = NDArray[np.float32]


class Patch(NamedTuple):
    area: tuple[slice, slice]  # of the frame
    pixels: Pixels

    @property
    def alpha(self) -> Plane:
        return (self.pixels >> 24).astype(np.float32) / np.float32(255)


def patch_of(decal: Decal, x: Plane, y: Plane, scale: float) -> Patch | None:
    """`x` and `y` are the wall's at each pixel. None for a decal that is out of sight."""
    (centre_x, centre_y), (width, height) = decal.centre, decal.size
    near = (np.abs(x - centre_x) < width / 2 + 1 / scale) & (np.abs(y - centre_y) < height / 2 + 1 / scale)
    left, top, columns, rows = cv2.boundingRect(near.view(np.uint8))
    if not columns:
        return None
    area = np.s_[top : top + rows, left : left + columns]
    image = premultiplied(decal.image)
    if width * scale < image.shape[1]:
        size = (
            min(max(round(side * scale), 1), most)
            for side, most in zip(decal.size, image.shape[1::-1], strict=True)
        )
        image = cv2.resize(image, tuple(size), interpolation=cv2.INTER_AREA)
    across = ((x[area] - centre_x) / width + 0.5) * image.shape[1] - 0.5
    down = ((centre_y - y[area]) / height + 0.5) * image.shape[0] - 0.5
    return Patch(area, cv2.remap(image, across, down, cv2.INTER_LINEAR).view(np.uint32)[..., 0])
