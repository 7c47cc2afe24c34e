"""Moves a hand's joints along with the picture, for a tenth of what the landmark network costs."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.sensing.hands.hand import FINGERTIPS, THUMB_TIP
from water_wall_ros.sensing.hands.sighting import Sighting

# The grey patch that is compared: its side, and the length that a palm is given in it, in pixels.
PATCH = 112
PALM = 32
# Optical flow looks at a window this wide round each joint: a finger and its edges.
WINDOW = 11
PYRAMID_LEVELS = 2
# A hand has kept its shape if no fingertip, and few other joints, stray this far from one rigid motion.
STRAY = 0.04 * PALM
MOST_STRAYS = 4
# Flow sticks where a finger has vanished, so a fingertip's window must also look as it did, to within this
# share of the patch's contrast.
MOST_CHANGE = 0.25

_TIPS = [THUMB_TIP, *FINGERTIPS]

Points = NDArray[np.complex128]


class Keyframe:
    """A hand as the network last saw it."""

    def __init__(self, rgb: NDArray[np.uint8], hand: Sighting) -> None:
        self._hand, self._scale = hand, PALM / hand.size
        self._joints = ((hand.points[:, :2] - hand.centre) * self._scale + PATCH / 2).astype(np.float32)
        self._patch = self._cut(rgb)
        self._most_change = MOST_CHANGE * float(cv2.meanStdDev(self._patch)[1][0, 0])

    def carried_to(self, rgb: NDArray[np.uint8]) -> Sighting | None:
        """The same hand in a later frame, or None if it may have changed its shape or gone."""
        moved, found, change = cv2.calcOpticalFlowPyrLK(
            self._patch,
            self._cut(rgb),
            self._joints,
            self._joints.copy(),
            winSize=(WINDOW, WINDOW),
            maxLevel=PYRAMID_LEVELS,
        )
        before, after, held = _points(self._joints), _points(moved), found.ravel() > 0
        for leeway in (3 * STRAY, STRAY):
            if not _holds(held):
                return None
            fitted = _rigidly(before, after, held)
            held &= np.abs(after - fitted) < leeway
        if not _holds(held) or change[_TIPS].max() > self._most_change:
            return None
        points = self._hand.points.copy()
        points[:, :2] += (fitted - before).view(np.float64).reshape(-1, 2) / self._scale
        return replace(self._hand, points=points)

    def _cut(self, rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Sampled twice as finely and then halved, which is far quicker than a true average."""
        zoom = 2 * self._scale / rgb.shape[1]
        x, y = PATCH - 2 * self._scale * self._hand.centre
        fine = cv2.warpAffine(rgb, np.array([[zoom, 0, x], [0, zoom, y]]), (2 * PATCH, 2 * PATCH))
        return np.asarray(cv2.resize(cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY), (PATCH, PATCH)), np.uint8)


def _points(pairs: NDArray[np.generic]) -> Points:
    return np.asarray(pairs, np.float64).view(np.complex128).ravel()


def _holds(held: NDArray[np.bool_]) -> bool:
    return bool(held[_TIPS].all() and np.count_nonzero(~held) <= MOST_STRAYS)


def _rigidly(before: Points, after: Points, used: NDArray[np.bool_]) -> Points:
    """`before`, moved, turned and scaled so that its `used` points come nearest to those of `after`."""
    offsets, centre = before - before[used].mean(), after[used].mean()
    turn = np.vdot(offsets[used], after[used] - centre) / np.vdot(offsets[used], offsets[used])
    return np.asarray(centre + turn * offsets)
