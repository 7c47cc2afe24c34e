"""Brings what robots send in other frames into the wall's."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.base.model.pointers import Point3

Quaternion = tuple[float, float, float, float]  # x, y, z, w


@dataclass(frozen=True)
class Pose:
    position: Point3 = (0.0, 0.0, 0.0)
    orientation: Quaternion = (0.0, 0.0, 0.0, 1.0)

    def apply(self, points: ArrayLike) -> NDArray[np.float64]:
        """Takes points, along the last axis, from this pose's own frame into the one that it is given in."""
        length = math.hypot(*self.orientation)
        if not 0 < length < math.inf:
            raise ValueError(f"the orientation {self.orientation} is not a rotation")
        axis, w = np.array(self.orientation[:3]) / length, self.orientation[3] / length
        twice = 2 * np.cross(axis, np.asarray(points, float))
        turned: NDArray[np.float64] = np.asarray(points, float) + w * twice + np.cross(axis, twice)
        return turned + np.array(self.position)
