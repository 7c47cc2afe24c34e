"""What a computer that is short of time gives up, and in which order.

Hands come first, then real time, then the picture's rate, and last the water's detail. Priorities settle the
first three from moment to moment. Each stage measures its `Load`, and `judge_detail` gives detail up before
any of them has to go short for long.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from water_wall_ros.base.system import LINUX

HANDS, WATER, PICTURE = ORDER = "hands", "water", "picture"
FAR_PICTURE = "picture on another computer"
# A stage's load goes by this name in its node's diagnostics.
LOAD_KEY = "load"
# Other programs stay at 0. At 10, one of them would leave the picture only a tenth of a shared core.
_NICENESS = {HANDS: 0, WATER: 3, PICTURE: 6}

# Loads are judged this often, in seconds.
_PERIOD_S = 1.0
# A stage is short under this share of its rate, or when its work takes more than this share of the time.
KEEPING_UP, TOO_BUSY = 0.92, 0.8
# Under this share of its rate it is far short.
_FAR_SHORT = 0.6
# One that waits for a core for less than this share of the time is neither helped nor hurt by the others.
_WAITING = 0.05
# Finer water must leave its own steps within this share of the time, since visitors' pools add to them,
_AT_EASE = 0.55
# and another stage within this share, even if that one had to wait for all the added work.
_UNHARMED = 0.7
# Water that takes less than this share of a core is not spoilt for the few frames that a level would free.
_WORTH_FRAMES = 0.1
# Drawing is blamed for dropped frames if it takes this share of one.
_TO_BLAME = 0.3
# One stall counts for no more than this.
_LONGEST_JOB_S = 0.1

# A level falls after this many short periods, and rises after this many with room.
_PATIENCE, _FIRST_WAIT = 3, 15
# Each fall makes the wait for that level this many times as long, up to this many periods.
_BACK_OFF, _LONGEST_WAIT = 4, 3600


def give_way(stage: str) -> None:
    """Lowers the priority of the calling thread, and of those that it starts. Only Linux has one for each."""
    if LINUX:
        os.nice(_NICENESS[stage])


class Load(NamedTuple):
    kept: float = 1.0  # the share of its rate
    busy: float = 0.0  # the share of the time that its work takes at its full rate
    waiting: float = 0.0  # the part of that which it spends waiting for a core

    @property
    def is_short(self) -> bool:
        return self.kept < KEEPING_UP or self.busy > TOO_BUSY

    @property
    def is_crowded(self) -> bool:
        return self.waiting > _WAITING


class Gauge:
    """Measures a stage's load. One thread may do the work while another reads."""

    def __init__(self, cpu_time: Callable[[], float] = time.thread_time) -> None:
        self._cpu_time = cpu_time
        self._jobs: list[tuple[float, float]] = []
        self._since: float | None = None

    @contextmanager
    def timing(self) -> Iterator[None]:
        started, used = time.perf_counter(), self._cpu_time()
        yield
        self.add(time.perf_counter() - started, self._cpu_time() - used)

    def add(self, seconds: float, cpu_seconds: float) -> None:
        seconds = min(seconds, _LONGEST_JOB_S)
        self._jobs.append((seconds, max(seconds - cpu_seconds, 0.0)))

    def is_due(self, now: float) -> bool:
        return self._since is None or not 0 <= now - self._since < _PERIOD_S

    def take(self, now: float, job_period_s: float = 0.0) -> Load:
        """Since the last call. With no period, the stage is taken to have done every job that came."""
        jobs, elapsed = self._jobs, 0.0 if self._since is None else now - self._since
        self._jobs, self._since = [], now
        if not jobs or elapsed <= 0:
            return Load()
        span = len(jobs) * job_period_s or elapsed
        busy, waiting = (sum(column) / span for column in zip(*jobs, strict=True))
        return Load(min(span / elapsed, 1.0), busy, waiting)


class Verdict(NamedTuple):
    shortfall: int = 0  # in levels
    has_room: bool = False  # for the next level


def judge_detail(water: Load, others: Iterable[tuple[str, Load]], growth: float) -> Verdict:
    """`others` share the water's cores. The next level would make its steps `growth` times as long."""
    rivals = [(stage, load) for stage, load in others if load.is_crowded]
    own = water.busy - water.waiting
    if short := [(stage, load.kept) for stage, load in [(WATER, water), *rivals] if load.is_short]:
        if any(kept < _FAR_SHORT for _, kept in short):
            return Verdict(2)
        return Verdict(int(own > _WORTH_FRAMES or any(stage != PICTURE for stage, _ in short)))
    added = own * (growth - 1)
    fits = all(load.busy + added < _UNHARMED for _, load in rivals)
    return Verdict(0, fits and water.busy + added < _AT_EASE)


def judge_coarseness(picture: Load, gpu_share: float) -> Verdict:
    """The water is drawn coarser when the picture would be slow even with a core to itself, or is far short.

    A GPU slows its clock to fit the work, so its share means something only while frames are dropped.
    """
    alone = picture.busy - picture.waiting
    is_slow = picture.kept * picture.busy < KEEPING_UP * alone or picture.kept < _FAR_SHORT
    if is_slow and max(alone, gpu_share) > _TO_BLAME:
        return Verdict(1)
    return Verdict(0, picture.kept > TOO_BUSY and alone < _AT_EASE)


class Ladder:
    """A level from 0 to `top`. It falls soon and rises late, and later still to where it has fallen from."""

    def __init__(self, level: int, top: int) -> None:
        self.level, self.top = level, top
        self._waits: dict[int, int] = {}
        self._strain = self._calm = self._held = 0

    def follow(self, verdict: Verdict) -> bool:
        """Call it once a period. True when the level has changed."""
        self._held += 1
        self._strain = min(max(self._strain + (1 if verdict.shortfall else -1), 0), _PATIENCE)
        self._calm = self._calm + 1 if verdict.has_room else max(self._calm - 1 - self._strain, 0)
        if self._held > _LONGEST_WAIT:
            self._waits.pop(self.level, None)
        if self._strain == _PATIENCE and self.level:
            self._waits[self.level] = min(_BACK_OFF * self._waits.get(self.level, _FIRST_WAIT), _LONGEST_WAIT)
            level = max(self.level - verdict.shortfall, 0)
        else:
            level = self.level + (self._calm >= self._waits.get(self.level + 1, _FIRST_WAIT))
        if (level := min(level, self.top)) == self.level:
            return False
        self.level, self._strain, self._calm, self._held = level, 0, 0, 0
        return True
