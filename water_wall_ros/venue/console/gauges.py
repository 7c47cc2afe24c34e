"""One camera's hands, each with its pinch and fist to be shown against their thresholds."""

from typing import Any

import numpy as np

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.hands.hand import HandFrame, posture_of
from water_wall_ros.sensing.hands.settings import GestureSettings

MAX_HANDS = 16
_GRIP_NAMES = {grip.value: grip.name.lower() for grip in Grip}


class Gauges:
    """The grips are those that `gesture` has found, so they are the ones that the wall acts on."""

    def __init__(self) -> None:
        names = ("pinch_close", "pinch_open", "fist_close", "fist_open")
        self.limits = {name: getattr(GestureSettings(), name) for name in names}
        self.frame = HandFrame("", (), 1, 1, 0.0, False)
        self._grips: dict[int, int] = {}

    def note_grips(self, source: str, grips: dict[int, int]) -> None:
        if source == self.frame.source:
            self._grips = grips

    def readings(self) -> list[dict[str, Any]]:
        """`pinch` and `fist` each hold the measure, the threshold that closes, and the one that opens."""
        limits, size = self.limits, self.frame.size
        return [
            {
                "id": hand.id,
                "grip": _GRIP_NAMES.get(self._grips.get(hand.id, Grip.OPEN), "open"),
                "pinch": [round(posture.pinch_gap, 2), limits["pinch_close"], limits["pinch_open"]],
                "fist": [round(posture.fist_ratio, 2), limits["fist_close"], limits["fist_open"]],
            }
            for hand in self.frame.hands[:MAX_HANDS]
            if np.isfinite(hand.landmarks).all() and (posture := posture_of(hand.pixels(size)))
        ]
