"""Hands as a camera sees them, and the measures of one that do not depend on its size or place."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WRIST = 0
THUMB_BASE, THUMB_TIP = 1, 4
INDEX_KNUCKLE, INDEX_TIP = 5, 8
MIDDLE_KNUCKLE = 9
LITTLE_KNUCKLE = 17
KNUCKLES = [5, 9, 13, 17]
FINGERTIPS = [8, 12, 16, 20]

# No palm is broader than this across the knuckles, as a share of its length.
MAX_PALM_BREADTH = 0.8

# An image's width and height in pixels.
Size = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Hand:
    id: int
    landmarks: NDArray[np.float32]  # (21, 3): x and y in 0..1 across the unmirrored image, and MediaPipe's z
    handedness: str = ""  # "left" or "right"; a guess that can flip
    score: float = 1.0

    @property
    def palm(self) -> NDArray[np.float64]:
        """Where the palm is, in 0..1 across the image."""
        return palm_centre(self.landmarks)

    def pixels(self, size: Size) -> NDArray[np.float64]:
        """The landmarks with all three axes in pixels, so that lengths can be compared."""
        return self.landmarks * np.array([size[0], size[1], size[0]], np.float64)


@dataclass(frozen=True, eq=False)
class HandFrame:
    """The hands in one camera frame."""

    source: str
    hands: tuple[Hand, ...]
    width: int
    height: int
    stamp: float = 0.0  # seconds on the camera's clock
    live: bool = False

    @property
    def size(self) -> Size:
        """A publisher that gives no size is taken to have a square image."""
        return (self.width, self.height) if self.width and self.height else (1, 1)


def palm_centre(points: NDArray[np.floating]) -> NDArray[np.float64]:
    """Between the thumb's base and the index knuckle, which stay put as the fingers close."""
    return points[[THUMB_BASE, INDEX_KNUCKLE], :2].mean(axis=0, dtype=np.float64)


def palm_length(points: NDArray[np.float64]) -> float:
    """Wrist to middle knuckle: the unit of every other measure.

    It reads short when the hand points at the camera, and the row of knuckles then stands in for it.
    """
    length = math.dist(points[MIDDLE_KNUCKLE], points[WRIST])
    breadth = math.dist(points[INDEX_KNUCKLE], points[LITTLE_KNUCKLE])
    return max(length, breadth / MAX_PALM_BREADTH, 1e-9)


def pinch_gap(hand: Hand, size: Size) -> float:
    """Thumb tip to index tip, in palm lengths."""
    points = hand.pixels(size)
    return float(np.linalg.norm(points[THUMB_TIP] - points[INDEX_TIP])) / palm_length(points)


def fist_ratio(hand: Hand, size: Size) -> float:
    """How far the straightest finger reaches from the wrist, over how far its knuckle does."""
    reach = np.linalg.norm((points := hand.pixels(size)) - points[WRIST], axis=1)
    return float(np.max(reach[FINGERTIPS] / np.maximum(reach[KNUCKLES], 1e-9)))
