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
