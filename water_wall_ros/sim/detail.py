"""The detail that a live wall's computer holds: found from the loads, remembered, and put into words."""

import json
from bisect import bisect
from collections import deque
from contextlib import suppress
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from platformdirs import user_state_path

from water_wall_ros.base.budget import (
    FAR_PICTURE,
    HANDS,
    KEEPING_UP,
    ORDER,
    PICTURE,
    WATER,
    Ladder,
    Load,
    judge_detail,
)
from water_wall_ros.base.files.paths import PACKAGE
from water_wall_ros.base.model.state import SETTLING_S
from water_wall_ros.base.phrase import Phrase, then
from water_wall_ros.base.system import usable_cores

# Each costs about 1.7 times the one before: a step's work goes with the cube of the detail.
DETAILS = (0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.4, 1.7, 2.0)
_USUAL = DETAILS.index(1.0)
# A computer that is not known yet starts at the usual detail, unless that is more work than this.
_FIRST_WORK = 2.0

_STATES = {
    HANDS: Phrase("The machine is too busy to follow hands well, so lines may break"),
    WATER: Phrase("The machine is too busy, and the water runs slow"),
    PICTURE: Phrase("This computer keeps up with hands and real time, but drops some frames"),
}


class Held(NamedTuple):
    """What a computer held when its detail last changed."""

    work: float  # of a step, as `usual_work` counts it, so that it tells about other scenes too
    detail: float
    scene: str


def memory_path() -> Path:
    """A wall that is kept to fewer cores is another computer."""
    return user_state_path(PACKAGE, appauthor=False) / f"detail-{usable_cores()}-cores.json"


def recall() -> Held | None:
    """The file can be lost or damaged at no cost, since the wall finds its level again."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        held = json.loads(memory_path().read_bytes())
        if held["work"] > 0:
            return Held(held["work"], float(held["detail"]), str(held["scene"]))
    return None


class DetailChooser:
    """A scene is known by its `work` at detail 1. Call `open` for each, and `judge` once a second."""

    def __init__(self) -> None:
        self._held = recall()
        self._ladders: dict[float, Ladder] = {}
        self._heard: deque[dict[str, tuple[str, Load]]] = deque([{}, {}], 2)  # in the last two seconds
        self._short: deque[int] = deque(maxlen=5)  # the first stage in the order that was short
        self._name, self._work, self._ladder, self._unsettled = "", 1.0, Ladder(_USUAL, _USUAL), SETTLING_S

    @property
    def detail(self) -> float:
        return DETAILS[self._ladder.level]

    @property
    def short_stage(self) -> str:
        """The first in the order that has been short of time for most of the last seconds, if any has."""
        return (*ORDER, "")[median_low(self._short)]

    def detail_for(self, work: float) -> float:
        """That a scene starts at."""
        if work in self._ladders:
            return DETAILS[self._ladders[work].level]
        most = self._held.work if self._held else min(work, _FIRST_WORK)
        return DETAILS[max(bisect(DETAILS, 1.001 * most, key=lambda detail: work * detail**3) - 1, 0)]

    def open(self, name: str, work: float) -> None:
        ladder = Ladder(DETAILS.index(self.detail_for(work)), len(DETAILS) - 1)
        self._name, self._work, self._ladder = name, work, self._ladders.setdefault(work, ladder)
        self.settle()

    def settle(self) -> None:
        """Passes over the next seconds, in which nodes load or wake, and the wall fills."""
        self._unsettled = SETTLING_S
        self._short.extend([len(ORDER)] * 5)

    def hear(self, name: str, stage: str, load: Load) -> None:
        """From a stage that shares the water's cores, or a `FAR_PICTURE`."""
        self._heard[-1][name] = stage, load

    def judge(self, water: Load, follows: bool = True) -> None:
        others = (self._heard[0] | self._heard[1]).values()
        self._heard.append({})
        self._unsettled -= 1
        if self._unsettled >= 0:
            return
        short = {
            stage for stage, load in others if load.kept < KEEPING_UP or (stage == HANDS and load.is_short)
        }
        if water.kept < KEEPING_UP:
            short.add(WATER)
        self._short.append(min(map(ORDER.index, short), default=len(ORDER)))
        ladder, before = self._ladder, self.detail
        # Finer water than usual could swamp the network.
        ladder.top = _USUAL if any(stage == FAR_PICTURE for stage, _ in others) else len(DETAILS) - 1
        growth = (DETAILS[min(ladder.level + 1, len(DETAILS) - 1)] / before) ** 3
        if follows and ladder.follow(judge_detail(water, others, growth)):
            self._unsettled = 1  # the others' next reports are partly from before the change
            self._remember(rose=self.detail > before)

    def in_words(self, detail: float, follows: bool) -> str:
        """What this computer holds, and what it has given up."""
        state = Phrase("This computer keeps up with everything")
        if follows and detail < 1:
            state = Phrase("This computer keeps up, because it has given up some of the water's detail")
        level = Phrase("The water's detail is {detail}, where 1 is usual.", detail=f"{detail:g}")
        return then(_STATES.get(self.short_stage, state), level)

    def _remember(self, rose: bool) -> None:
        work = max(self._work * self.detail**3, self._held.work if rose and self._held else 0.0)
        self._held = Held(work, self.detail, self._name)
        with suppress(OSError):
            memory_path().parent.mkdir(parents=True, exist_ok=True)
            memory_path().write_text(json.dumps(self._held._asdict()))
