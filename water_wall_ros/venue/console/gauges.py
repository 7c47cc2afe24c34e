"""Each hand's pinch and fist, to be shown against their thresholds."""

from typing import Any

import numpy as np

from water_wall_ros.sensing.hands.grips import GripTrigger
from water_wall_ros.sensing.hands.hand import Hand, Size, fist_ratio, pinch_gap
from water_wall_ros.sensing.hands.settings import GestureSettings

MAX_HANDS = 16


class Gauges:
    """Judges one camera's hands as the gesture node does."""

    def __init__(self) -> None:
        self.settings = GestureSettings()
        self._triggers: dict[int, GripTrigger] = {}
        self._hands: list[Hand] = []
        self._size: Size = (1, 1)

    def update(self, hands: list[Hand], size: Size) -> None:
        self._hands = [hand for hand in hands[:MAX_HANDS] if np.isfinite(hand.landmarks).all()]
        self._size = size
        self._triggers = {hand.id: self._triggers.get(hand.id) or GripTrigger() for hand in self._hands}
        for hand in self._hands:
            self._triggers[hand.id].update(hand, size, self.settings)

    def readings(self) -> list[dict[str, Any]]:
        """`pinch` and `fist` each hold the measure, the threshold that closes, and the one that opens."""
        limits = self.settings
        return [
            {
                "id": hand.id,
                "grip": self._triggers[hand.id].grip.name.lower(),
                "pinch": [round(pinch_gap(hand, self._size), 2), limits.pinch_close, limits.pinch_open],
                "fist": [round(fist_ratio(hand, self._size), 2), limits.fist_close, limits.fist_open],
            }
            for hand in self._hands
        ]
