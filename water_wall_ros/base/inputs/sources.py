"""Things that outside sources hold on the wall: each source's latest list, until it falls silent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from water_wall_ros.base.model.limits import MAX_SOURCES
from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S
from water_wall_ros.base.model.state import STEP_S

T = TypeVar("T")
Key = tuple[str, int]

# A source slower than 10 Hz moves in spurts, because a longer glide would be felt as lag.
MAX_GLIDE_STEPS = 6


@dataclass
class _Source(Generic[T]):
    heard: float
    targets: dict[int, T] = field(default_factory=dict)
    shown: dict[int, T] = field(default_factory=dict)
    steps_left: int = 1


class Sources(Generic[T]):
    """Spreads each reported move over the steps until the next report is due.

    Otherwise a hand seen at 30 Hz would hit the water at twice its speed and then stand still.
    `between(a, b, share)` is the thing part of the way from `a` to `b`.
    """

    def __init__(self, between: Callable[[T, T, float], T], max_things: int) -> None:
        self._between = between
        self._max_things = max_things
        self._sources: dict[str, _Source[T]] = {}

    def report(self, name: str, things: Mapping[int, T], now: float) -> None:
        """Raises `ValueError` when the wall is already full."""
        if not things:
            self._sources.pop(name, None)
            return
        others = [source for other, source in self._sources.items() if other != name]
        if len(others) >= MAX_SOURCES:
            raise ValueError(f"the wall already has its limit of {MAX_SOURCES} sources")
        if len(things) + sum(len(source.targets) for source in others) > self._max_things:
            raise ValueError(f"all sources together would pass the limit of {self._max_things}")
        source = self._sources.setdefault(name, _Source(now))
        source.steps_left = min(max(round((now - source.heard) / STEP_S), 1), MAX_GLIDE_STEPS)
        source.heard, source.targets = now, dict(things)

    def expire(self, now: float) -> None:
        self._sources = {
            name: source for name, source in self._sources.items() if now - source.heard <= SOURCE_TIMEOUT_S
        }

    def latest(self) -> dict[Key, T]:
        return {
            (name, number): thing
            for name, source in self._sources.items()
            for number, thing in source.targets.items()
        }

    def step(self) -> dict[Key, tuple[T, T]]:
        """Each thing before and after this step. One that has just appeared is the same object twice."""
        moves = {}
        for name, source in self._sources.items():
            shown = {}
            for number, target in source.targets.items():
                before = source.shown.get(number, target)
                arrived = before is target or source.steps_left == 1
                shown[number] = target if arrived else self._between(before, target, 1 / source.steps_left)
                moves[name, number] = (before, shown[number])
            source.shown, source.steps_left = shown, max(source.steps_left - 1, 1)
        return moves
