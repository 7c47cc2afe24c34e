"""How far a fit can be trusted over the whole wall, beyond the points that it was made from."""

from collections.abc import Sequence

import cv2
import numpy as np

from water_wall_ros.scene.scene import Scene
from water_wall_ros.sensing.calibration.camera_map import Points
from water_wall_ros.sensing.calibration.smooth_map import SmoothMap

Area = tuple[float, float, float, float]  # left, bottom, right and top, in metres

_PROBES_A_SIDE = 33


def likely_area(wall: Points) -> Area:
    """A wall that has these points in its middle, and is no smaller than the default one."""
    low = np.minimum(wall.min(axis=0), 0.0)
    high = np.maximum(wall.max(axis=0) + wall.min(axis=0) - low, Scene.size)
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


class Reach:
    """The part of `area` that the camera sees, going by the plain homography of the points."""

    def __init__(self, image: Points, wall: Points, area: Area) -> None:
        sides = (np.linspace(area[axis], area[axis + 2], _PROBES_A_SIDE) for axis in (0, 1))
        places = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)
        probes = cv2.perspectiveTransform(places[None], cv2.findHomography(wall, image)[0])[0]
        seen = ((probes >= 0) & (probes <= 1)).all(axis=1)
        self._probes = np.vstack([image, probes[seen]])
        whole = np.vstack([wall, places[seen]])
        self.extent = float(np.ptp(whole, axis=0).max())
        self.covered = _hull_area(wall) / _hull_area(whole)  # the share that lies among the points

    def error(self, folds: Sequence[SmoothMap]) -> float:
        """The jackknife's standard error where it is greatest. Each fold was fitted without some points."""
        places = np.array([model(self._probes) for model in folds])
        return float(np.sqrt((len(folds) - 1) * places.var(axis=0).sum(axis=1).max()))


def _hull_area(points: Points) -> float:
    return cv2.contourArea(cv2.convexHull(points.astype(np.float32)))
