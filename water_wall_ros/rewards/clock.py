"""The time by which stock is given, which does not follow a clock that jumps ahead."""

import math
import time
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from water_wall_ros.base.files.paths import write_atomically

# A clock that disagrees with the wall for this many seconds of running is right after all.
TRUST_CLOCK_AFTER_S = 24 * 3600
# A step of up to this many seconds is a correction, and not a jump.
STEP_S = 600


class StockDay(NamedTuple):
    day: date  # whose stock is given
    share: float | None  # of its open time that is over; None for a day with no hours


def uptime() -> float:
    """Steady seconds, which on Linux go on while the computer is suspended."""
    return time.clock_gettime(time.CLOCK_BOOTTIME) if hasattr(time, "CLOCK_BOOTTIME") else time.monotonic()


class StockClock:
    """It believes the clock at the wall's start. Through `run_folder` it outlasts the restart of a node."""

    def __init__(self, run_folder: Path | None) -> None:
        self._file = run_folder and run_folder / "stock-clock"
        self._lead = math.nan  # the most that the clock may be ahead of `uptime`
        self._agreed_at = math.inf
        self.jumped = False
        if self._file:
            with suppress(OSError, ValueError):
                self._lead = float(self._file.read_text())

    def time(self, now: float, seconds: float, not_before: date = date.min) -> float:
        """`now` is a Unix time. A jump from before the day `not_before` is a clock being put right."""
        kept = now if math.isnan(self._lead) else seconds + self._lead
        overdue = seconds - self._agreed_at >= TRUST_CLOCK_AFTER_S and self.jumped
        was_jumped = self.jumped
        self.jumped = now > kept + STEP_S and not overdue and date.fromtimestamp(kept) >= not_before
        if not (self.jumped and was_jumped):
            self._agreed_at = seconds
        if not self.jumped and not now - seconds < self._lead + 1:
            self._lead = now - seconds
            if self._file:
                with suppress(OSError):  # a restart then believes the clock
                    write_atomically(self._file, str(self._lead).encode())
        return kept if self.jumped else now
