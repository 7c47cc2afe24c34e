"""Turns one browser's fingers, or its mouse, into reports of pointers."""

import json
import math
from collections import deque

from water_wall_ros.base.model.pointers import Grip, Pointer

MAX_FINGERS = 3
# Reports are repeated, so that a hiccup of the Wi-Fi does not break a line, but only for this long.
REPEAT_S = 0.1
LET_GO_S = 1.0
# A burst is played out a report at a time. Past this many waiting, the oldest go.
_MAX_WAITING = 12


class Fingers:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Pointer, ...]] = deque(maxlen=_MAX_WAITING)
        self._shown: tuple[Pointer, ...] = ()
        self._heard_at = self._sent_at = -math.inf

    @property
    def idle(self) -> bool:
        return not (self._waiting or self._shown)

    def hear(self, text: str, wall_size: tuple[float, float], now: float) -> None:
        """Takes all fingers that are down, as JSON `[[id, grip, x, y], ...]`, or raises `ValueError`.

        x and y are shares of the picture, from its top left.
        """
        try:
            pointers = tuple(_pointer(*finger, wall_size=wall_size) for finger in json.loads(text))
        except (TypeError, OverflowError, RecursionError):
            raise ValueError("send a list of [id, grip, x, y]") from None
        if len(pointers) > MAX_FINGERS or len({pointer.id for pointer in pointers}) < len(pointers):
            raise ValueError(f"send at most {MAX_FINGERS} fingers, each with an id of its own")
        self._waiting.append(pointers)
        self._heard_at = now

    def due(self, now: float) -> tuple[Pointer, ...] | None:
        """The report to publish now, if any."""
        if self._waiting:
            self._shown = self._waiting.popleft()
        elif not self._shown or now - self._sent_at < REPEAT_S:
            return None
        elif now - self._heard_at > LET_GO_S:
            self._shown = ()
        self._sent_at = now
        return self._shown


def _pointer(number: int, grip: int, x: float, y: float, *, wall_size: tuple[float, float]) -> Pointer:
    if not (isinstance(number, int) and 0 <= number < 2**32 and math.isfinite(x) and math.isfinite(y)):
        raise ValueError("an id must be a whole number below 2**32, and a place two finite numbers")
    place = (min(max(x, 0.0), 1.0) * wall_size[0], (1.0 - min(max(y, 0.0), 1.0)) * wall_size[1], 0.0)
    return Pointer(int(number), Grip(grip), place, place, closure=float(grip != Grip.OPEN))
