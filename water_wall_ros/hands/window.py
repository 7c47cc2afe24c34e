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

from water_wall_ros.hands.hand import palm_length

# A wider window is shrunk. A hand then still has the 224 pixels that the landmark network reads.
MAX_WINDOW_PIXELS = 640
# How far beyond its joints a hand is painted over, in palm lengths.
COVER_MARGIN = 0.2
COVER_COLOUR = (110, 110, 110)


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


@dataclass(frozen=True)
class Window:
    """A square that may reach beyond the image."""

    x: float  # of the centre
    y: float
    side: float

    def cut(self, rgb: NDArray[np.uint8], covered: Sequence[Sighting] = ()) -> "Cutting":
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
                part = cv2.resize(part, (last - first).tolist(), interpolation=cv2.INTER_AREA)
            rims = (first[1], pixels - last[1], first[0], pixels - last[0])
            picture = cv2.copyMakeBorder(part, *map(int, rims), cv2.BORDER_CONSTANT)
        cutting = Cutting(picture, corner / width, pixels * shrink / width)
        for hand in covered:
            cover(picture, (hand.points[:, :2] - cutting.corner) * width / shrink, hand.size * width / shrink)
        return cutting


@dataclass(frozen=True, eq=False)
class Cutting:
    """A window's picture, and where it lies once rounded to pixels."""

    picture: NDArray[np.uint8]
    corner: NDArray[np.float64]
    side: float

    def to_image(self, landmarks: NDArray[np.float32]) -> NDArray[np.float64]:
        return landmarks.astype(np.float64) * self.side + np.append(self.corner, 0.0)


def cover(picture: NDArray[np.uint8], joints: NDArray[np.float64], palm_pixels: float) -> None:
    """Paints over a hand, so that a search finds another."""
    outline = cv2.convexHull(np.rint(joints).astype(np.int32))
    cv2.fillConvexPoly(picture, outline, COVER_COLOUR)
    cv2.polylines(picture, [outline], True, COVER_COLOUR, max(round(2 * COVER_MARGIN * palm_pixels), 1))
