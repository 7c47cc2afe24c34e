"""People on the wall: the silhouettes that cameras report, and the fields that are made of them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.uint8]  # (height, width), top row first

# A level from here up is solid.
SOLID_LEVEL = 128
# A level from here up is drawn. Below solid, it is someone whom the water passes through.
SHOWN_LEVEL = 64

# Distances from an outline are known this far, in metres. Deeper inside, a figure acts on nothing, so one
# that covers the whole wall does not stop the water.
FIGURE_REACH_M = 0.5
# Cells in the grid that covers a wall. On the default one they are as large as particles.
GRID_CELLS = 192 * 108
# No outline moves faster, in metres a second. It bounds what a flickering one can do.
MAX_FIGURE_SPEED = 4.0


@dataclass(frozen=True, eq=False)
class Silhouette:
    """All the people that one source sees. The mask covers the wall edge to edge."""

    source: str
    mask: Mask


class Figures(NamedTuple):
    """Grids of cells that cover the wall, bottom row first. With no rows, nobody is there."""

    distance: NDArray[np.float32]  # to the nearest outline, in metres; negative inside
    vx: NDArray[np.float32]
    vy: NDArray[np.float32]
    level: Mask  # of the silhouette there
    cell_width: float = 1.0
    cell_height: float = 1.0
    reach: float = FIGURE_REACH_M


def grid_shape(wall_size: tuple[float, float]) -> tuple[int, int]:
    """The rows and columns of nearly square cells."""
    columns = min(max(round(math.sqrt(GRID_CELLS * wall_size[0] / wall_size[1])), 4), GRID_CELLS // 4)
    return max(round(GRID_CELLS / columns), 4), columns


_NOTHING = np.zeros((0, 0), np.float32)
NOBODY = Figures(_NOTHING, _NOTHING, _NOTHING, np.zeros((0, 0), np.uint8))
