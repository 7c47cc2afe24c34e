"""Square parts of a camera image, cut out for MediaPipe to look at.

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

from water_wall_ros.hands.hand import WRIST, palm_length
from water_wall_ros.pointers import KNUCKLES

# A wider window is shrunk. A hand then still has the 224 pixels that the landmark network reads.
MAX_WINDOW_PIXELS = 640
# How far beyond its joints a hand is painted over, in palm lengths.
COVER_MARGIN = 0.2
COVER_COLOUR = (110, 110, 110)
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
    score: float = 1.0

    @cached_property
    def centre(self) -> NDArray[np.float64]:
        return self.points[:, :2].mean(axis=0)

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

    def lies_on(self, other: "Sighting") -> bool:
        """Whether its centre is on the other hand, or on that hand's arm."""
        return any(cv2.pointPolygonTest(shape, self.centre.tolist(), False) > 0 for shape in limbs([other]))


def limbs(hands: Sequence[Sighting]) -> Outlines:
    """The outlines of hands and their forearms. MediaPipe would take a bare stump for a fist."""
    return [outline for hand in hands for outline in (hand.outline, hand.arm_outline)]


def _hull(points: NDArray[np.float64]) -> NDArray[np.float32]:
    return np.asarray(cv2.convexHull(points.reshape(-1, 2).astype(np.float32)), np.float32).reshape(-1, 2)


@dataclass(frozen=True)
class Window:
    """A square that may reach beyond the image."""

    x: float  # of the centre
    y: float
    side: float

    def cut(self, rgb: NDArray[np.uint8], covered: Outlines = ()) -> "Cutting":
        """Copies the square out, without resampling unless it is large, and paints over `covered`."""
        height, width = rgb.shape[:2]
        shrink = max(math.ceil(self.side * width / MAX_WINDOW_PIXELS), 1)
        pixels = max(round(self.side * width / shrink), 8)
        corner = np.rint(np.array([self.x, self.y]) * width - pixels * shrink / 2).astype(int)
        # The part that lies on the image, in the cutting's pixels and then in the image's.
        first = np.clip(-(corner // shrink), 0, pixels)
        last = np.clip((np.array([width, height]) - corner) // shrink, 0, pixels)
        if (last <= first).any():
            picture = np.zeros((pixels, pixels, 3), np.uint8)
        else:
            (left, top), (right, bottom) = corner + first * shrink, corner + last * shrink
            part = rgb[top:bottom, left:right]
            if shrink > 1:
                part = np.asarray(cv2.resize(part, (last - first).tolist(), interpolation=cv2.INTER_AREA))
            (before, above), (after, below) = first.tolist(), (pixels - last).tolist()
            picture = np.asarray(cv2.copyMakeBorder(part, above, below, before, after, cv2.BORDER_CONSTANT))
        cutting = Cutting(picture, corner / width, pixels * shrink / width)
        cover(picture, [outline - cutting.corner for outline in covered], width / shrink)
        return cutting


@dataclass(frozen=True, eq=False)
class Cutting:
    """A window's picture, and where it lies once rounded to pixels."""

    picture: NDArray[np.uint8]
    corner: NDArray[np.float64]
    side: float

    def to_image(self, landmarks: NDArray[np.float32]) -> NDArray[np.float64]:
        return landmarks.astype(np.float64) * self.side + np.append(self.corner, 0.0)


def cover(picture: NDArray[np.uint8], outlines: Outlines, pixels_per_unit: float) -> None:
    """Paints over hands that are known, so that a search finds another."""
    for outline in outlines:
        cv2.fillConvexPoly(picture, np.rint(outline * pixels_per_unit).astype(np.int32), COVER_COLOUR)
