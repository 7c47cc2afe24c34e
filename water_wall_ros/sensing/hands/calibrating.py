"""The on-wall calibration: shows targets in turn, and notes where the camera sees each one pinched."""

from dataclasses import dataclass

import numpy as np

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.calibration.camera_map import CameraMap, Points
from water_wall_ros.sensing.calibration.fit import Pairs
from water_wall_ros.sensing.hands.gestures import GestureTracker
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.sensing.hands.settings import GestureSettings

HOLD_S = 0.8
# However slow the camera, a point is the median of at least this many frames.
MIN_FRAMES = 5
# A pinch that strays by more than this share of the image starts its hold again.
STILL_SHARE = 0.012
# A pinch this near the last point is the same one still, or a twitch after it.
MOVED_SHARE = 0.03

# The outer targets stand this share of the area in from its sides, and from its top and bottom.
INSET = (0.08, 0.13)

# After this many skipped targets in a row, nobody is there.
MAX_SKIPS = 3


def grid_targets(area: tuple[float, float, float, float], columns: int, rows: int) -> Points:
    """Targets over `area` (left, bottom, right, top), up and down each column, so that the walk is short."""
    across, up = np.linspace(INSET[0], 1 - INSET[0], columns), np.linspace(INSET[1], 1 - INSET[1], rows)
    shares = [(x, y) for column, x in enumerate(across) for y in (up if column % 2 else up[::-1])]
    return area[:2] + np.array(shares) * np.subtract(area[2:], area[:2])


@dataclass(frozen=True)
class Prompt:
    """What the wall shows."""

    position: tuple[float, float]
    index: int
    count: int
    progress: float
    caption: str


class Session:
    """A target that nobody pinches within `patience` seconds is skipped, as it may be out of reach."""

    def __init__(self, targets: Points, patience: float, now: float, grips: GestureSettings) -> None:
        self._targets, self._patience = targets, patience
        self._gestures = GestureTracker(grips, calibration=CameraMap(np.eye(3)))
        self._seen: dict[int, Points] = {}
        self._samples: list[Points] = []
        self._held_from = self._held_to = 0.0
        self._shown_at = now + patience  # the technician first has to walk to the wall
        self._skips = 0
        self._released = False  # a pinch that began before its target was shown does not count
        self._caption: str = Phrase("Waiting for the camera")
        self.index = 0

    @property
    def finished(self) -> bool:
        return self.index == len(self._targets)

    @property
    def pairs(self) -> Pairs:
        image = np.array(list(self._seen.values())).reshape(-1, 2)
        return Pairs(image, self._targets[list(self._seen)], tuple(f"target {i + 1}" for i in self._seen))

    def prompt(self) -> Prompt:
        x, y = self._targets[self.index].tolist()
        return Prompt((x, y), self.index, len(self._targets), self._progress(), self._caption)

    def see(self, frame: HandFrame, now: float) -> None:
        pointers = self._gestures.update(frame)[0].pointers
        pinches = [np.array(pointer.tip[:2]) for pointer in pointers if pointer.grip is Grip.PINCH]
        self._released = self._released or not pinches
        if hindrance := self._hindrance(len(pointers), pinches):
            self._samples, self._caption = [], hindrance
            return
        self._caption = Phrase("Hold still")
        if not self._samples or np.linalg.norm(pinches[0] - self._centre()) > STILL_SHARE:
            self._samples, self._held_from = [], now
        self._samples.append(pinches[0])
        self._held_to = now
        if self._progress() >= 1.0:
            self._seen[self.index], self._skips = self._centre(), 0
            self._next(now)

    def tick(self, now: float) -> bool:
        """Returns whether it skipped a target. Raises `WallError` when nobody takes part."""
        if now - self._shown_at <= self._patience:
            return False
        self._skips += 1
        if self._skips >= MAX_SKIPS:
            raise WallError(
                Phrase(
                    "nobody pinched {count} targets in a row (the wall said '{caption}'); check that "
                    "the camera sees the hand, or give --area for the part of the wall that it covers",
                    count=MAX_SKIPS,
                    caption=self._caption,
                )
            )
        self._next(now)
        return True

    def _hindrance(self, hands: int, pinches: list[Points]) -> str:
        if not hands:
            return Phrase("Raise a hand where the camera can see it")
        if not pinches:
            return Phrase("Pinch the target and hold still")
        if len(pinches) > 1:
            return Phrase("Only one hand may pinch")
        last = next(reversed(self._seen.values()), None)
        if not self._released or (last is not None and np.linalg.norm(pinches[0] - last) < MOVED_SHARE):
            return Phrase("Let go, then move to the target")
        return ""

    def _centre(self) -> Points:
        return np.median(self._samples, axis=0)

    def _progress(self) -> float:
        return min((self._held_to - self._held_from) / HOLD_S, len(self._samples) / MIN_FRAMES, 1.0)

    def _next(self, now: float) -> None:
        self.index += 1
        self._samples, self._shown_at, self._released = [], now, False
