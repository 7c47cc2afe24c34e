"""The simulated camera's view of the visitor: mirrored or not, tilted, and through a lens."""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.sensing.calibration.camera_map import Points

# In half widths of the image: a lens of 64 degrees.
FOCAL_LENGTH = 1.6


class Viewpoint:
    """Turns the picture of an ideal camera, which faces the visitor squarely, into that of this one."""

    def __init__(self, size: tuple[int, int], mirror: bool, tilt_degrees: float, distortion: float) -> None:
        self._size = np.array(size)
        self._mirror, self._distortion = mirror, distortion
        self._rotation = cv2.Rodrigues(math.radians(tilt_degrees) * np.array([0.8, 0.6, 0.0]))[0]
        self._lookup = None
        if not mirror or tilt_degrees or distortion:
            pixels = np.stack(np.meshgrid(np.arange(size[0]), np.arange(size[1])), axis=-1)
            ideal = self.to_ideal((pixels.reshape(-1, 2) + 0.5) / size) * size - 0.5
            self._lookup = np.ascontiguousarray(ideal.T.reshape(2, size[1], size[0]), np.float32)

    def to_ideal(self, points: ArrayLike) -> Points:
        """Where the ideal camera sees what this one sees at `points`. Both are 0..1 across the image."""
        half_widths = 2.0 * self._size / self._size[0]
        seen = (np.asarray(points) - 0.5) * half_widths
        seen *= 1.0 + self._distortion * (seen**2).sum(axis=1, keepdims=True)
        # Where each ray meets the visitor's plane, which is turned about the point straight ahead.
        rays = np.column_stack([seen, np.full(len(seen), FOCAL_LENGTH)]) @ self._rotation
        eye = -FOCAL_LENGTH * self._rotation[2]
        ideal = eye[:2] - rays[:, :2] * eye[2] / rays[:, 2:]
        return 0.5 + ideal / half_widths * (1.0 if self._mirror else -1.0, 1.0)

    def show(self, ideal: NDArray[np.uint8]) -> NDArray[np.uint8]:
        if self._lookup is None:
            return ideal
        x, y = self._lookup
        return np.asarray(cv2.remap(ideal, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
