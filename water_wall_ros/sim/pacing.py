"""Keeps the fixed step in time with a clock, on a machine that may be slow or busy."""

from water_wall_ros.base.model.state import STEP_S

# Lateness up to this is made up, one extra step at a time. More is a stall, and that time is dropped.
MAX_BACKLOG_S = 6 * STEP_S
MAX_STEPS_AT_ONCE = 2


class StepClock:
    """Says how many steps are due. The clock may pause, or jump either way."""

    def __init__(self) -> None:
        self._last: float | None = None
        self.backlog_s = 0.0  # how far the world is behind the clock

    def due(self, now: float) -> int:
        elapsed = STEP_S if self._last is None else now - self._last
        self._last = now
        if not 0 <= elapsed <= MAX_BACKLOG_S:
            elapsed, self.backlog_s = STEP_S, 0.0
        self.backlog_s = min(self.backlog_s + elapsed, MAX_BACKLOG_S)
        steps = min(max(round(self.backlog_s / STEP_S), 0), MAX_STEPS_AT_ONCE)
        self.backlog_s -= steps * STEP_S
        return steps


class ParticleGovernor:
    """Lowers the particle limit while steps take too much of their 1/60 s, and raises it when they do not."""

    PERIOD_STEPS = 30
    # Shares of the step's time. Between the two the limit stays, so that it does not hunt.
    TOO_BUSY = 0.8
    AT_EASE = 0.55
    LEAST = 2500  # particles: with fewer it no longer looks like water

    def __init__(self, most: int) -> None:
        self.limit = self._most = most
        self._shares: list[float] = []

    @property
    def shedding(self) -> bool:
        return self.limit < self._most

    def update(self, step_seconds: float, particles: int) -> int:
        """Takes the time by the clock that a step took, waiting for a core included. Returns the limit."""
        self._shares.append(min(step_seconds / STEP_S, 2.0))  # one stall is no reason to shed
        if len(self._shares) == self.PERIOD_STEPS:
            share = sum(self._shares) / len(self._shares)
            self._shares.clear()
            if share > self.TOO_BUSY:
                self.limit = min(self._most, max(self.LEAST, int(0.88 * min(self.limit, particles))))
            elif share < self.AT_EASE:
                self.limit = min(self._most, int(1.05 * self.limit))
        return self.limit
