"""Draws posed hands well enough for MediaPipe to track them: capsules in a depth map, then light on that."""

import math
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import picture_kernel
from water_wall_ros.base.model.pointers import FINGER_BONES
from water_wall_ros.base.model.pose import Joints

Field = NDArray[np.float32]

SKIN = (226.0, 172.0, 142.0)

_ELBOW, _HEEL = 21, 22  # joints that MediaPipe does not have
# Flesh around each joint, in palm lengths.
_RADII = np.array(
    [
        0.25,
        *(0.21, 0.145, 0.115, 0.095),
        *(0.13, 0.105, 0.092, 0.08),
        *(0.13, 0.108, 0.094, 0.082),
        *(0.125, 0.10, 0.088, 0.078),
        *(0.12, 0.09, 0.08, 0.07),
        0.33,
        0.19,
    ]
)
_PALM = ((0, 1), (0, 5), (0, 9), (0, 13), (0, _HEEL), (_HEEL, 17), (_HEEL, 13), (1, 5), (2, 5))
_CAPSULES = np.array([*FINGER_BONES, *_PALM, (5, 9), (9, 13), (13, 17), (0, _ELBOW)])
_FOREARM_PALMS = 1.7


def backdrop(width: int, height: int) -> NDArray[np.uint8]:
    """A plain gallery wall, lit from above."""
    rows = np.linspace((96, 108, 124), (52, 60, 74), height).astype(np.uint8)
    return np.repeat(rows[:, None], width, axis=1)


def draw_hands(frame: NDArray[np.uint8], hands: Iterable[Joints]) -> None:
    """Draws hands from `pose_hand`, posed in pixels, into an RGB frame. Later ones cover earlier ones."""
    for joints in hands:
        _draw_hand(frame, joints)


def _draw_hand(frame: NDArray[np.uint8], joints: Joints) -> None:
    upward = joints[9] - joints[0]
    size = float(np.linalg.norm(upward))
    elbow = joints[0] - _FOREARM_PALMS * upward + (0.0, 0.0, 0.5 * size)
    heel = joints[17] - 0.6 * upward + 0.25 * (joints[13] - joints[17])
    balls = np.column_stack([np.vstack([joints, elbow, heel]), _RADII * size])

    reach = balls[:, 3:] + 2.0
    left, top = np.maximum((balls[:, :2] - reach).min(axis=0), 0).astype(int)
    right, bottom = np.minimum((balls[:, :2] + reach).max(axis=0), frame.shape[1::-1]).astype(int)
    if right - left < 3 or bottom - top < 3:
        return
    balls[:, :2] -= (left + 0.5, top + 0.5)
    # Height is measured toward the camera, from a plane just behind the wrist.
    balls[:, 2] = joints[0, 2] + 0.5 * size - balls[:, 2]
    height, cover = np.zeros((2, bottom - top, right - left), np.float32)
    _raise_capsules(balls, _CAPSULES, height, cover)
    surface, surroundings = (_blurred(height, share * size) for share in (0.02, 0.09))
    _light(frame, left, top, surface, surroundings, cover, size)


def _blurred(field: Field, radius: float) -> Field:
    side = 2 * round(radius) + 1
    return np.asarray(cv2.blur(field, (side, side)), np.float32)


@picture_kernel
def _raise_capsules(
    balls: NDArray[np.float64], capsules: NDArray[np.int64], height: Field, cover: Field
) -> None:
    """Keeps, for each pixel, the greatest height z + sqrt(r^2 - d^2) and the share of it that is covered."""
    for index in range(len(capsules)):
        x, y, z, radius = balls[capsules[index, 0]]
        end_x, end_y, end_z, end_radius = balls[capsules[index, 1]]
        run_x, run_y = end_x - x, end_y - y
        per_length = 1.0 / max(run_x * run_x + run_y * run_y, 1e-6)
        reach = max(radius, end_radius) + 1.5
        first, last = int(min(x, end_x) - reach), int(max(x, end_x) + reach)
        for row in range(max(int(min(y, end_y) - reach), 0), min(int(max(y, end_y) + reach), len(height))):
            for column in range(max(first, 0), min(last, height.shape[1])):
                along = min(max(((column - x) * run_x + (row - y) * run_y) * per_length, 0.0), 1.0)
                distance = math.sqrt((column - x - along * run_x) ** 2 + (row - y - along * run_y) ** 2)
                flesh = radius + along * (end_radius - radius)
                if distance < flesh + 0.5:
                    bulge = math.sqrt(max(flesh * flesh - distance * distance, 0.0))
                    height[row, column] = max(height[row, column], z + along * (end_z - z) + bulge)
                    cover[row, column] = max(cover[row, column], min(flesh + 0.5 - distance, 1.0))


@picture_kernel
def _light(
    frame: NDArray[np.uint8], left: int, top: int, surface: Field, around: Field, cover: Field, size: float
) -> None:
    """Lambert's law from above left, darkened in hollows. Skin is translucent, so its shadows are red."""
    for row in range(1, surface.shape[0] - 1):
        for column in range(1, surface.shape[1] - 1):
            share = cover[row, column]
            if share == 0.0:
                continue
            slope_x = 0.5 * (surface[row, column + 1] - surface[row, column - 1])
            slope_y = 0.5 * (surface[row + 1, column] - surface[row - 1, column])
            facing = (0.25 * slope_x + 0.35 * slope_y + 0.9) / math.sqrt(slope_x**2 + slope_y**2 + 1.0)
            hollow = min(max((around[row, column] - surface[row, column]) * 7.0 / size, 0.0), 0.5)
            shadow = 1.0 - (0.5 + 0.55 * max(facing, 0.0)) * (1.0 - hollow)
            for channel in range(3):
                colour = min(SKIN[channel] * (1.0 - shadow * (0.85 + 0.14 * channel)), 255.0)
                behind = frame[top + row, left + column, channel]
                frame[top + row, left + column, channel] = behind + share * (colour - behind)
