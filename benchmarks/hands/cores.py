"""What a followed hand costs, and how much longer two take than one. No tracker here has room to search."""

import statistics
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from benchmarks.hands import stage
from benchmarks.hands.clips import Clip
from benchmarks.hands.people.manifest import Footage
from benchmarks.hands.table import heading, row
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker


def followed_hand(clips: Sequence[Clip]) -> None:
    heading("CPU for a followed hand in a 720p frame", "ours, ms", "never carried", "ratio")
    row("target", "", "<= 9")
    spent: dict[float, list[float]] = {TrackerSettings.carry_time: [], 0.0: []}
    for clip in (clip for clip in clips if clip.hands == 1):
        with ExitStack() as stack:
            settings = [TrackerSettings(max_hands=1, carry_time=carry_s) for carry_s in spent]
            trackers = [stack.enter_context(closing(HandTracker(one))) for one in settings]
            for seconds, picture in Footage(clip.path, "", "", clip.fps).frames(clip.fps):
                for tracker, times in zip(trackers, spent.values(), strict=True):
                    started = time.process_time()
                    if any(hand.engaged for hand in tracker.track(picture, seconds)):
                        times.append(time.process_time() - started)
    ours, plain = (1000 * statistics.mean(times) for times in spent.values())
    row("clips", "", f"{ours:.1f}", f"{plain:.1f}", f"{ours / plain:.2f}")


def two_hands(actor: stage.Actor, frames: int) -> None:
    heading("Time for a frame on idle cores", "one hand, ms", "two, ms", "ratio")
    row("target", "", "", "", "<= 1.25")
    for case, carry_s in (("ours", TrackerSettings.carry_time), ("never carried", 0.0)):
        one, two = _milliseconds(actor, frames, TrackerSettings(engagement=False, carry_time=carry_s))
        row(case, "", f"{one:.1f}", f"{two:.1f}", f"{two / one:.2f}")


def _milliseconds(actor: stage.Actor, frames: int, settings: TrackerSettings) -> list[float]:
    """With one hand and with two, which do not move in step."""
    hall = stage.Hall()
    seconds: dict[int, list[float]] = {1: [], 2: []}
    with ExitStack() as stack:
        trackers = {
            count: stack.enter_context(closing(HandTracker(replace(settings, max_hands=count))))
            for count in seconds
        }
        for number in range(frames):
            for count, tracker in trackers.items():
                picture = hall.frame(number)
                for across, lead in ((0.28, 0), (0.72, 7))[:count]:
                    actor(
                        picture, number + lead, (across * stage.WIDTH, 0.55 * stage.HEIGHT), 0.1 * stage.WIDTH
                    )
                started = time.perf_counter()
                if len(tracker.track(picture, number / stage.FPS)) == count:
                    seconds[count].append(time.perf_counter() - started)
    return [1000 * statistics.mean(times) for times in seconds.values()]
