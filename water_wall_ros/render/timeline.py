"""Plays physics steps back smoothly, though they arrive unevenly and frames fall between them."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from water_wall_ros.state import STEP_S, Packet, Water

T = TypeVar("T")

# Playback aims to be this many steps behind the newest. Less stutters on a late step; more is felt as lag.
_LAG = 0.8
# Its speed changes by this share for each step that it is off that aim.
_CATCH_UP = 0.15
_KEPT = 4

# Particles are matched by these low bits of their ids.
_ID_MASK = np.uint32(2**17 - 1)
# What has moved this far in one step, in metres, is a namesake from before a restart or a jump in time.
_LEAP_M = 0.5


class Timeline(Generic[T]):
    """Counts steps and ignores their stamps, so another machine's clock or a looping bag does no harm."""

    def __init__(self, blend: Callable[[T, T, float], T]) -> None:
        self._blend = blend
        self._steps: deque[T] = deque(maxlen=_KEPT)
        self._behind = 0.0  # in steps

    def add(self, step: T) -> None:
        self._steps.append(step)
        self._behind += 1

    def advance(self, seconds: float) -> None:
        steps = seconds / STEP_S
        behind = self._behind - steps
        behind -= (behind - _LAG) * min(_CATCH_UP * steps, 1.0)
        self._behind = max(min(behind, len(self._steps) - 1.0), 0.0)

    def now(self) -> T | None:
        if not self._steps:
            return None
        whole, part = divmod(min(self._behind, len(self._steps) - 1.0), 1.0)
        after = self._steps[-1 - int(whole)]
        return self._blend(self._steps[-2 - int(whole)], after, 1 - part) if part else after


def blend_water(before: Water, after: Water, share: float) -> Water:
    """The particles of `after`, `share` of the way there. A new one is traced back along its velocity."""
    back_x, back_y = after.vx * np.float32(STEP_S), after.vy * np.float32(STEP_S)
    if len(before.id):
        slots = np.zeros(_ID_MASK + 1, np.uint16 if len(before.id) < 2**16 else np.uint32)
        slots[before.id & _ID_MASK] = np.arange(len(before.id))
        match = slots.take(after.id & _ID_MASK).astype(np.intp)
        moved_x, moved_y = after.x - before.x.take(match), after.y - before.y.take(match)
        known = (before.id.take(match) == after.id) & (np.abs(moved_x) + np.abs(moved_y) < _LEAP_M)
        back_x, back_y = np.where(known, moved_x, back_x), np.where(known, moved_y, back_y)
    rest = np.float32(1 - share)
    return after._replace(x=after.x - rest * back_x, y=after.y - rest * back_y)


def blend_packets(before: Sequence[Packet], after: Sequence[Packet], share: float) -> Sequence[Packet]:
    earlier = {packet.id: packet for packet in before}
    return [_blend_packet(earlier.get(packet.id, packet), packet, 1 - share) for packet in after]


def _blend_packet(before: Packet, after: Packet, rest: float) -> Packet:
    if not math.dist(before.position, after.position) < _LEAP_M:
        return after
    x, y, z = (new + (old - new) * rest for old, new in zip(before.position, after.position, strict=True))
    turn = (after.angle - before.angle + math.pi) % math.tau - math.pi
    return replace(after, position=(x, y, z), angle=after.angle - turn * rest)
