"""Our tracker and plain MediaPipe, behind one interface that also counts their CPU time."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec

import numpy as np

from benchmarks.hands.scoring import Reading, read_grips
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.hands.hand import INDEX_TIP, THUMB_TIP, Hand, HandFrame
from water_wall_ros.sensing.hands.model import ensure_model
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker

# The usual rule: thumb tip to index tip in image units, with hysteresis.
FIXED_CLOSE, FIXED_OPEN = 0.07, 0.12


def fixed_gap(hand: Hand) -> float:
    return math.dist(hand.landmarks[THUMB_TIP, :2], hand.landmarks[INDEX_TIP, :2])


class Contender(ABC):
    name: str

    def __init__(self, fps: float) -> None:
        self.frames: list[HandFrame] = []
        self.cpu_seconds: list[float] = []
        self._fps = fps

    def see(self, rgb: RgbImage) -> tuple[Hand, ...]:
        """Tracks the next frame, and keeps the result and its cost."""
        stamp = len(self.frames) / self._fps
        started = time.process_time()
        hands = self._track(rgb, stamp)
        self.cpu_seconds.append(time.process_time() - started)
        self.frames.append(HandFrame("bench", hands, rgb.shape[1], rgb.shape[0], stamp))
        return hands

    @staticmethod
    @abstractmethod
    def grips(frames: Sequence[HandFrame]) -> list[Reading]: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _track(self, rgb: RgbImage, stamp: float) -> tuple[Hand, ...]: ...


class Ours(Contender):
    name = "ours"

    def __init__(self, fps: float, max_hands: int) -> None:
        super().__init__(fps)
        self._tracker = HandTracker(TrackerSettings(max_hands=max_hands))

    @staticmethod
    def grips(frames: Sequence[HandFrame]) -> list[Reading]:
        return read_grips(frames)

    def close(self) -> None:
        self._tracker.close()

    def _track(self, rgb: RgbImage, stamp: float) -> tuple[Hand, ...]:
        return self._tracker.track(rgb, stamp)


class Plain(Contender):
    """MediaPipe on whole frames, with the same model. A hand's id is its place in the result."""

    name = "plain"

    def __init__(self, fps: float, max_hands: int) -> None:
        super().__init__(fps)
        import mediapipe

        tasks, self._mediapipe = mediapipe.tasks, mediapipe
        options = tasks.vision.HandLandmarkerOptions(
            tasks.BaseOptions(str(ensure_model())), tasks.vision.RunningMode.VIDEO, max_hands
        )
        self._landmarker = tasks.vision.HandLandmarker.create_from_options(options)

    @staticmethod
    def grips(frames: Sequence[HandFrame]) -> list[Reading]:
        readings: list[Reading] = []
        pinching: set[int] = set()
        for frame in frames:
            pinching = {
                hand.id
                for hand in frame.hands
                if fixed_gap(hand) < (FIXED_OPEN if hand.id in pinching else FIXED_CLOSE)
            }
            readings.append(
                [(hand, Grip.PINCH if hand.id in pinching else Grip.OPEN) for hand in frame.hands]
            )
        return readings

    def close(self) -> None:
        self._landmarker.close()

    def _track(self, rgb: RgbImage, stamp: float) -> tuple[Hand, ...]:
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))
        found = self._landmarker.detect_for_video(image, round(1000 * stamp)).hand_landmarks
        return tuple(
            Hand(number, np.array([(joint.x, joint.y, joint.z) for joint in joints], np.float32))
            for number, joints in enumerate(found, 1)
        )


# The wall does not need MediaPipe, so it is left out unless it has been installed.
KINDS = (Ours, Plain) if find_spec("mediapipe") else (Ours,)


@contextmanager
def both(fps: float, max_hands: int = 4) -> Iterator[list[Contender]]:
    """A fresh one of each. Show them each frame in turn, so that a busy machine slows both alike."""
    with ExitStack() as stack:
        yield [stack.enter_context(closing(kind(fps, max_hands))) for kind in KINDS]
