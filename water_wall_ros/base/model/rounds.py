"""A round of red packets, as the wall and the phones show it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

# The most players that a round lists.
MAX_PLAYERS = 100


class Phase(IntEnum):
    IDLE = 0
    COUNTDOWN = 1
    PLAYING = 2
    RESULTS = 3


class Standing(NamedTuple):
    number: int  # see `players`
    source: str
    pointer_id: int
    score: int


@dataclass(frozen=True)
class Round:
    phase: Phase = Phase.IDLE
    seconds_left: float = 0.0  # of the phase
    standings: tuple[Standing, ...] = ()  # the best first

    def rank(self, standing: Standing) -> int:
        """From 1. Equal scores share one."""
        return 1 + sum(other.score > standing.score for other in self.standings)
