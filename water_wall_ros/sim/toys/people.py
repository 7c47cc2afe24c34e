"""How a person's figure pushes a toy."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import Figures
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.sim.fluid.rigid_bodies import Body, Motion

# A figure is soft, as it is to the water. It gives a toy at most this acceleration, in m/s2,
_STRENGTH = 40.0
# and works it out at this many metres a second for each metre that it is in, up to a limit.
_EASING, _FASTEST_EASING = 6.0, 0.5


def nearest_cell(places: NDArray[np.complex128], figures: Figures) -> tuple[int, tuple[int, int]]:
    """Which of the places is nearest to a figure, or deepest in one, and its row and column."""
    rows, columns = figures.distance.shape
    row = np.clip(places.imag / figures.cell_height, 1, rows - 2).astype(np.intp)
    column = np.clip(places.real / figures.cell_width, 1, columns - 2).astype(np.intp)
    nearest = int(figures.distance[row, column].argmin())
    return nearest, (row[nearest], column[nearest])


def shove(body: Body, motion: Motion, feelers: NDArray[np.complex128], figures: Figures) -> tuple[float, ...]:
    """The change of vx, vy and spin that pushes out the deepest of `feelers`, points in the body's frame."""
    levers, distance = feelers * np.exp(1j * motion.angle), figures.distance
    deepest, (y, x) = nearest_cell(levers + complex(motion.x, motion.y), figures)
    slope = complex(distance[y, x + 1] - distance[y, x - 1], distance[y + 1, x] - distance[y - 1, x])
    if not (slope and -figures.reach < (gap := float(distance[y, x])) < 0):
        return 0.0, 0.0, 0.0
    normal = slope / abs(slope)
    arm = (normal * levers[deepest].conjugate()).imag
    closing = normal.real * (figures.vx[y, x] - motion.vx) + normal.imag * (figures.vy[y, x] - motion.vy)
    change = min(closing - arm * motion.spin + min(-gap * _EASING, _FASTEST_EASING), _STRENGTH * STEP_S)
    # A push that points nearly at an axle would else have to be enormous.
    impulse = max(change, 0.0) / (
        (1 / body.mass or 0.1 * body.reach**2 / body.inertia) + arm**2 / body.inertia
    )
    return impulse * normal.real / body.mass, impulse * normal.imag / body.mass, impulse * arm / body.inertia
