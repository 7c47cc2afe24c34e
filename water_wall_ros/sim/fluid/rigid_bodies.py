"""Puts rigid bodies, given in SI units, into the solver's tables."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.base.kernels.lanes import WIDTH
from water_wall_ros.base.model.shapes import Point2, Region
from water_wall_ros.sim.fluid.constants import SPACING
from water_wall_ros.sim.fluid.rigid import FELT_WITHIN, SUMS
from water_wall_ros.sim.fluid.solids import Floats, outline
from water_wall_ros.sim.fluid.tables import RIGID, Rigid, Table, Tank

# In kg/m3. The wall is taken to be a metre thick.
WATER_DENSITY = 1000.0

# A body's grid has this many cells to a spacing, but no more than this many along a side.
_CELLS_A_SPACING, _MOST_CELLS = 3, 400
# A hinge holds a body as this mass would.
_HELD = 1e30


class Body(NamedTuple):
    outline: Region  # round the point that it turns about
    start: Point2  # of that point
    mass: float  # infinite for one that only turns
    inertia: float

    @property
    def region(self) -> Region:
        """Where it starts."""
        x, y = self.start
        return Region(tuple(tuple((x + a, y + b) for a, b in ring) for ring in self.outline.rings))


class RigidBodies:
    def __init__(self, bodies: Sequence[Body], tank: Tank) -> None:
        length, time = tank.metres, tank.seconds
        mass = WATER_DENSITY * (SPACING * length) ** 2
        speed, force = length / time, mass * length / time**2
        self._units = np.array([length, length, 1, speed, speed, 1 / time, force, force, force * length])
        records, planes = np.zeros(len(bodies), RIGID), [np.zeros((3, 0, 1), np.float32)]
        for record, body in zip(records, bodies, strict=True):
            sides = np.array(outline(body.outline))[:, :4] / length
            low, size = sides[:, :2].min(axis=0), np.ptp(sides[:, :2], axis=0)
            extent = size + 2 * FELT_WITHIN
            cell = max(SPACING / _CELLS_A_SPACING, extent.max() / _MOST_CELLS)
            columns, rows = np.ceil(extent / cell).astype(int).tolist()
            record["mass"], record["inertia"] = (
                min(body.mass / mass, _HELD),
                body.inertia / (mass * length**2),
            )
            (record["left"], record["bottom"]), (record["width"], record["height"]) = low, size
            record["columns"], record["rows"], record["per_cell"] = columns, rows, 1 / cell
            record["first_row"] = sum(grid.shape[1] for grid in planes)
            record["reach"] = np.hypot(sides[:, 0], sides[:, 1]).max()
            xs, ys = (
                low[axis] - FELT_WITHIN + cell * (np.arange(n) + 0.5)
                for axis, n in enumerate((columns, rows))
            )
            planes.append(_nearest_planes(xs, ys, sides))
        widest = max(grid.shape[2] for grid in planes)
        padded = [np.pad(grid, ((0, 0), (0, 0), (0, widest - grid.shape[2]))) for grid in planes]
        self.rigid = Rigid(
            records, np.concatenate(padded, axis=1), np.zeros((len(bodies), SUMS * WIDTH), np.float32)
        )
        self._table = records.view(np.float64).reshape(-1, RIGID.itemsize // 8)

    def start_step(self, motion: Floats) -> None:
        """A row of `motion` is x, y and angle, their rates, and the force and torque besides the water's."""
        self._table[:, :9] = motion / self._units
        self._table[:, 9], self._table[:, 10] = np.cos(motion[:, 2]), np.sin(motion[:, 2])

    def end_step(self, motion: Floats) -> None:
        motion[:, :6] = self._table[:, :6] * self._units[:6]


@compiled
def _nearest_planes(xs: Floats, ys: Floats, sides: Floats) -> Table:
    """For each place, d, nx and ny such that the gap near it is d + nx x + ny y."""
    planes = np.empty((3, len(ys), len(xs)), np.float32)
    for row, column in np.ndindex(len(ys), len(xs)):
        x, y = xs[column], ys[row]
        least, out_x, out_y, sign = math.inf, 0.0, 0.0, 1.0
        for side in range(len(sides)):
            dx, dy = x - sides[side, 0], y - sides[side, 1]
            ex, ey = sides[side, 2] - sides[side, 0], sides[side, 3] - sides[side, 1]
            if (sides[side, 1] <= y) != (sides[side, 3] <= y) and (dx * ey < dy * ex) == (ey > 0):
                sign = -sign
            along = min(max((dx * ex + dy * ey) / (ex * ex + ey * ey + 1e-18), 0.0), 1.0)
            dx, dy = dx - along * ex, dy - along * ey
            if dx * dx + dy * dy < least:
                least, out_x, out_y = dx * dx + dy * dy, dx, dy
        gap = sign * math.sqrt(least + 1e-18)
        nx, ny = out_x / gap, out_y / gap
        planes[0, row, column] = gap - nx * x - ny * y
        planes[1, row, column], planes[2, row, column] = nx, ny
    return planes
