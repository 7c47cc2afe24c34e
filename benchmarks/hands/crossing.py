"""Whether ids stay with their hands."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from benchmarks.hands.contenders import both
from benchmarks.hands.scoring import side_of
from benchmarks.hands.stage import FPS, HEIGHT, WIDTH, Hall, Place, hand_at
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.hands.hand import Hand, HandFrame
from water_wall_ros.sensing.visitor.drawing import draw_hands

PALM = 0.075 * WIDTH
_SETTLE_FRAMES = 20

# One frame of a scene: the picture, and where each hand truly is.
Moment = tuple[RgbImage, Sequence[Place]]


@dataclass
class IdFaults:
    swaps: int = 0  # an id went from one hand to another
    renamings: int = 0  # a hand went from one id to another

    def __add__(self, other: "IdFaults") -> "IdFaults":
        return IdFaults(self.swaps + other.swaps, self.renamings + other.renamings)


def id_faults(sightings: Iterable[tuple[object, int]]) -> IdFaults:
    """Takes pairs of a true hand and the id that it was given, in order of time."""
    owners, names = defaultdict(list), defaultdict(list)
    for truth, number in sightings:
        owners[number].append(truth)
        names[truth].append(number)
    swaps, renamings = (
        sum(one != other for run in runs.values() for one, other in pairwise(run)) for runs in (owners, names)
    )
    return IdFaults(swaps, renamings)


def side_faults(frames: Sequence[HandFrame]) -> IdFaults:
    """For a clip in which each hand keeps to its half of the image."""
    return id_faults((side_of(hand), hand.id) for frame in frames for hand in frame.hands)


def crossing(seed: int) -> Iterable[Moment]:
    """Two hands change places in 1 to 2 s, one in front of the other, at most a palm apart in height."""
    random = np.random.default_rng(seed)
    frames, rise = int(random.integers(FPS, 2 * FPS)), random.uniform(-0.5, 0.5) * PALM
    sizes, left = PALM * random.uniform(0.85, 1.15, 2), random.random(2) < 0.5
    hall = Hall()
    for number in range(-_SETTLE_FRAMES, frames + 10):
        out = 0.25 * WIDTH * math.cos(math.pi * min(max(number / frames, 0), 1))
        places = [(WIDTH / 2 - out, HEIGHT / 2 + rise), (WIDTH / 2 + out, HEIGHT / 2 - rise)]
        picture = hall.frame(0)
        draw_hands(picture, [pose_hand(places[i], sizes[i], left=bool(left[i])) for i in range(2)])
        yield picture, places


def crowd(frames: int) -> Iterable[Moment]:
    """Six hands, each circling its own spot."""
    hall = Hall()
    spots = [((index + 0.6) * WIDTH / 6.2, HEIGHT * (0.35 + 0.3 * (index % 2))) for index in range(6)]
    for number in range(frames):
        turns = [number / 8 + index for index in range(6)]
        places = [
            (x + 20 * math.cos(turn), y + 20 * math.sin(turn))
            for (x, y), turn in zip(spots, turns, strict=True)
        ]
        picture = hall.frame(0)
        draw_hands(
            picture, [pose_hand(place, 0.06 * WIDTH, left=i % 2 == 0) for i, place in enumerate(places)]
        )
        yield picture, places


def true_sightings(hands: Sequence[Hand], places: Sequence[Place]) -> list[tuple[object, int]]:
    """Which id each hand has. Nothing while two hands overlap, since nobody could then say."""
    if any(math.dist(one, other) < 1.2 * PALM for one, other in pairwise(places)):
        return []
    return [
        (truth, hand.id) for truth, place in enumerate(places) if (hand := hand_at(hands, place, PALM / 2))
    ]


def follow(scene: Iterable[Moment], max_hands: int) -> dict[str, tuple[IdFaults, int]]:
    """Each contender's faults, and how many of the true hands it has in the last frame."""
    with both(FPS, max_hands) as contenders:
        seen: dict[str, list[list[tuple[object, int]]]] = {contender.name: [] for contender in contenders}
        for picture, places in scene:
            for contender in contenders:
                seen[contender.name].append(true_sightings(contender.see(picture), places))
    return {
        name: (id_faults(pair for frame in frames for pair in frame), len(frames[-1]))
        for name, frames in seen.items()
    }
