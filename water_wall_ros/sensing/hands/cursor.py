"""One hand's grip, and its smoothed drawing point and palm."""

import math

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import CLENCHING, Grip
from water_wall_ros.sensing.hands.grips import GripTrigger
from water_wall_ros.sensing.hands.hand import (
    INDEX_TIP,
    MIDDLE_KNUCKLE,
    THUMB_TIP,
    WRIST,
    palm_centre,
    palm_length,
)
from water_wall_ros.sensing.hands.settings import GestureSettings

# The drawing point lies this share of the way from index tip to thumb tip, near where the two will meet.
THUMB_SHARE = 0.4
# A pinch whose gap has grown by this many palm lengths is opening. Until the release is confirmed the drawing
# point moves with the palm alone, or every line would end in a hook.
PARTING_GAP = 0.06
# How quickly a wider gap becomes the usual one, and the drawing point returns to the fingers.
CATCH_UP_S = 0.15
# A palm that moves farther than this many palm lengths between sightings is another hand under an old id.
MAX_LEAP_PALMS = 4.0
# Cut-off of the filter on speed. The paper's 1 Hz is slow to notice that a stroke has begun.
SPEED_CUTOFF_HZ = 2.0

# In palm lengths a second. A held hand sways at up to 1.5, and a lowered one curls at 4 or more.
DROPPING_SPEED = 2.0
# A fist that closed while dropping is meant once it has stopped for the first time, or lasted the second,
# with its knuckles this many palm lengths above its wrist. A lowered hand tips over within 0.3 s of curling.
STOPPED_S, SWEEP_S = 0.15, 0.4
UPRIGHT_PALMS = 0.35


class OneEuro:
    """The One Euro filter (Casiez, Roussel and Vogel, 2012): steady when slow, and quick when fast.

    Both axes of its point share a cut-off, so that diagonal lines stay straight.
    """

    def __init__(self, start: NDArray[np.float64]) -> None:
        self.value = start
        self._sample = start
        self.velocity = np.zeros_like(start)

    def update(self, sample: NDArray[np.float64], elapsed: float, cutoff_hz: float, beta: float) -> None:
        """The cut-off rises by `beta` Hz for each unit a second of speed."""
        velocity = (sample - self._sample) / elapsed
        self.velocity += _share(SPEED_CUTOFF_HZ, elapsed) * (velocity - self.velocity)
        share = _share(cutoff_hz + beta * math.hypot(*self.velocity), elapsed)
        self.value, self._sample = self.value + share * (sample - self.value), sample


class Cursor:
    """Works in any unit that is the same on all three axes."""

    def __init__(self, points: NDArray[np.float64], now: float) -> None:
        self.trigger = GripTrigger()
        self.grip = Grip.OPEN  # the trigger's, unless that is a fist that may not be meant
        self._closed_at, self._dropped_at = math.inf, -math.inf
        self.seen_at, self.misses = now, 0
        self._raw_palm = palm_centre(points)
        self._palm = OneEuro(self._raw_palm)
        self._fingers = OneEuro(_drawing_point(points) - self._raw_palm)
        self._held_back = np.zeros(2)
        self._usual_gap = math.inf

    @property
    def closure(self) -> float:
        return self.trigger.closure if self.grip is self.trigger.grip else CLENCHING

    def leaps_to(self, points: NDArray[np.float64]) -> bool:
        return math.dist(palm_centre(points), self._raw_palm) > MAX_LEAP_PALMS * palm_length(points)

    def move(self, points: NDArray[np.float64], now: float, settings: GestureSettings) -> NDArray[np.float64]:
        """Returns the smoothed drawing point and palm. Update `trigger` first."""
        if (elapsed := now - self.seen_at) > 0:
            self.seen_at, self.misses, self._raw_palm = now, 0, palm_centre(points)
            filtering = (elapsed, settings.smoothing_cutoff, settings.smoothing_beta / palm_length(points))
            fingers_before = self._fingers.value
            self._palm.update(self._raw_palm, *filtering)
            self._fingers.update(_drawing_point(points) - self._raw_palm, *filtering)
            remaining = math.exp(-elapsed / CATCH_UP_S)
            if self._parting(remaining):
                self._held_back += fingers_before - self._fingers.value
            else:
                self._held_back *= remaining
        self._judge(points, now)
        return np.array([self._palm.value + self._fingers.value + self._held_back, self._palm.value])

    def _judge(self, points: NDArray[np.float64], now: float) -> None:
        """Fingers curl as a hand comes down, so a fist that closes on the way down must prove itself."""
        palm = palm_length(points)
        if (fall := self._palm.velocity[1] / palm) > DROPPING_SPEED:
            self._dropped_at = now
        if self.trigger.grip is not Grip.FIST:
            self.grip, self._closed_at = self.trigger.grip, math.inf
        elif self.grip is not Grip.FIST:
            self._closed_at = min(self._closed_at, now)
            upright = points[WRIST, 1] - points[MIDDLE_KNUCKLE, 1] > UPRIGHT_PALMS * palm
            kept = now - self._dropped_at > STOPPED_S or now - self._closed_at > SWEEP_S
            meant = self._dropped_at < self._closed_at or fall < -DROPPING_SPEED or (upright and kept)
            self.grip = Grip.FIST if meant else Grip.OPEN

    def _parting(self, remaining: float) -> bool:
        gap = self.trigger.gap
        if self.trigger.grip is not Grip.PINCH:
            self._usual_gap = gap
            return False
        self._usual_gap = min(gap, gap + remaining * (self._usual_gap - gap))
        return gap > self._usual_gap + PARTING_GAP


def _drawing_point(points: NDArray[np.float64]) -> NDArray[np.float64]:
    return THUMB_SHARE * points[THUMB_TIP, :2] + (1 - THUMB_SHARE) * points[INDEX_TIP, :2]


def _share(cutoff_hz: float, elapsed: float) -> float:
    """How much of a new sample a first-order low-pass filter takes."""
    return 1.0 / (1.0 + 1.0 / (math.tau * cutoff_hz * elapsed))
