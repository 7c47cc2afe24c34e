"""Hands as a camera sees them, and the measures of one that do not depend on its size or place."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import KNUCKLES

WRIST = 0
THUMB_BASE, THUMB_TIP = 1, 4
INDEX_KNUCKLE, INDEX_LAST_JOINT, INDEX_TIP = 5, 7, 8
MIDDLE_KNUCKLE = 9
LITTLE_KNUCKLE = 17
FINGERTIPS = [8, 12, 16, 20]
# Up the thumb and back down the index finger.
RING = [2, 3, 4, 8, 7, 6, 5]

# No palm is broader than this across the knuckles, as a share of its length.
MAX_PALM_BREADTH = 0.8
# A relaxed index reaches about 0.08 palm lengths less far than the middle finger, a pinching one about 0.35.
DISTINCT_LEAD = 0.15
# MediaPipe can put touching fingertips this many palm lengths apart in depth. That much is forgiven in a
# distinct pinch, but not in a flat hand seen edge on, where depth alone shows the gap.
DEPTH_ERROR = 0.35

# An image's width and height in pixels.
Size = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Hand:
    id: int
    landmarks: NDArray[np.float32]  # (21, 3): x and y in 0..1 across the unmirrored image, and MediaPipe's z
    handedness: str = ""  # "left" or "right"; a guess that can flip
    score: float = 1.0
    engaged: bool = True  # only the tracker knows of hands that are not

    @property
    def palm(self) -> NDArray[np.float64]:
        """Where the palm is, in 0..1 across the image."""
        return palm_centre(self.landmarks)

    def pixels(self, size: Size) -> NDArray[np.float64]:
        """The landmarks with all three axes in pixels, so that lengths can be compared."""
        return np.asarray(self.landmarks * np.array([size[0], size[1], size[0]], np.float64), np.float64)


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

    def engaged(self) -> "HandFrame":
        """With only the hands that act on the wall."""
        return replace(self, hands=tuple(hand for hand in self.hands if hand.engaged))


def palm_centre(points: NDArray[np.floating]) -> NDArray[np.float64]:
    """Between the thumb's base and the index knuckle, which stay put as the fingers close."""
    return np.asarray((points[THUMB_BASE, :2] + points[INDEX_KNUCKLE, :2]) / 2, np.float64)


def palm_length(points: NDArray[np.float64]) -> float:
    """Wrist to middle knuckle: the unit of every other measure.

    It reads short when the hand points at the camera, and the row of knuckles then stands in for it.
    """
    length = math.dist(points[MIDDLE_KNUCKLE], points[WRIST])
    breadth = math.dist(points[INDEX_KNUCKLE], points[LITTLE_KNUCKLE])
    return max(length, breadth / MAX_PALM_BREADTH, 1e-9)


@dataclass(frozen=True)
class Posture:
    """What grips are judged by. Lengths are in palm lengths."""

    pinch_gap: float  # from the thumb's tip to the index's last bone
    fist_ratio: float  # wrist to tip of the straightest finger, with its knuckle at 1: about 1.9 when open
    index_reach: float  # how much farther from the wrist the index tip is than its knuckle
    distinct: bool  # the index alone bends toward the thumb, which only a pinch does
    middle_reach: float
    ring: float  # the area that the camera sees between thumb and index
    thumb_out: float  # how far the thumb's tip stands above, or hangs below, the rest of the hand


def posture_of(joints: NDArray[np.float64]) -> Posture:
    """`joints` have one unit on all three axes. It works in plain floats, quicker than numpy for so few."""
    points = (joints / palm_length(joints)).tolist()
    index, middle, ring, little = (
        math.dist(points[tip], points[WRIST]) - math.dist(points[knuckle], points[WRIST])
        for tip, knuckle in zip(FINGERTIPS, KNUCKLES, strict=True)
    )
    lead = min(max((middle - index) / DISTINCT_LEAD, 0.0), 1.0)
    # Any of the index's last bone counts: in a small or soft picture MediaPipe straightens a finger that
    # bends toward the camera, and so puts its tip beyond the thumb that it touches.
    bone, to_thumb = (
        [end - start for end, start in zip(points[joint], points[INDEX_TIP], strict=True)]
        for joint in (INDEX_LAST_JOINT, THUMB_TIP)
    )
    along = (bone[0] * to_thumb[0] + bone[1] * to_thumb[1]) / max(bone[0] ** 2 + bone[1] ** 2, 1e-9)
    along = min(max(along, 0.0), 1.0)
    across, down, deep = (abs(whole - along * part) for whole, part in zip(to_thumb, bone, strict=True))
    gap = math.hypot(across, down, max(deep - lead * DEPTH_ERROR, 0.0))
    corners = [points[joint] for joint in (*RING, RING[0])]
    area = abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(corners))) / 2
    heights = [point[1] - points[THUMB_TIP][1] for point in (points[WRIST], *points[INDEX_KNUCKLE:])]
    return Posture(
        gap,
        1.0 + max(index, middle, ring, little),
        index,
        distinct=lead == 1.0,
        middle_reach=middle,
        ring=area,
        thumb_out=max(min(heights), -max(heights)),
    )
