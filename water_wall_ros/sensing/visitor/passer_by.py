"""A second simulated person, who walks in, lifts their arms into the water, and leaves."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

# In metres on the default wall. They keep to the left while the visitor draws on the right.
HEIGHT = 1.3
# Seconds into the show, with where they are and how far their arms are raised, in degrees from hanging.
_TIMES = (3.0, 5.0, 6.0, 7.5, 8.3, 9.1, 10.0, 12.0)
_PLACES = (-0.8, 0.45, 0.45, 0.45, 0.45, 0.45, 0.45, -0.8)
_ARMS = (10.0, 10.0, 110.0, 110.0, 50.0, 120.0, 10.0, 10.0)
_STRIDE_M = 0.8

_SKIN, _HAIR, _SHIRT, _TROUSERS = (196, 140, 108), (40, 28, 22), (176, 44, 52), (30, 38, 72)
_SUBPIXELS = 4


def draw_passer_by(frame: NDArray[np.uint8], to_pixels: NDArray[np.float64], seconds: float) -> None:
    """`to_pixels` is the 2 x 3 matrix from the wall to the frame. Their sleeves hide their hands."""
    if not _TIMES[0] < seconds < _TIMES[-1]:
        return
    x, raised = float(np.interp(seconds, _TIMES, _PLACES)), math.radians(np.interp(seconds, _TIMES, _ARMS))
    step = 0.07 * math.sin(math.tau * (x - _PLACES[1]) / _STRIDE_M)

    def limb(colour: tuple[int, int, int], radius: float, *joints: tuple[float, float]) -> None:
        """In shares of their height. It is brighter along its middle, as if round."""
        on_wall = np.array([(x + HEIGHT * across, HEIGHT * up, 1.0) for across, up in joints])
        points = np.rint(on_wall @ to_pixels.T * 2**_SUBPIXELS).astype(np.int32)
        for share, light in ((1.0, 0.72), (0.75, 0.88), (0.4, 1.0)):
            width = max(round(2 * share * radius * HEIGHT * abs(to_pixels[0, 0])), 1)
            shade = [light * part for part in colour]
            cv2.polylines(frame, [points], False, shade, width, cv2.LINE_AA, _SUBPIXELS)

    for side in (-1, 1):
        limb(
            _TROUSERS, 0.05, (0.05 * side, 0.48), ((0.06 + step / 2) * side, 0.25), ((0.07 + step) * side, 0)
        )
        shoulder = (0.1 * side, 0.77)
        elbow = (shoulder[0] + 0.16 * side * math.sin(raised), shoulder[1] - 0.16 * math.cos(raised))
        cuff = (elbow[0] + 0.17 * side * math.sin(1.25 * raised), elbow[1] - 0.17 * math.cos(1.25 * raised))
        limb(_SHIRT, 0.038, (0.0, 0.78), shoulder, elbow, cuff)
    limb(_SHIRT, 0.105, (0.0, 0.55), (0.0, 0.71))
    limb(_SKIN, 0.03, (0.0, 0.81), (0.0, 0.87))
    limb(_HAIR, 0.066, (0.0, 0.92), (0.0, 0.935))
    limb(_SKIN, 0.056, (0.0, 0.885), (0.0, 0.91))
    for side in (-1, 1):
        limb(_HAIR, 0.007, (0.018 * side, 0.91), (0.028 * side, 0.91))
    limb((130, 60, 56), 0.005, (-0.016, 0.865), (0.0, 0.86), (0.016, 0.865))
