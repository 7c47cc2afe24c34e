"""Undoes the streak that a slow shutter leaves of a moving hand, in which a pinch seems to be open."""

import cv2
import numpy as np
from numpy.typing import NDArray

# The side of the grey copy that is worked on, and the shortest and longest streak in its pixels.
SIDE, SHORTEST, LONGEST = 96, 4, 18
# A streak is a dip in the cepstrum, at its own length and direction. A sharp hand has none this deep.
LEAST_DIP = 0.11
# The power below which a wave is grain, and the share of noise that the Wiener filter allows for.
GRAIN_POWER, NOISE_SHARE = 300.0, 0.02

_WINDOW = cv2.createHanningWindow((SIDE, SIDE), cv2.CV_32F)
_DOWN, _ACROSS = np.meshgrid(*[np.fft.fftfreq(SIDE)] * 2, indexing="ij")
_LENGTHS = SIDE * np.hypot(_DOWN, _ACROSS)
_LIKELY = ((_LENGTHS >= SHORTEST) & (_LENGTHS <= LONGEST)).astype(np.uint8)


def unstreaked(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The picture itself when it shows no streak."""
    grey = cv2.resize(cv2.extractChannel(rgb, 1), (SIDE, SIDE)).astype(np.float32)
    waves = cv2.dft(grey * _WINDOW, flags=cv2.DFT_COMPLEX_OUTPUT)
    power = np.log(waves[..., 0] ** 2 + waves[..., 1] ** 2 + GRAIN_POWER)
    cepstrum = cv2.dft(power, flags=cv2.DFT_COMPLEX_OUTPUT | cv2.DFT_SCALE)[..., 0]
    dip, _, (x, y), _ = cv2.minMaxLoc(cepstrum, _LIKELY)
    if dip > -LEAST_DIP:
        return rgb
    passed = np.sinc(SIDE * (_ACROSS * _ACROSS[y, x] + _DOWN * _DOWN[y, x]))
    wiener = np.fft.ifft2((1 + NOISE_SHARE) * passed / (passed**2 + NOISE_SHARE)).real
    lost = cv2.filter2D(grey, -1, np.fft.fftshift(wiener)) - grey  # it mirrors the edges, which else ring
    detail = cv2.resize(lost, rgb.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return np.asarray(cv2.add(rgb, cv2.merge([detail] * 3), dtype=cv2.CV_8U), np.uint8)
