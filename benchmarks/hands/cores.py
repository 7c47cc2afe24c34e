"""How much longer two followed hands take than one, by the clock."""

import statistics
import time
from contextlib import ExitStack, closing

from benchmarks.hands import stage
from benchmarks.hands.table import heading, row
from water_wall_ros.hands.settings import TrackerSettings
from water_wall_ros.hands.tracker import HandTracker


def two_hands(actor: stage.Actor, frames: int) -> None:
    """Each tracker has just as many places as hands, so neither searches."""
    heading("Time for a frame on idle cores", "one hand, ms", "two, ms", "ratio")
    row("target", "", "", "", "<= 1.25")
    hall = stage.Hall()
    seconds: dict[int, list[float]] = {1: [], 2: []}
    with ExitStack() as stack:
        settings = {count: TrackerSettings(max_hands=count, engagement=False) for count in seconds}
        trackers = {count: stack.enter_context(closing(HandTracker(one))) for count, one in settings.items()}
        for number in range(frames):
            for count, tracker in trackers.items():
                picture = hall.frame(number)
                for across in (0.28, 0.72)[:count]:
                    actor(picture, number, (across * stage.WIDTH, 0.55 * stage.HEIGHT), 0.1 * stage.WIDTH)
                started = time.perf_counter()
                if len(tracker.track(picture, number / stage.FPS)) == count:
                    seconds[count].append(time.perf_counter() - started)
    one, two = (1000 * statistics.median(times) for times in seconds.values())
    row("720p", "", f"{one:.1f}", f"{two:.1f}", f"{two / one:.2f}")
