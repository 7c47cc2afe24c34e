"""Grips, range, cost and identity, beside plain MediaPipe with the fixed 0.07/0.12 pinch rule."""

import argparse
import math
import os
import statistics
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.hands import cores, crossing, hover, people, reach, stage
from benchmarks.hands.clips import CLIPS_VARIABLE, VARIANTS, Clip, find_clips
from benchmarks.hands.contenders import FIXED_CLOSE, KINDS, Ours, Plain, both, fixed_gap
from benchmarks.hands.people.manifest import PEOPLE_VARIABLE
from benchmarks.hands.scoring import Score, score_clip
from benchmarks.hands.table import heading, row
from water_wall_ros.sensing.hands.hand import posture_of
from water_wall_ros.sensing.hands.settings import GestureSettings

PARTS = ("grips", "hover", "far", "cost", "cores", "identity", "strangers", "bystanders", "signers")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="two short clips at full size, and few trials")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run only these parts")
    parser.add_argument("--setting", nargs="+", choices=list(VARIANTS), help="score grips only at these")
    parser.add_argument(
        "--clips", default="", help=f"a folder of labelled clips (default: ${CLIPS_VARIABLE})"
    )
    parser.add_argument(
        "--people",
        default=os.environ.get(PEOPLE_VARIABLE, ""),
        help=f"a folder with the files that benchmarks/hands/people lists (default: ${PEOPLE_VARIABLE})",
    )
    parser.add_argument("--part", choices=("tune", "report"), default="report", help="which of those people")
    parser.add_argument("--case", nargs="+", choices=list(people.CASES), help="show stills only so")
    parser.add_argument("--rate", type=float, default=30.0, help="the most frames a second of their footage")
    parser.add_argument("--most", type=int, default=30, help="the most stills of one source and label")


def run(arguments: argparse.Namespace) -> int:
    cv2.setNumThreads(1)
    quick, parts = arguments.quick, arguments.only
    clips = find_clips(arguments.clips)
    if not clips:
        print(f"{CLIPS_VARIABLE} is not set, so grips are not scored and all hands are simulated.")
    if Plain not in KINDS:
        print("MediaPipe is not installed, so it is left out; benchmarks/README.md says how to add it.")
    if quick:
        clips = sorted(
            (clip for clip in clips if clip.hands == 1), key=lambda clip: clip.path.stat().st_size
        )[:2]
    if "grips" in parts and clips:
        _grips(clips, arguments.setting or (["full"] if quick else list(VARIANTS)))
    if "hover" in parts:
        _hover(5 if quick else 100)
    real = stage.real_hands(clips) if {"far", "cost", "cores"} & set(parts) else []
    if "far" in parts:
        _far(real, 2 if quick else 21)
    if "cost" in parts and Plain in KINDS:
        _cost(clips, 60 if quick else 240)
    if "cost" in parts:
        _second_hand(real or [stage.simulated_hand], 3 if quick else 21)
    if "cores" in parts and clips:
        cores.followed_hand(clips)
    if "cores" in parts:
        cores.two_hands(real[0] if real else stage.simulated_hand, 60 if quick else 300)
    if "identity" in parts:
        _identity(clips, 1 if quick else 10)
    if {"strangers", "bystanders", "signers"} & set(parts):
        _people(arguments)
    return 0


def _people(arguments: argparse.Namespace) -> None:
    if not arguments.people:
        print(f"\n{PEOPLE_VARIABLE} is not set, so strangers, bystanders and signers are not scored.")
        return
    folder, quick = Path(arguments.people), arguments.quick
    if "strangers" in arguments.only:
        cases = arguments.case or (["far"] if quick else list(people.CASES))
        people.strangers(folder, arguments.part, cases, 2 if quick else arguments.most)
    if "bystanders" in arguments.only:
        people.bystanders(folder, arguments.part, arguments.rate, 20 if quick else 1)
    if "signers" in arguments.only:
        people.signers(folder, arguments.part, arguments.rate, 10 if quick else 1)


