"""A hand seen in one frame.

The tracker measures in image widths on every axis: x runs from 0 to 1, and y from 0 to height / width. So
lengths compare in all directions, and nothing is lost when the resolution changes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import KNUCKLES
from water_wall_ros.sensing.hands.hand import WRIST, Posture, palm_length, posture_of

# How far beyond its joints a hand is painted over, in palm lengths.
COVER_MARGIN = 0.2
# Half the thickness of a forearm, with room for a bent wrist, in palm lengths.
FOREARM_RADIUS = 0.55
# How far down the forearm to go, as a multiple of knuckles to wrist.
FOREARM_LENGTH = 2.0

_RING = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(8) * math.tau / 8])

# Convex polygons, each (n, 2) in image widths.
Outlines = Sequence[NDArray[np.floating]]


@dataclass(frozen=True, eq=False)
class Sighting:
    """A hand seen in one frame, not yet named."""

    points: NDArray[np.float64]  # (21, 3), in image widths
    handedness: str = ""
    score: float = 1.0  # of the handedness
    presence: float = 1.0  # how sure the network is that this is a hand

    @cached_property
    def places(self) -> NDArray[np.complex128]:
        """The joints as x + iy."""
        return np.asarray(self.points[:, 0] + 1j * self.points[:, 1], np.complex128)

    @cached_property
    def centre(self) -> NDArray[np.float64]:
        return self.points[:, :2].sum(axis=0) / len(self.points)

    @cached_property
    def size(self) -> float:
        return palm_length(self.points)

    @cached_property
    def outline(self) -> NDArray[np.float32]:
        """A convex polygon around the hand."""
        return _hull(self.points[:, None, :2] + COVER_MARGIN * self.size * _RING)

    @cached_property
    def arm_outline(self) -> NDArray[np.float32]:
        """A convex polygon around where its forearm should be."""
        wrist = self.points[WRIST, :2]
        elbow = wrist + FOREARM_LENGTH * (wrist - self.points[KNUCKLES, :2].mean(axis=0))
        return _hull(np.array([[wrist], [elbow]]) + FOREARM_RADIUS * self.size * _RING)

    @cached_property
    def posture(self) -> Posture:
        """At the precision in which hands are sent on."""
        return posture_of(self.points.astype(np.float32).astype(np.float64))

    def lies_on(self, other: "Sighting") -> bool:
        """Whether its centre is on the other hand, or on that hand's arm."""
        return any(cv2.pointPolygonTest(shape, self.centre.tolist(), False) > 0 for shape in limbs([other]))


def limbs(hands: Sequence[Sighting]) -> Outlines:
    """The outlines of hands and their forearms. The palm network would take a bare stump for a fist."""
    return [outline for hand in hands for outline in (hand.outline, hand.arm_outline)]


def _hull(points: NDArray[np.float64]) -> NDArray[np.float32]:
    return np.asarray(cv2.convexHull(points.reshape(-1, 2).astype(np.float32)), np.float32).reshape(-1, 2)
