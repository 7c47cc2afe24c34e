"""720p frames with real or simulated hands at known places and sizes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice

import cv2
import numpy as np

from benchmarks.hands.clips import Clip, paste
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.hands.hand import MIDDLE_KNUCKLE, WRIST, Hand, palm_centre
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker
from water_wall_ros.sensing.visitor.drawing import backdrop, draw_hands

WIDTH, HEIGHT, FPS = 1280, 720, 30

Place = tuple[float, float]  # pixels
# Draws one moment of an open hand: the picture, the frame's number, where the palm goes, and its length.
Actor = Callable[[RgbImage, int, Place, float], None]

_REAL_FRAMES = 12


class Hall:
    """A blotchy background. When `busy` it drifts, so that change gives no hint of where a hand is."""

    def __init__(self, busy: bool = False) -> None:
        blotches = np.random.default_rng(0).integers(0, 110, (HEIGHT // 40, WIDTH // 20, 3), np.uint8)
        self._picture = backdrop(2 * WIDTH, HEIGHT) + cv2.resize(blotches, (2 * WIDTH, HEIGHT))
        self._pixels_per_frame = 12 if busy else 0

    def frame(self, number: int) -> RgbImage:
        left = abs(number * self._pixels_per_frame % (2 * WIDTH) - WIDTH)
        return np.array(self._picture[:, left : left + WIDTH], np.uint8)


def simulated_hand(picture: RgbImage, number: int, place: Place, size: float) -> None:
    draw_hands(picture, [pose_hand(place, size, roll=0.15 * math.sin(number / 9))])


def lone_hand(frames: int) -> Iterator[RgbImage]:
    """One near hand that circles."""
    hall = Hall()
    for number in range(frames):
        picture, turn = hall.frame(number), number / 15
        place = (WIDTH * (0.5 + 0.2 * math.cos(turn)), HEIGHT * (0.55 + 0.15 * math.sin(turn)))
        simulated_hand(picture, number, place, 0.1 * WIDTH)
        yield picture


def real_hands(clips: Sequence[Clip]) -> list[Actor]:
    """From each clip of one hand, the start of its longest open stretch, pasted with its own background."""
    actors = []
    for clip in clips:
        stretches = [interval.frames for interval in clip.intervals if interval.label == "open"]
        if clip.hands == 1 and stretches:
            start = max(stretches, key=len).start
            pictures = list(islice(clip.frames(), start, start + _REAL_FRAMES))
            with closing(HandTracker(TrackerSettings(max_hands=1))) as tracker:
                hands = [
                    hand for number, rgb in enumerate(pictures) for hand in tracker.track(rgb, number / FPS)
                ]
            if hands:
                actors.append(_replaying(pictures, hands))
    return actors


def _replaying(pictures: list[RgbImage], hands: list[Hand]) -> Actor:
    points = np.mean([hand.pixels((pictures[0].shape[1], pictures[0].shape[0])) for hand in hands], axis=0)
    palm, length = palm_centre(points), math.dist(points[WRIST], points[MIDDLE_KNUCKLE])
    # Only the hand's surroundings are kept, so that one actor does not hide another.
    corner = np.maximum(palm - 1.8 * length, 0).astype(int)
    right, bottom = (palm + 1.8 * length).astype(int)
    there_and_back = [picture[corner[1] : bottom, corner[0] : right] for picture in pictures + pictures[::-1]]

    def draw(picture: RgbImage, number: int, place: Place, size: float) -> None:
        left, top = np.rint(place - (palm - corner) * size / length).astype(int)
        paste(picture, there_and_back[number % len(there_and_back)], size / length, left, top)

    return draw


def hand_at(hands: Sequence[Hand], place: Place, size: float) -> Hand | None:
    """The hand whose palm is within a palm's length of `place`."""
    distances = {hand: math.dist(hand.palm * (WIDTH, HEIGHT), place) for hand in hands}
    return min((hand for hand in hands if distances[hand] < size), key=distances.__getitem__, default=None)
