"""What moves in a camera's view, and what has stood still for so long that it is part of the room."""

import math
from functools import reduce

import numpy as np
from numpy.typing import NDArray

# A change of this many levels of any colour, or centimetres of depth, is movement.
CHANGE = 12.0
# Nobody keeps still for this long. A poster, a dummy or a coat on a hook does.
SCENERY_S = 60.0


class Stillness:
    """Works on a thumbnail, whose averaging hides a sensor's noise. Its last axis is the channels."""

    def __init__(self, first: NDArray[np.float32], now: float) -> None:
        self._held, self._started = first.copy(), now
        self._since = np.full(first.shape[:2], now)
        self._scenery = np.full_like(first, np.inf)

    def note(self, thumbnail: NDArray[np.float32], now: float) -> None:
        """Each pixel is compared with its value when it last moved, so that a slow drift counts too."""
        moved = _differ(thumbnail, self._held, CHANGE)
        self._held[moved], self._since[moved] = thumbnail[moved], now
        np.copyto(self._scenery, self._held, where=now - self._since[..., None] > SCENERY_S)

    def moved_since(self, seconds: float) -> NDArray[np.bool_]:
        return self._since >= max(seconds, math.nextafter(self._started, math.inf))

    def scenery(self) -> NDArray[np.bool_]:
        """Where the picture is as it last was for long, even if someone has passed in front since."""
        return ~_differ(self._held, self._scenery, 2 * CHANGE)


def _differ(one: NDArray[np.float32], other: NDArray[np.float32], by: float) -> NDArray[np.bool_]:
    return reduce(np.logical_or, np.moveaxis(np.abs(one - other) > by, -1, 0))
