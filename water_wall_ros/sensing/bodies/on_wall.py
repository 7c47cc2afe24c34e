"""From the people in a camera's image to their silhouette on the wall."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import SOLID_LEVEL, Mask, grid_shape
from water_wall_ros.base.model.pointers import KNUCKLES
from water_wall_ros.sensing.calibration.camera_map import CameraMap, Points

# A body lets the water through for this long after its engaged hand was last seen, so that it does not blink.
ENGAGED_HOLD_S = 0.6
# A hand belongs to the figures that touch its forearm: this long and this thick, in palm lengths. A thin
# arm is often missing from the mask.
ARM_LENGTH, ARM_WIDTH = 4.0, 2.0
# Someone who covers more of the wall than this is right at the lens, and would only stop the show.
MOST_COVER = 0.7
_CORRECTIONS = 8


class SilhouetteMaker:
    """For one camera. The owner of an engaged hand is shown, but does not block the water."""

    def __init__(self) -> None:
        self._hands: Sequence[NDArray[np.float32]] = ()
        self._hands_at = -math.inf
        self._mapped: tuple[object, ...] = ()
        self._places = np.zeros((0, 0, 2), np.float32)

    def engage(self, hands: Iterable[NDArray[np.float32]], now: float) -> None:
        """Takes the landmarks of each engaged hand, from 0 to 1 across the image."""
        if usable := [landmarks for landmarks in hands if (np.abs(landmarks) < 10).all()]:
            self._hands, self._hands_at = usable, now

    def mask(
        self,
        people: Mask,
        camera_map: CameraMap,
        wall_size: tuple[float, float],
        region: Sequence[float],
        now: float,
    ) -> Mask:
        """`region` is the left, top, right and bottom of the part of the image that counts."""
        if not people.any():
            return np.zeros(grid_shape(wall_size), np.uint8)
        if abs(now - self._hands_at) < ENGAGED_HOLD_S:
            people = self._with_owners_faint(people)
        mesh = None if camera_map.mesh is None else camera_map.mesh.tobytes()
        if (
            mapped := (camera_map.homography.tobytes(), mesh, wall_size, people.shape, region)
        ) != self._mapped:
            self._mapped, self._places = mapped, _places_in_image(camera_map, wall_size, region, people.shape)
        mask = np.asarray(cv2.remap(people, self._places, None, cv2.INTER_LINEAR), np.uint8)
        return mask // 2 if np.count_nonzero(mask >= SOLID_LEVEL) > MOST_COVER * mask.size else mask

    def _with_owners_faint(self, people: Mask) -> Mask:
        arms = np.zeros_like(people)
        for landmarks in self._hands:
            joints = landmarks[:, :2] * people.shape[::-1]
            knuckles = joints[KNUCKLES].mean(axis=0)
            down = joints[0] - knuckles
            start, end = np.rint([knuckles, joints[0] + ARM_LENGTH * down]).astype(int).tolist()
            cv2.line(arms, start, end, (1,), min(max(round(ARM_WIDTH * math.hypot(*down)), 3), len(people)))
        count, labels = cv2.connectedComponents((people > 0).view(np.uint8))
        owners = np.zeros(count, np.uint8)
        owners[labels[arms > 0]] = 1
        return np.asarray(people >> owners.take(np.asarray(labels, np.int32)), np.uint8)  # halves theirs


def _places_in_image(
    camera_map: CameraMap, wall_size: tuple[float, float], region: Sequence[float], shape: tuple[int, ...]
) -> NDArray[np.float32]:
    """For each cell of the wall, top row first, the pixel that sees it, or one far outside the image."""
    rows, columns = grid_shape(wall_size)
    shares = np.meshgrid((np.arange(columns) + 0.5) / columns, 1 - (np.arange(rows) + 0.5) / rows)
    image = _to_image(camera_map, np.stack(shares, axis=-1).reshape(-1, 2) * wall_size)
    seen = ((image >= region[:2]) & (image <= region[2:])).all(axis=1, keepdims=True)
    pixels = np.clip(image * shape[::-1] - 0.5, 0, np.subtract(shape[::-1], 1))
    return np.where(seen, pixels, -9).reshape(rows, columns, 2).astype(np.float32)


def _to_image(camera_map: CameraMap, wall: Points) -> Points:
    """Inverts the homography, and then corrects for the mesh, which is small and smooth."""
    inverse, aim = np.linalg.inv(camera_map.homography), wall
    for _ in range(1 if camera_map.mesh is None else _CORRECTIONS):
        mapped = np.column_stack([aim, np.ones(len(aim))]) @ inverse.T
        image = (mapped[:, :2] / np.maximum(mapped[:, 2:], 1e-9)).clip(-1, 2)
        aim = aim + wall - camera_map.to_wall(image)
    return image
