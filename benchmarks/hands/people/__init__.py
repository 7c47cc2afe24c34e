"""Grips and false starts on many people: at two distances, in hard light, and as hands are lowered."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.hands.light import LIGHTS
from benchmarks.hands.people import manifest
from benchmarks.hands.people.trials import Outcome, play, show_stills, starts
from benchmarks.hands.table import heading, row
from water_wall_ros.base.model.pointers import Grip

# Metres and light.
CASES = {
    "near": (1.5, "white"),
    "far": (2.5, "white"),
    "dark": (1.5, "dark"),
    "blue": (1.5, "blue"),
    "far-dark": (2.5, "dark"),
    "far-blue": (2.5, "blue"),
    "blurred": (1.5, "blurred"),
    "water": (1.5, "water"),
}
# The share of pinches that should be recognised, in the cases that have a target.
TARGETS = {"near": ">= 95%", "blurred": ">= 75%", "water": ">= 60%"}
GRIPS = {"pinch": Grip.PINCH, "fist": Grip.FIST}


def strangers(folder: Path, part: str, cases: Sequence[str], most: int) -> None:
    """Pinches and fists in each case, and in the near one also the shapes that must do nothing."""
    heading(
        f"Stills of the people in '{part}'", "found", "grip right", "and engaged", "median wait", "in 0.4 s"
    )
    for case in cases:
        metres, light = CASES[case]
        stills = [still for still in manifest.stills(folder, part) if case == "near" or still.label in GRIPS]
        outcomes = show_stills(_sample(stills, most), metres, LIGHTS[light])
        for label in sorted({outcome.still.label for outcome in outcomes}):
            alike = [outcome for outcome in outcomes if outcome.still.label == label]
            _tally(f"{metres} m, {light}, {label}", alike)
            if case in TARGETS and label in (GRIPS if case == "near" else ["pinch"]):
                right = sum(outcome.grip is GRIPS[label] for outcome in alike)
                row(f"  target {TARGETS[case]}", "", "", f"{right / len(alike):.0%}")
            for source in sorted({outcome.still.source for outcome in alike}) if label in GRIPS else ():
                _tally(f"  {source[:26]}", [outcome for outcome in alike if outcome.still.source == source])


def _sample(stills: Sequence[manifest.Still], most: int) -> list[manifest.Still]:
    """At most so many of each source and label, evenly spaced, so that no source decides the result."""
    groups = defaultdict(list)
    for still in stills:
        groups[still.source, still.label].append(still)
    return [
        group[index * len(group) // min(most, len(group))]
        for group in groups.values()
        for index in range(min(most, len(group)))
    ]


def _tally(case: str, outcomes: Sequence[Outcome]) -> None:
    wanted = GRIPS.get(outcomes[0].still.label, Grip.OPEN)
    waits = [outcome.engaged_s for outcome in outcomes if outcome.grip is wanted]
    met = [wait for wait in waits if math.isfinite(wait)]
    found = sum(outcome.grip is not None for outcome in outcomes)
    median = f"{statistics.median(met):.2f} s" if met else "-"
    row(case, str(len(outcomes)), found, len(waits), len(met), median, sum(wait <= 0.4 for wait in met))


def bystanders(folder: Path, part: str, rate: float, every: int) -> None:
    heading(f"People in '{part}' who do not mean to draw", "seconds", "false starts", "if all engaged")
    totals: Counter[str] = Counter()
    for footage in manifest.idle_footage(folder, part)[::every]:
        station, seconds = play(footage, rate)
        counts = {"seconds": round(seconds), "acted": starts(station.acted), "shaped": starts(station.shaped)}
        totals.update(counts)
        row(f"{footage.person} {footage.activity}"[:29], "", *counts.values())
    row("all", "", *totals.values())
    row("in two minutes; target <= 1", "", "", f"{120 * totals['acted'] / max(totals['seconds'], 1):.1f}")


def signers(folder: Path, part: str, rate: float, every: int) -> None:
    """A hand that is lowered after a fist was meant goes on erasing, as it should, and is not counted."""
    heading(f"People in '{part}' who make a sign", "lowered", "and erased", "grips meant", "and found")
    people: dict[str, list[tuple[bool, ...]]] = defaultdict(list)
    for footage, lowered in manifest.signs(folder, part)[::every]:
        grips = {event.grip for event in play(footage, rate)[0].acted}
        meant = GRIPS.get(footage.activity)
        counts = lowered and meant is not Grip.FIST
        people[footage.person].append((counts, counts and Grip.FIST in grips, bool(meant), meant in grips))
    people["all"] = [clip for clips in people.values() for clip in clips]
    for person, clips in people.items():
        row(person, "", *map(sum, zip(*clips, strict=True)))
    row("target", "", "", "<= 1 in 20", "", ">= 95%")
