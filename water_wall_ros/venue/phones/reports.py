"""Turns what one phone sends into frames of hands and pointers."""

import json
import math
from typing import Any

import numpy as np

from water_wall_ros.base.model.pointers import JOINT_COUNT, Grip, PointerFrame
from water_wall_ros.base.rate import RateLimit
from water_wall_ros.base.touches import finger_at, place_on_wall
from water_wall_ros.sensing.hands.hand import Hand, HandFrame

MAX_MESSAGE_BYTES = 4096
# The page sends at most 45 a second. Five seconds of them may arrive at once, after a gap in the Wi-Fi.
MAX_MESSAGES_A_SECOND = 100
MAX_BURST = 300
# Frames that may be passed on at once, whatever the phone's rate.
_FRAME_BURST = 5
# After a hand was last seen, empty frames are passed on for this long, so that `gesture` lets go.
_FAREWELL_S = 0.5
# A report that is later than this, by the phone's own clock, means that the clock has jumped.
_LONGEST_LAG_S = 1.0


class Reports:
    """`hear` raises `ValueError` for a message that the page would never send."""

    def __init__(self, source: str) -> None:
        self.wants_picture = False
        self.active_at = -math.inf  # when it last had a hand or a finger
        self._source = source
        self._messages, self._frames = RateLimit(MAX_MESSAGES_A_SECOND, MAX_BURST), RateLimit(0, _FRAME_BURST)
        self._offset = math.inf  # from the phone's clock to ours, with the least delay so far
        self._touches, self._touching = 0, False

    def hear(
        self, text: str, rate: float, wall_size: tuple[float, float], now: float
    ) -> HandFrame | PointerFrame | None:
        """Passes on up to `rate` frames a second. Their stamps are on the clock of `now`."""
        self._frames.per_second = rate
        if not self._messages.allows(now):
            raise ValueError(f"more than the limit of {MAX_MESSAGES_A_SECOND} messages a second")
        try:
            message = json.loads(text)
            self.wants_picture |= message.get("picture") is True
            if "hand" in message:
                return self._hand(message, now)
            return self._finger(message, wall_size, now) if "finger" in message else None
        except (AttributeError, KeyError, TypeError, OverflowError, RecursionError):
            raise ValueError("send t, and a hand with its size or a finger") from None

    def _hand(self, message: Any, now: float) -> HandFrame | None:
        (width, height), hands = message["size"], []
        if not (1 <= width <= 8192 and 1 <= height <= 8192):
            raise ValueError("size must be the image's width and height")
        if message["hand"] is not None:
            hands.append(Hand(0, _shares(message["hand"], 3 * JOINT_COUNT).astype(np.float32).reshape(-1, 3)))
            self.active_at = now
        if now - self.active_at > _FAREWELL_S or not self._frames.allows(now):
            return None
        return HandFrame(self._source, tuple(hands), int(width), int(height), self._stamp(message, now), True)

    def _finger(self, message: Any, wall_size: tuple[float, float], now: float) -> PointerFrame | None:
        if message["finger"] is None:
            lifted, self._touching = self._touching, False
            return PointerFrame(self._source, (), self._stamp(message, now), True) if lifted else None
        place = place_on_wall(_shares(message["finger"], 2).tolist(), wall_size)
        self.active_at = now
        if not self._frames.allows(now):
            return None
        self._touches, self._touching = self._touches + (not self._touching), True
        finger = finger_at(self._touches, Grip.PINCH, place)
        return PointerFrame(self._source, (finger,), self._stamp(message, now), True)

    def _stamp(self, message: Any, now: float) -> float:
        """When the phone saw it. Times of arrival would turn the Wi-Fi's jitter into leaps of the hand."""
        if not 0 <= (taken := float(message["t"])) < 1e10:
            raise ValueError("t must be seconds on the phone's own clock")
        if not 0 <= now - (taken + self._offset) <= _LONGEST_LAG_S:
            self._offset = now - taken
        return taken + self._offset


def _shares(values: Any, count: int) -> np.ndarray:
    shares = np.array(values, np.float64)
    if shares.shape != (count,) or not np.abs(shares).max() < 10:
        raise ValueError(f"send {count} shares of the picture")
    return shares
