"""Tells an open hand from a pinch and a fist."""

from water_wall_ros.hands.hand import Hand, Size, fist_ratio, pinch_gap
from water_wall_ros.hands.settings import GestureSettings
from water_wall_ros.pointers import Grip


class GripTrigger:
    def __init__(self) -> None:
        self.grip = Grip.OPEN
        self.closure = 0.0
        self._wanted = Grip.OPEN
        self._frames = 0

    def update(self, hand: Hand, size: Size, settings: GestureSettings) -> None:
        gap, ratio = pinch_gap(hand, size), fist_ratio(hand, size)
        wanted = Grip.OPEN
        if ratio < (settings.fist_open if self.grip is Grip.FIST else settings.fist_close):
            wanted = Grip.FIST
        elif gap < (settings.pinch_open if self.grip is Grip.PINCH else settings.pinch_close):
            wanted = Grip.PINCH
        self._frames = self._frames + 1 if wanted is self._wanted else 1
        self._wanted = wanted
        if self._frames >= settings.confirm_frames:
            self.grip = wanted
        self.closure = 1.0 if self.grip else min(max((1.0 - gap) / 0.65, 0.0), 1.0)
