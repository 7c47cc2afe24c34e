"""Keeps the picture smooth: the monitor sets the pace, and the water's resolution goes before frames do."""

from statistics import median

from water_wall_ros.base.model.state import STEP_S

# Drawing may take this share of a frame. The rest is for messages, the window and the other nodes.
_TOO_SLOW = 0.55
# When frames are being dropped, drawing is blamed if it takes this share.
_TO_BLAME = 0.3
# One step finer costs about this many times as much, and must still fit.
_STEP_COST = 1.3

_WINDOW_S = 1.0
_FIRST_WAIT_S, _LONGEST_WAIT_S = 5.0, 160.0

# The timer runs this much faster than the monitor, so that the wait for the monitor is what paces frames.
_TIMER_SHARE = 0.9
# The share of the gap between the picture's time and the clock's that each frame closes.
_CATCH_UP = 0.1


class Governor:
    """Chooses the water's coarseness. A recovery that fails doubles the next wait, so it does not pump."""

    def __init__(self, coarsest: int) -> None:
        self.coarseness = 0
        self.refresh_s = 0.0  # of a monitor that frames wait for
        self._coarsest = coarsest
        self._draws: list[float] = []
        self._elapsed = self._calm = self._gpu_s = 0.0
        self._wait, self._since_recovery = _FIRST_WAIT_S, _LONGEST_WAIT_S

    def note(self, draw_s: float, frame_s: float, gpu_s: float = 0.0) -> None:
        """Takes one frame's drawing time, the time since the frame before, and the GPU's time."""
        self._draws.append(draw_s)
        self._gpu_s = gpu_s
        self._elapsed += min(frame_s, _WINDOW_S / 4)  # one stall is not a slow machine
        if self._elapsed >= _WINDOW_S:
            period_s = max(STEP_S, self.refresh_s)
            dropping = len(self._draws) * period_s / self._elapsed < 0.92
            # A GPU slows its clock to fit the work, so its time means something only when frames are dropped.
            self._judge(max(median(self._draws), self._gpu_s * dropping) / period_s, dropping)
            self._draws, self._elapsed = [], 0.0

    def _judge(self, load: float, dropping: bool) -> None:
        self._since_recovery += self._elapsed
        overloaded = load > (_TO_BLAME if dropping else _TOO_SLOW)
        roomy = load * _STEP_COST < (_TO_BLAME if dropping else _TOO_SLOW)
        self._calm = self._calm + self._elapsed if roomy else 0.0
        if overloaded and self.coarseness < self._coarsest:
            self.coarseness += 1
            failed = self._since_recovery < 2 * _FIRST_WAIT_S
            self._wait = min(2 * self._wait, _LONGEST_WAIT_S) if failed else _FIRST_WAIT_S
        elif self._calm >= self._wait and self.coarseness:
            self.coarseness -= 1
            self._calm = self._since_recovery = 0.0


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
