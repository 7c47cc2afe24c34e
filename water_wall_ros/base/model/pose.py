"""Poses a hand's 21 joints. The palm faces the viewer; x is right, y down and z away, as in MediaPipe."""

import numpy as np
from numpy.typing import NDArray

Joints = NDArray[np.float64]  # (21, 3)

# A right hand in palm lengths (wrist to middle knuckle): x toward the thumb, y up, z out of the palm.
_KNUCKLES = np.array([[0.27, 0.97, 0.0], [0.04, 1.0, 0.0], [-0.17, 0.94, 0.0], [-0.36, 0.83, 0.02]])
_BONE_LENGTHS = np.array([[0.40, 0.24, 0.20], [0.44, 0.28, 0.21], [0.41, 0.26, 0.21], [0.32, 0.20, 0.19]])

# For open, pinch and fist. Each finger has its lean toward the thumb, then three bends, in degrees.
_FINGER_ANGLES = np.radians(
    [
        [[11, 6, 8, 5], [1, 4, 8, 5], [-9, 6, 9, 5], [-23, 8, 8, 5]],
        [[16, 46, 56, 28], [2, 14, 18, 9], [-9, 9, 15, 8], [-23, 5, 12, 8]],
        [[-2, 72, 102, 48], [0, 76, 102, 48], [2, 78, 102, 48], [5, 78, 98, 48]],
    ]
)
_THUMBS = np.array(
    [
        [[0.24, 0.16, 0.06], [0.50, 0.38, 0.12], [0.70, 0.60, 0.16], [0.88, 0.75, 0.17]],
        [[0.23, 0.16, 0.08], [0.43, 0.40, 0.24], [0.46, 0.70, 0.42], [0.35, 0.97, 0.60]],
        [[0.23, 0.16, 0.08], [0.42, 0.42, 0.22], [0.35, 0.68, 0.42], [0.10, 0.78, 0.52]],
    ]
)
# People turn a pinching hand a little, which shows the camera the ring of thumb and finger.
_TURNS = np.radians([8.0, 32.0, 8.0])


def pose_hand(
    palm: tuple[float, float],
    size: float,
    *,
    pinch: float = 0.0,
    fist: float = 0.0,
    roll: float = 0.0,
    left: bool = False,
) -> Joints:
    """Returns the joints, in the unit of `palm` and `size`.

    `palm` is where the midpoint of joints 1 and 5 goes, and `size` is the length from joint 0 to joint 9.
    `pinch` and `fist` run from 0 (open) to 1, and the fist wins. `roll` is in radians, clockwise as seen.
    """
    weights = np.array([(1.0 - pinch) * (1.0 - fist), pinch * (1.0 - fist), fist])
    joints = np.zeros((21, 3))
    joints[1:5] = np.tensordot(weights, _THUMBS, 1)
    joints[5:] = _fingers(np.tensordot(weights, _FINGER_ANGLES, 1))
    joints -= (joints[1] + joints[5]) / 2.0

    turn = weights @ _TURNS
    x, y, z = joints.T
    across, toward = x * np.cos(turn) + z * np.sin(turn), z * np.cos(turn) - x * np.sin(turn)
    if left:
        across = -across
    right, up = across * np.cos(roll) + y * np.sin(roll), y * np.cos(roll) - across * np.sin(roll)
    return np.column_stack([palm[0] + size * right, palm[1] - size * up, size * (toward[0] - toward)])


def _fingers(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    lean, bend = angles[:, :1], np.cumsum(angles[:, 1:], axis=1)
    directions = np.stack([np.sin(lean) * np.cos(bend), np.cos(lean) * np.cos(bend), np.sin(bend)], axis=-1)
    bones = np.concatenate([_KNUCKLES[:, None], directions * _BONE_LENGTHS[..., None]], axis=1)
    return np.cumsum(bones, axis=1).reshape(16, 3)
