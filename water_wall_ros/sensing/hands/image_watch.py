"""Notices when a camera's images stop or freeze, or are lit so that hands will be missed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.phrase import Phrase, then
from water_wall_ros.sensing.camera.light import LAMP_LEVEL, white_of

# How long images must be missing, badly lit or all alike before that is reported.
SILENT_S = 2.0
DARK_S = 2.0
FROZEN_S = 5.0
# An image is dark when next to none of it is brighter than this. A lit hand in a dark hall is not.
DARK_LEVEL = 24
LIT_SHARE = 0.005
# Below this white, the gain that a hand needs leaves more noise than fingers.
DIM_WHITE = 30
# Light has one colour when the weakest channel of its white is under this share of the strongest.
ONE_COLOUR_SHARE = 0.12
# An image is washed out when this share of it is as bright as a lamp.
GLARE_SHARE = 0.6
# The wall's picture is falling on the scene when that is this much bluer than red, and this share of it
# changes by so many levels in every frame.
PROJECTED_BLUENESS = 1.5
PROJECTED_SHARE = 0.12
PROJECTED_LEVELS = 20
# The light is judged this often.
LIGHT_PERIOD_S = 0.25
# About this many rows are looked at.
_SAMPLED_ROWS = 48


class Complaint(NamedTuple):
    cause: str
    fix: str

    def __str__(self) -> str:
        return then(self.cause, self.fix)


DARK = Complaint(Phrase("The camera's picture is dark"), Phrase("Check the lens and the lights."))
DIM = Complaint(
    Phrase("There is too little light to see hands well"), Phrase("Light the visitors from the front.")
)
ONE_COLOUR = Complaint(
    Phrase("Light of one colour hides the visitors' hands"), Phrase("Add white light from the front.")
)
GLARE = Complaint(
    Phrase("The camera's picture is washed out"),
    Phrase("Turn the camera from windows and lamps, or shorten its 'exposure'."),
)
PROJECTED = Complaint(
    Phrase("Moving blue light, such as the projector's, hides the visitors' hands"),
    Phrase("Keep the beam off the visitors, or add white light from the front."),
)
FROZEN = Complaint(
    Phrase("The camera's picture is frozen"), Phrase("Unplug the camera and plug it in again.")
)


class ImageWatch:
    def __init__(self, now: float) -> None:
        self.restart(now)

    def restart(self, now: float) -> None:
        self._arrived_at = self._lit_at = self._changed_at = self._judged_at = now
        self._light: Complaint | None = None
        self._sample = np.zeros((0, 0, 3), np.uint8)

    def note(self, rgb: NDArray[np.uint8], live: bool, now: float) -> None:
        """Only a `live` image can be frozen: a sensor's noise changes every frame, and a drawing need not."""
        stride = max(rgb.shape[0] // _SAMPLED_ROWS, 1)
        sample = rgb[::stride, ::stride].copy()
        if now - self._judged_at >= LIGHT_PERIOD_S:
            self._light, self._judged_at = _fault_of_light(sample, self._sample), now
        if self._light is None:
            self._lit_at = now
        if not live or not np.array_equal(sample, self._sample):
            self._changed_at = now
        self._sample, self._arrived_at = sample, now

    def silent(self, now: float) -> bool:
        return now - self._arrived_at > SILENT_S

    def complaint(self) -> Complaint | None:
        """What is wrong with the images that do arrive, if anything."""
        if self._arrived_at - self._lit_at > DARK_S:
            return self._light
        return FROZEN if self._arrived_at - self._changed_at > FROZEN_S else None


def _fault_of_light(sample: NDArray[np.uint8], before: NDArray[np.uint8]) -> Complaint | None:
    if np.mean(sample.max(axis=2) > DARK_LEVEL) <= LIT_SHARE:
        return DARK
    if np.mean(sample.min(axis=2) >= LAMP_LEVEL) > GLARE_SHARE:
        return GLARE
    # A lit hand may be too small to count toward the white.
    if np.mean(sample.min(axis=2) > 2 * DARK_LEVEL) <= LIT_SHARE:
        white = white_of(sample)
        if white.max() < DIM_WHITE:
            return DIM
        if white.min() < ONE_COLOUR_SHARE * white.max():
            return ONE_COLOUR
    red, green, blue = sample.transpose(2, 0, 1)
    if sample.shape == before.shape and blue.mean() > PROJECTED_BLUENESS * red.mean():
        changed = np.abs(green.astype(np.int16) - before[..., 1]) > PROJECTED_LEVELS
        return PROJECTED if changed.mean() > PROJECTED_SHARE else None
    return None
