"""Shows stills and footage to the tracker as a station would see them, and notes what the wall would do."""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from benchmarks.hands.people.manifest import Footage, Still, empty_frame, palm_pixels
from benchmarks.hands.stage import HEIGHT, WIDTH, hand_at
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.hands.clock import FEWEST_MISSES
from water_wall_ros.sensing.hands.gestures import GestureTracker, GripEvent
from water_wall_ros.sensing.hands.hand import Hand
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.sensing import Sensing

FPS = 24
# A still is judged in the last of these frames, 0.42 s after it appears.
SHOWN_FRAMES = 11
# Slow frames of an empty room come first, for long enough that the last hand loses its id.
EMPTY_FRAMES, EMPTY_FRAME_S = FEWEST_MISSES + 1, 0.25


class Station:
    """`body_tracker`, `hand_tracker` and `gesture`, with their default settings."""

    def __init__(self) -> None:
        self._sensing = Sensing(TrackerSettings(), GestureSettings(), BodySettings(), print, study=True)
        self._wall = GestureTracker(GestureSettings())
        self.hands: tuple[Hand, ...] = ()
        self.grips: dict[int, Grip] = {}  # of every hand, engaged or not
        self.shaped: list[GripEvent] = []  # what the wall would do without engagement
        self.acted: list[GripEvent] = []

    def see(self, rgb: RgbImage, seconds: float) -> None:
        sight = self._sensing.see(rgb, seconds)
        self.hands = sight.frame.hands
        self.grips = {pointer.id: pointer.grip for pointer in sight.pointers.pointers}
        self.shaped += sight.events
        self.acted += self._wall.update(sight.frame.engaged())[1]

    def close(self) -> None:
        self._sensing.close()


@dataclass(frozen=True)
class Outcome:
    still: Still
    grip: Grip | None  # None when the hand was not found
    engaged_s: float  # from its appearing; infinite if it was not engaged


def show_stills(
    stills: Iterable[Still], metres: float, light: Callable[[RgbImage], RgbImage]
) -> list[Outcome]:
    """Each appears at a random place, on alternate sides so as not to be taken for the last."""
    random, outcomes, seconds = np.random.default_rng(0), [], 0.0
    with closing(Station()) as station:
        for index, still in enumerate(stills):
            place = (
                (random.uniform(0.12, 0.42) + index % 2 * 0.46) * WIDTH,
                random.uniform(0.25, 0.7) * HEIGHT,
            )
            frame, engaged_s, hand = still.frame(metres, place), math.inf, None
            for _ in range(EMPTY_FRAMES):
                station.see(light(empty_frame()), seconds := seconds + EMPTY_FRAME_S)
            for number in range(SHOWN_FRAMES):
                station.see(light(frame), seconds := seconds + 1 / FPS)
                hand = hand_at(station.hands, place, 1.5 * palm_pixels(metres))
                if hand and hand.engaged:
                    engaged_s = min(engaged_s, number / FPS)
            outcomes.append(Outcome(still, station.grips.get(hand.id) if hand else None, engaged_s))
    return outcomes


def play(footage: Footage, rate: float) -> tuple[Station, float]:
    """A station that has seen it all, and the seconds that it lasts."""
    with closing(Station()) as station:
        seconds = 0.0
        for seconds, frame in footage.frames(rate):
            station.see(frame, seconds)
    return station, seconds


def starts(events: Iterable[GripEvent]) -> int:
    """Lines and erasures."""
    return sum(event.grip is not Grip.OPEN for event in events)
