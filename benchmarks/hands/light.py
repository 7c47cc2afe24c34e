"""Simulated light: a dark hall, a wall that lights its visitors blue, a slow shutter, and projected water."""

from collections.abc import Callable
from functools import cache
from itertools import count

import cv2
import numpy as np

from water_wall_ros.sensing.camera.encodings import RgbImage

DARK_GAIN, DARK_NOISE_LEVELS = 0.25, 5.0
BLUE_GAINS = (0.18, 0.38, 0.70)
STREAK_PIXELS = 14
# The light in the middle of a thread of water. Threads are about 8 pixels wide, and 50 apart.
THREAD_GAINS = (0.68, 0.88, 1.05)
THREAD_CELL, THREAD_LEVEL, FALL_PIXELS = (28, 80), 0.2, 12

# Fresh noise for each frame would take longer than tracking it, so each takes another stretch of this.
_NOISE_VALUES = 2**22
_random = np.random.default_rng(0)
_noise = _random.normal(0.0, DARK_NOISE_LEVELS, _NOISE_VALUES).round().astype(np.int8)


def dark(picture: RgbImage) -> RgbImage:
    noise = np.resize(np.roll(_noise, _random.integers(_NOISE_VALUES)), picture.shape)
    return np.asarray(cv2.addWeighted(picture, DARK_GAIN, noise, 1.0, 0.0, dtype=cv2.CV_8U))


def blue(picture: RgbImage) -> RgbImage:
    return np.asarray(cv2.transform(picture, np.diag(BLUE_GAINS)))


def blurred(picture: RgbImage) -> RgbImage:
    return np.asarray(cv2.blur(picture, (STREAK_PIXELS, 1)))


@cache
def _threads(height: int, width: int) -> RgbImage:
    """Gains in 200ths: the lines on which smooth noise is zero are pale, and the rest is blue."""
    cells = np.random.default_rng(0).normal(size=(height // THREAD_CELL[1] + 2, width // THREAD_CELL[0] + 2))
    noise = cv2.resize(cells, (width, height), interpolation=cv2.INTER_CUBIC)
    pale = np.exp(-((noise / THREAD_LEVEL) ** 2))[..., None]
    return np.asarray(200 * (BLUE_GAINS + pale * np.subtract(THREAD_GAINS, BLUE_GAINS)), np.uint8)


_falls = count(0, FALL_PIXELS)


def under_water(picture: RgbImage) -> RgbImage:
    """The threads have fallen a little further at each call."""
    height, width = picture.shape[:2]
    top = -next(_falls) % (3 * height)
    return np.asarray(cv2.multiply(picture, _threads(4 * height, width)[top : top + height], scale=1 / 200))


LIGHTS: dict[str, Callable[[RgbImage], RgbImage]] = {
    "white": lambda picture: picture,
    "dark": dark,
    "blue": blue,
    "blurred": blurred,
    "water": under_water,
}
