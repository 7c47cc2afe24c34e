"""How many honest catches from real clips get a coupon, and how many forged ones do."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.hands.clips import CLIPS_VARIABLE, find_clips
from benchmarks.rewards.catches import catches_from, pointer_frames
from benchmarks.rewards.cheats import FORGERIES, NOISY_COPIES, Booth, forged, scratch_folder
from benchmarks.rewards.scale import report_scale
from water_wall_ros.base.model.catches import Opened
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings

# Seconds between one hand's catches. A trace starts at the catch before, so quick ones have little evidence.
PERIODS = {"usual": (1.5, 1.7, 1.9), "quick": (0.5, 0.8)}

# For each kind of claim, how often each verdict came. None stands for a coupon.
Tally = dict[str, Counter[Refusal | None]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="three clips, at full size only")
    parser.add_argument(
        "--scale", action="store_true", help="instead, what a very large ledger and list cost"
    )
    parser.add_argument(
        "--clips", default="", help=f"a folder of labelled clips (default: ${CLIPS_VARIABLE})"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.scale:
        report_scale(100_000 if arguments.quick else 1_000_000)
        return 0
    cv2.setNumThreads(1)
    # A composite of other clips is a true copy of them.
    clips = [clip for clip in find_clips(arguments.clips) if "composite" not in clip.path.stem]
    if not clips:
        raise WallError(f"this benchmark needs clips of real hands; set {CLIPS_VARIABLE} or give --clips")
    variants = ["full"] if arguments.quick else ["full", "half"]
    clips = clips[1:4] if arguments.quick and len(clips) > 3 else clips
    report([[pointer_frames(clip, variant) for clip in clips] for variant in variants])
    return 0


def report(sittings: Sequence[Sequence[Sequence[PointerFrame]]]) -> None:
    """A sitting is a set of recordings, which are all compared with each other for copies."""
    for pace, periods in PERIODS.items():
        tally: Tally = defaultdict(Counter)
        for recordings in sittings:
            for period in periods:
                measure([catch for frames in recordings for catch in catches_from(frames, period)], tally)
        print(f"\nA catch every {periods[0]} to {periods[-1]} s ({pace})")
        print(f"{'':<30}{'claims':>7}{'accepted':>10}{'':>8}  refused as")
        for name, verdicts in tally.items():
            total, accepted = verdicts.total(), verdicts[None]
            reasons = ", ".join(f"{reason.value} {n}" for reason, n in verdicts.most_common() if reason)
            print(f"{name:<30}{total:>7}{accepted:>10}{accepted / total:>8.1%}  {reasons}")


def measure(catches: Sequence[Opened], tally: Tally) -> None:
    """Plays all the honest catches, then every kind of forgery of those that were accepted."""
    rng, accepted = np.random.default_rng(0), []

    def count(name: str, verdict: object) -> bool:
        tally[name][verdict if isinstance(verdict, Refusal) else None] += 1
        return not isinstance(verdict, Refusal)

    with scratch_folder() as folder:
        booth = Booth(folder, RewardSettings())
        for catch in catches:
            claim = booth.claim(catch)
            unsigned, altered = (
                replace(claim, signature=b""),
                replace(claim, catch=replace(catch, source="other")),
            )
            early = {"unsigned": booth.judge(unsigned), "altered": booth.judge(altered)}
            if count("honest", booth.judge(claim)):
                accepted.append(catch)
            for name, verdict in (early | {"replayed": booth.judge(claim)}).items():
                count(name, verdict)
        for name, forgery in (FORGERIES | NOISY_COPIES).items():
            for catch in accepted:
                count(name, booth.play(forged(catch, forgery, rng)))
