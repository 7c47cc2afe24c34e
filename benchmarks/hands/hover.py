"""A gap that hovers at the closing threshold."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from benchmarks.hands.scoring import Reading
from benchmarks.hands.stage import FPS, HEIGHT, WIDTH
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.hands.hand import Hand, HandFrame

SECONDS = 10
PALM = 0.1 * WIDTH
# Standard deviation on x, y and z of every landmark, in palm lengths: several times MediaPipe's own.
NOISE = (0.03, 0.03, 0.06)


def _hand(joints: NDArray[np.float64]) -> Hand:
    return Hand(1, (joints / (WIDTH, HEIGHT, WIDTH)).astype(np.float32))


def hovering(gap: Callable[[Hand], float], threshold: float, seed: int) -> list[HandFrame]:
    """A hand posed so that its `gap` is `threshold`, with noise on its landmarks."""

    def posed(pinch: float) -> NDArray[np.float64]:
        return pose_hand((WIDTH / 2, HEIGHT / 2), PALM, pinch=pinch)

    joints = posed(brentq(lambda pinch: gap(_hand(posed(pinch))) - threshold, 0.0, 1.0))
    noise = np.random.default_rng(seed).normal(0.0, PALM * np.array(NOISE), (SECONDS * FPS, *joints.shape))
    return [HandFrame("bench", (_hand(joints + one),), WIDTH, HEIGHT, i / FPS) for i, one in enumerate(noise)]


def changes(readings: Sequence[Reading]) -> int:
    return sum(one is not other for one, other in pairwise([Grip.OPEN, *(frame[0][1] for frame in readings)]))
