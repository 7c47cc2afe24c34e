"""Keeps the picture smooth: the monitor sets the pace."""

# The timer runs this much faster than the monitor, so that the wait for the monitor is what paces frames.
_TIMER_SHARE = 0.9
# The share of the gap between the picture's time and the clock's that each frame closes.
_CATCH_UP = 0.1


class Pacer:
    """Frames begin unevenly but are seen evenly, so the picture moves on by whole refreshes."""

    def __init__(self, usual_period_s: float) -> None:
        self.refresh_s = 0.0  # of a monitor that sets the pace, if one does
        self._usual_period_s = usual_period_s
        self._behind_s = 0.0

    @property
    def timer_period_s(self) -> float:
        return _TIMER_SHARE * self.refresh_s or self._usual_period_s

    def step(self, elapsed_s: float) -> float:
        """How far to move the picture on, given the time since the last frame began."""
        if not self.refresh_s:
            return elapsed_s
        self._behind_s += elapsed_s
        whole_s = self.refresh_s * max(round(self._behind_s / self.refresh_s), 1)
        step_s = max(whole_s + _CATCH_UP * (self._behind_s - whole_s), 0.0)
        self._behind_s -= step_s
        return step_s
