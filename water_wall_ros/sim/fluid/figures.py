"""What particles feel of people: a third kind of solid, which is a grid of distances and velocities."""

import math

from water_wall_ros.base.kernels.compiling import stage
from water_wall_ros.base.kernels.grids import nearest, sample
from water_wall_ros.base.kernels.lanes import pick
from water_wall_ros.base.model.figures import Figures
from water_wall_ros.sim.fluid import tables
from water_wall_ros.sim.fluid.constants import FIGURE_STANDOFF, MAX_SPEED, REACH, SOLID_RANGE
from water_wall_ros.sim.fluid.contacts import FAR, TINY
from water_wall_ros.sim.fluid.tables import Records, Table, Tank, X, Y


@stage
def mark_batches(particles: Table, batches: Records, figures: Figures, tank: Tank) -> None:
    """Notes which batches can meet a figure before the next sort."""
    across, up = tank.metres / figures.cell_width, tank.metres / figures.cell_height
    reach = (REACH + SOLID_RANGE) * tank.metres + figures.cell_width
    for batch in batches:
        for i in range(batch.first, batch.first + batch.count):
            column, row = pick(particles, X, i) * across, pick(particles, Y, i) * up
            if nearest(figures.distance, column, row) < reach:
                batch.near_figure = 1
                break


@stage
def find_figures(
    particles: Table, scratch: Table, batches: Records, figures: Figures, tank: Tank, seconds_left: float
) -> None:
    """Fills their rows of `scratch`. `figures` are where the step leaves them, in `seconds_left`."""
    across, up = tank.metres / figures.cell_width, tank.metres / figures.cell_height
    felt_within = (SOLID_RANGE + MAX_SPEED) * tank.metres + figures.cell_width
    for batch in batches:
        for i in range(batch.first, batch.first + batch.count * batch.near_figure):
            column, row = pick(particles, X, i) * across, pick(particles, Y, i) * up
            if nearest(figures.distance, column, row) > felt_within:
                scratch[tables.FIGURE_GAP, i] = FAR
                continue
            distance, nx, ny = sample(figures.distance, column, row)
            scale = 1.0 / math.sqrt(nx * nx + ny * ny + TINY)
            nx, ny = nx * scale, ny * scale
            speed = nearest(figures.vx, column, row) * nx + nearest(figures.vy, column, row) * ny
            gap = (distance + speed * seconds_left) / tank.metres if distance > -figures.reach else FAR
            scratch[tables.FIGURE_GAP, i] = gap - FIGURE_STANDOFF
            scratch[tables.FIGURE_NX, i], scratch[tables.FIGURE_NY, i] = nx, ny
            scratch[tables.FIGURE_SPEED, i] = speed * tank.seconds / tank.metres
