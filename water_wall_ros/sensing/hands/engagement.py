"""Keeps each hand's intent, and says which hands are not worth following."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.sensing.hands.bearing import bearing_of, is_on_someone
from water_wall_ros.sensing.hands.identity import KEEP_HIDDEN_S, same_hand
from water_wall_ros.sensing.hands.intent import Intent
from water_wall_ros.sensing.hands.settings import GestureSettings
from water_wall_ros.sensing.hands.sighting import Sighting

# A new hand this many palm lengths from an engaged one that was just lost is taken to be that one.
RETURN_PALMS = 3.0
# A hand that has not been raised for this long gives way when there is no room for another.
IDLE_S = 1.0
# A hand on no silhouette that has never moved in this long is a poster or a piece of furniture.
SCENERY_S = 120.0
MAX_SCENERY = 16


@dataclass(eq=False)
class _Known:
    intent: Intent
    first: Sighting
    last: Sighting
    first_at: float
    last_at: float
    alive: bool = False  # it has moved, or has been on a silhouette


class Engagement:
    def __init__(self) -> None:
        self._known: dict[int, _Known] = {}
        self._scenery: deque[Sighting] = deque(maxlen=MAX_SCENERY)

    def judge(
        self,
        hands: Mapping[int, Sighting],
        people: NDArray[np.bool_] | None,
        aspect: float,
        now: float,
        is_real: Callable[[Sighting, int], bool],
        grips: GestureSettings,
        backs: bool = False,
    ) -> set[int]:
        """Takes a frame's hands by id, and returns the ids of those that are engaged."""
        self._known = {key: one for key, one in self._known.items() if now - one.last_at <= KEEP_HIDDEN_S}
        for number, hand in hands.items():
            if number not in self._known:
                self._known[number] = _Known(Intent(now, self._returns(hand, hands)), hand, hand, now, now)
            known = self._known[number]
            known.last, known.last_at = hand, now
            bearing = bearing_of(hand, people, aspect, backs)
            known.intent.update(hand, bearing, now, partial(is_real, hand), grips)
            known.alive = known.alive or not (_on_nobody(hand, people) and same_hand(hand, known.first))
            if not known.alive and now - known.first_at > SCENERY_S:
                self._scenery.append(self._known.pop(number).first)
        return {number for number in hands if number in self._known and self._known[number].intent.engaged}

    def is_scenery(self, hand: Sighting, people: NDArray[np.bool_] | None) -> bool:
        return any(same_hand(hand, other) for other in self._scenery) and _on_nobody(hand, people)

    def idlest(self, hands: Sequence[Sighting], now: float) -> Sighting | None:
        """Of `hands`, the one that has gone longest without being raised, if any has for long."""
        for known in sorted(self._known.values(), key=lambda known: known.intent.active_at):
            if not known.intent.engaged and now - known.intent.active_at > IDLE_S:
                for hand in hands:
                    if same_hand(hand, known.last):
                        return hand
        return None

    def _returns(self, hand: Sighting, present: Mapping[int, Sighting]) -> bool:
        return any(
            known.intent.engaged and math.dist(known.last.centre, hand.centre) < RETURN_PALMS * hand.size
            for number, known in self._known.items()
            if number not in present
        )


def _on_nobody(hand: Sighting, people: NDArray[np.bool_] | None) -> bool:
    return people is not None and not is_on_someone(hand, people)
