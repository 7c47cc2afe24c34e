"""Tells a hand from a necktie, an ear or a fold of cloth that MediaPipe has taken for one."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.sensing.hands.crop import Crop
from water_wall_ros.sensing.hands.identity import apart
from water_wall_ros.sensing.hands.landmarker import Landmarker
from water_wall_ros.sensing.hands.sighting import Sighting

# The crop's side in palm lengths, for each try in turn.
CROP_PALMS = (6.0, 9.0, 4.5, 12.0)
# The mean distance between like joints of the two readings, in palm lengths.
AGREEMENT_PALMS = 0.3


def bears_mirroring(landmarker: Landmarker, rgb: NDArray[np.uint8], hand: Sighting, tries: int) -> bool:
    """Whether a fresh search of the mirrored picture finds the same joints.

    Once MediaPipe follows a phantom it stays sure of it, but it rarely finds the same one twice.
    """
    x, y = hand.centre
    cutting = Crop(x, y, CROP_PALMS[tries % len(CROP_PALMS)] * hand.size).cut(rgb)
    if not (found := landmarker.detect(cutting.picture[:, ::-1])):
        return False
    landmarker.forget()
    unmirrored = (found[0].landmarks * (-1, 1, 1) + (1, 0, 0)).astype(np.float32)
    return apart(hand, Sighting(cutting.to_image(unmirrored))) < AGREEMENT_PALMS