def _share(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%" if whole else "-"


def _grips(clips: Sequence[Clip], variants: Sequence[str]) -> None:
    columns = ("pinches found", "hand seen", "pinch right", "releases", "fist as pinch", "fist recall")
    heading(f"Grips on {len(clips)} model-labelled clips", *columns, "false starts")
    row("target", "", "all", ">= 95%", ">= 98%", 0, "<= 1%", ">= 95%", "<= 3")
    for variant in variants:
        scores: dict[str, Score] = defaultdict(Score)
        for clip in clips:
            with both(clip.fps) as contenders:
                for picture in map(VARIANTS[variant], clip.frames()):
                    for contender in contenders:
                        contender.see(picture)
            for contender in contenders:
                readings = contender.grips(contender.frames)
                scores[contender.name] += score_clip(clip, readings, mirrored=variant == "mirrored")
        for name, score in scores.items():
            row(
                variant,
                name,
                f"{score.pinches_found} of {score.pinches}",
                _share(score.frames_with_hand, score.frames),
                _share(score.frames_right, score.frames_with_hand),
                score.releases,
                _share(score.fist_frames_as_pinch, score.fist_frames),
                _share(score.fist_frames_found, score.fist_frames) if name == Ours.name else "no rule",
                score.false_starts,
            )


def _hover(trials: int) -> None:
    heading(f"A noisy gap at the closing threshold for {hover.SECONDS} s, {trials} trials", "most changes")
    row("target", "", "<= 1")
    rules = (
        (
            Ours,
            lambda hand: posture_of(hand.pixels((stage.WIDTH, stage.HEIGHT))).pinch_gap,
            GestureSettings().pinch_close,
        ),
        (Plain, fixed_gap, FIXED_CLOSE),
    )
    for kind, gap, threshold in rules:
        runs = (kind.grips(hover.hovering(gap, threshold, seed)) for seed in range(trials))
        row("simulated landmarks", kind.name, max(map(hover.changes, runs)))


def _far(real: Sequence[stage.Actor], trials: int) -> None:
    heading(
        f"A palm of 2.8% of a 720p frame's width, {trials} places", "found in 1 s", "median wait", "then held"
    )
    row("target", "", ">= 90%", "", ">= 90%")
    kind, actors = ("real", real) if real else ("simulated", [stage.simulated_hand])
    cases = [
        (kind, actors, False, False),
        (f"{kind}, moving background", actors, True, False),
        (f"{kind}, beside a near hand", actors, False, True),
        (f"{kind}, both", actors, True, True),
    ]
    for case, cast, busy, companion in cases:
        for name, result in reach.arrivals(
            cast, reach.FAR_PALM, trials, busy=busy, companion=companion
        ).items():
            found = _share(sum(map(math.isfinite, result.waits)), trials)
            row(
                case,
                name,
                found,
                _wait(statistics.median(result.waits)),
                _share(sum(result.held), len(result.held)),
            )


def _wait(seconds: float) -> str:
    return f"{seconds:.2f} s" if math.isfinite(seconds) else "over 1 s"


def _cost(clips: Sequence[Clip], frames: int) -> None:
    heading("CPU for a frame with one hand in view and four allowed", "ours, ms", "plain, ms", "ratio")
    row("target", "", "", "", "<= 0.6")
    cases = {"simulated, 720p": [stage.lone_hand(frames)]}
    if singles := [clip.frames() for clip in clips if clip.hands == 1]:
        cases["clips"] = singles
    for case, runs in cases.items():
        costs = []
        for pictures in runs:
            with both(stage.FPS) as contenders:
                for picture in islice(pictures, frames):
                    seen = [contender.see(picture) for contender in contenders]
                    if all(seen):
                        costs.append([contender.cpu_seconds[-1] for contender in contenders])
        ours, plain = 1000 * np.mean(costs, axis=0)
        row(case, "", f"{ours:.1f}", f"{plain:.1f}", f"{ours / plain:.2f}")


def _second_hand(actors: Sequence[stage.Actor], trials: int) -> None:
    heading(f"Noticing a second near hand, {trials} arrivals", "median wait", "longest wait")
    row("target", "", "", "<= 0.35 s")
    for name, result in reach.arrivals(actors, reach.NEAR_PALM, trials, companion=True).items():
        row(
            "a palm of 10% of the width",
            name,
            _wait(statistics.median(result.waits)),
            _wait(max(result.waits)),
        )


def _identity(clips: Sequence[Clip], crossings: int) -> None:
    heading("Identity", "ids swapped", "hands renamed", "hands at end")
    row("target", "", 0)
    for clip in (clip for clip in clips if any(interval.side for interval in clip.intervals)):
        with both(clip.fps) as contenders:
            for picture in clip.frames():
                for contender in contenders:
                    contender.see(picture)
        for contender in contenders:
            faults = crossing.side_faults(contender.frames)
            row(clip.path.stem, contender.name, faults.swaps, faults.renamings)
    scenes = {
        f"simulated, {crossings} crossings": ([crossing.crossing(seed) for seed in range(crossings)], 2),
        "simulated, six hands": ([crossing.crowd(3 * stage.FPS)], 6),
    }
    for case, (runs, count) in scenes.items():
        results = [crossing.follow(scene, max(count, 4)) for scene in runs]
        for name in results[0]:
            faults = sum((result[name][0] for result in results), crossing.IdFaults())
            last = sum(result[name][1] for result in results)
            row(case, name, faults.swaps, faults.renamings, f"{last} of {count * len(runs)}")
