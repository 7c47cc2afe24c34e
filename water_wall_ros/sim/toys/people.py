"""How a person's figure pushes a toy."""

import numpy as np
import pymunk
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import Figures
from water_wall_ros.base.model.state import STEP_S

# A figure is soft, as it is to the water. It gives a toy at most this acceleration, in m/s2,
_STRENGTH = 40.0
# and works it out at this many metres a second for each metre that it is in, up to a limit.
_EASING, _FASTEST_EASING = 6.0, 0.5


def shove(body: pymunk.Body, feelers: NDArray[np.complex128], figures: Figures, hinged: bool) -> None:
    """`feelers` are points of the toy's outline, in its own frame. The deepest of them is pushed out."""
    levers = feelers * np.exp(1j * body.angle)
    places = levers + complex(*body.position)
    rows, columns = figures.distance.shape
    row = np.clip(places.imag / figures.cell_height, 1, rows - 2).astype(np.intp)
    column = np.clip(places.real / figures.cell_width, 1, columns - 2).astype(np.intp)
    deepest = int(figures.distance[row, column].argmin())
    y, x, distance = row[deepest], column[deepest], figures.distance
    if not -figures.reach < (gap := float(distance[y, x])) < 0:
        return
    slope = float(distance[y, x + 1] - distance[y, x - 1]), float(distance[y + 1, x] - distance[y - 1, x])
    normal, lever = (
        pymunk.Vec2d(*slope).normalized(),
        pymunk.Vec2d(levers[deepest].real, levers[deepest].imag),
    )
    place = body.position + lever
    closing = normal.dot((float(figures.vx[y, x]), float(figures.vy[y, x]))) - normal.dot(
        body.velocity_at_world_point(place)
    )
    change = min(closing + min(-gap * _EASING, _FASTEST_EASING), _STRENGTH * STEP_S)
    # A push that points nearly at an axle would else have to be enormous.
    least = 0.1 * lever.length**2 / body.moment if hinged else 1 / body.mass
    if change > 0 and least > 0:
        impulse = change / (least + lever.cross(normal) ** 2 / body.moment)
        body.apply_impulse_at_world_point(normal * impulse, place)
