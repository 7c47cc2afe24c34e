"""The idle show's script, which the water and the picture both follow."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.base.model.easing import ramp
from water_wall_ros.base.model.shapes import Point2

LOOP_S = 19.0
# When, within the loop, the cup is drawn, and when it is erased.
DRAW, ERASE = (2.5, 5.0), (8.8, 10.8)

# In units of the ghost's size.
CUP_HALF_WIDTH, CUP_DEPTH, LINE_RADIUS = 0.17, 0.17, 0.0067
_SEGMENTS = 40


class Ghost(NamedTuple):
    seconds: float  # for which it has played
    centre: Point2  # of its cup's rim
    size: float  # in metres

    def cup_at(self, share: ArrayLike) -> NDArray[np.float64]:
        """From 0 on the left rim to 1 on the right."""
        angle = math.pi * np.asarray(share)
        return self.centre - self.size * np.stack(
            [CUP_HALF_WIDTH * np.cos(angle), CUP_DEPTH * np.sin(angle)], -1
        )

    @property
    def drawn(self) -> float:
        """The share of the cup that stands."""
        drawn, erased = (ramp(self.seconds % LOOP_S, *act) for act in (DRAW, ERASE))
        return drawn - erased

    def line(self) -> NDArray[np.float64]:
        """Its points. It grows a whole segment at a time, so the solver's solids seldom change."""
        return self.cup_at(np.arange(round(self.drawn * _SEGMENTS) + 1) / _SEGMENTS)
