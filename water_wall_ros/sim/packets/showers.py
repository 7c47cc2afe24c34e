"""When and where the packets of a shower fall."""

import math

import numpy as np

from water_wall_ros.sim.packets.settings import PacketSettings

# Each packet falls this share of the wall's width on from the last, so that all visitors get their turn.
STRIDE = (math.sqrt(5) - 1) / 2
SCATTER = 0.12

# A longer gap between steps, in seconds, is a pause or a clock that was set. It does not count.
MAX_GAP_S = 0.5


class Showers:
    """The timetable. It stands still while showers are switched off."""

    def __init__(self, settings: PacketSettings, rng: np.random.Generator) -> None:
        self._rng = rng
        self._now: float | None = None
        self._elapsed = -settings.first_shower  # since the latest shower began
        self._next_drop = self._next_pour = 0.0
        self._interrupted = False
        self._place = 0.5
        self.count = 0  # of showers begun

    def step(self, now: float, settings: PacketSettings) -> float | None:
        """Returns where a packet falls now, as a share of the wall's width, if one does."""
        gap = 0.0 if self._now is None else min(max(now - self._now, 0.0), MAX_GAP_S)
        self._now = now
        if not (settings.packets and settings.showers):
            return None
        if self._interrupted:
            self._elapsed, self._interrupted = settings.shower_length, False
        self._elapsed += gap
        if self._elapsed >= settings.shower_length + settings.shower_pause:
            self._elapsed = self._next_drop = 0.0
        if not self._next_drop <= self._elapsed < settings.shower_length:
            return None
        if self._next_drop == 0.0:
            self.count += 1
        self._next_drop = self._elapsed + self._gap(settings.shower_rate)
        return self._next_place()

    def pour(self, now: float, rate: float) -> float | None:
        """Takes the place of `step` during a round. A whole pause follows the round."""
        self._now, self._interrupted = now, True
        if not rate or now < self._next_pour:
            return None
        self._next_pour = now + self._gap(rate)
        return self._next_place()

    def _gap(self, rate: float) -> float:
        return self._rng.uniform(0.6, 1.4) / rate

    def _next_place(self) -> float:
        place, self._place = self._place, (self._place + STRIDE + self._rng.uniform(-SCATTER, SCATTER)) % 1.0
        return place
