"""Simulated light: a dark hall, and a wall that lights its visitors blue."""

from collections.abc import Callable

import cv2
import numpy as np

from water_wall_ros.sensing.camera.encodings import RgbImage

DARK_GAIN, DARK_NOISE_LEVELS = 0.25, 5.0
BLUE_GAINS = (0.18, 0.38, 0.70)


# Fresh noise for each frame would take longer than tracking it, so each takes another stretch of this.
_NOISE_VALUES = 2**22
_random = np.random.default_rng(0)
_noise = _random.normal(0.0, DARK_NOISE_LEVELS, _NOISE_VALUES).round().astype(np.int8)


def dark(picture: RgbImage) -> RgbImage:
    noise = np.resize(np.roll(_noise, _random.integers(_NOISE_VALUES)), picture.shape)
    return np.asarray(cv2.addWeighted(picture, DARK_GAIN, noise, 1.0, 0.0, dtype=cv2.CV_8U))


def blue(picture: RgbImage) -> RgbImage:
    return np.asarray(cv2.transform(picture, np.diag(BLUE_GAINS)))


LIGHTS: dict[str, Callable[[RgbImage], RgbImage]] = {
    "white": lambda picture: picture,
    "dark": dark,
    "blue": blue,
}
