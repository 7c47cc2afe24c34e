"""Fingers on the wall, from a touch screen, a mouse, a browser or a TUIO sender."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from water_wall_ros.base.model.pointers import Grip, Pointer
from water_wall_ros.base.model.shapes import Point2

# A finger that rests is reported this often, since a source that is silent for 0.3 s has let go.
REPEAT_S = 0.1

# All the fingers of one source.
Report = tuple[Pointer, ...]


def finger_at(number: int, grip: Grip, place: Point2) -> Pointer:
    point = (*place, 0.0)
    return Pointer(number, grip, point, point, closure=float(grip != Grip.OPEN))


def place_on_wall(shares: Sequence[float], wall_size: Point2) -> Point2:
    """From shares of the picture, counted from its top left corner."""
    x, y = (min(max(share, 0.0), 1.0) for share in shares)
    return x * wall_size[0], (1.0 - y) * wall_size[1]


class Touches:
    """The fingers that one source has down. Every change is published in its turn, so a flick is not lost.

    A burst is played out `at_once` reports at a time, and past `most_waiting` the oldest go.
    Fingers of which nothing has been heard for `let_go_s` are lifted.
    """

    def __init__(
        self, *, at_once: int, most_waiting: int, let_go_s: float = math.inf, repeat_s: float = REPEAT_S
    ) -> None:
        self.down: dict[int, Pointer] = {}  # by id, as last heard
        self.waiting: deque[Report] = deque(maxlen=most_waiting)
        self.heard_at = self._sent_at = -math.inf
        self._at_once, self._let_go_s, self._repeat_s = at_once, let_go_s, repeat_s

    @property
    def idle(self) -> bool:
        return not (self.waiting or self.down)

    def hear(self, fingers: Iterable[Pointer], now: float) -> None:
        """Takes all the fingers that are down."""
        before, self.down, self.heard_at = self.down, {finger.id: finger for finger in fingers}, now
        if _states(self.down) != _states(before):
            self.waiting.append(tuple(self.down.values()))

    def due(self, now: float) -> list[Report]:
        """What to publish now, oldest first."""
        if self.down and not self.waiting and now - self._sent_at >= self._repeat_s:
            if now - self.heard_at >= self._let_go_s:
                self.down = {}
            self.waiting.append(tuple(self.down.values()))
        if self.waiting:
            self._sent_at = now
        return [self.waiting.popleft() for _ in range(min(len(self.waiting), self._at_once))]


def _states(fingers: dict[int, Pointer]) -> dict[int, object]:
    return {number: (finger.grip, finger.tip) for number, finger in fingers.items()}
