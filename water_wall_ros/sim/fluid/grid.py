"""The neighbour grid: rows one kernel radius high, cut into narrow bins.

Particles are physically sorted by bin. All that may be near eight consecutive particles, a batch, is then
in three contiguous runs, one in each nearby row. One list of neighbours serves the whole batch.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import inlined, stage
from water_wall_ros.base.kernels.lanes import WIDTH, pick
from water_wall_ros.base.system import private_pages
from water_wall_ros.sim.fluid.constants import MARGIN, MAX_NEIGHBOURS
from water_wall_ros.sim.fluid.tables import BATCH, PARTICLE_ROWS, Pairs, Record, Records, Table, Tank, X, Y

BINS_PER_RADIUS = 4

# The grid starts this far off the wall: an empty border round the water spares every test for its edge.
ORIGIN = MARGIN + 2.0


class Grid(NamedTuple):
    starts: NDArray[np.uint32]  # each bin's first particle; the last bin takes those that have left the wall
    bins: NDArray[np.uint32]  # each particle's bin, before the sort
    order: NDArray[np.uint32]  # each particle's index before the sort
    batches: Records


def grid_shape(width: float, height: float) -> tuple[int, int]:
    """The rows and columns that cover a wall."""
    return math.ceil(height + 2 * ORIGIN), math.ceil(width + 2 * ORIGIN) * BINS_PER_RADIUS


def new_grid(tank: Tank, capacity: int) -> Grid:
    return Grid(
        starts=np.zeros(tank.rows * tank.columns + 3, np.uint32),
        bins=np.zeros(capacity, np.uint32),
        order=np.zeros(capacity, np.uint32),
        batches=np.zeros(capacity // WIDTH + tank.rows + 1, BATCH),
    )


def new_pairs(grid: Grid) -> Pairs:
    count = len(grid.batches) * MAX_NEIGHBOURS
    return Pairs(_fresh_pages(count).view(np.uint32), _fresh_pages(count * WIDTH)[None])


def _fresh_pages(count: int) -> NDArray[np.float32]:
    """Zeros that take memory only where they are written, and are aligned, so no load straddles cache lines.

    `np.zeros` would do as much for a process's first scene only. After that the heap serves it, all touched.
    """
    return np.frombuffer(private_pages(4 * count), np.float32)


@inlined
def bin_at(x: float, y: float, tank: Tank) -> int:
    row = np.int32(np.float32(y) + np.float32(ORIGIN))
    column = np.int32((np.float32(x) + np.float32(ORIGIN)) * np.float32(BINS_PER_RADIUS))
    return np.int32(row * np.int32(tank.columns) + column)  # type: ignore[return-value]


@stage
def order_particles(particles: Table, count: int, grid: Grid, tank: Tank) -> int:
    """A stable counting sort by bin. Drops the particles that have left the wall, and counts the rest."""
    starts, bins, order = grid.starts, grid.bins, grid.order
    gone = tank.rows * tank.columns
    low, right, top = np.float32(-MARGIN), np.float32(tank.width + MARGIN), np.float32(tank.height + MARGIN)
    for i in range(count):
        x, y = pick(particles, X, i), pick(particles, Y, i)
        bins[i] = bin_at(x, y, tank) if (low < x) & (x < right) & (low < y) & (y < top) else gone
    for index in range(len(starts)):
        starts[index] = 0
    # Counting two places up, and filling one place up, leaves each bin's start in its own place.
    counts, cursors = starts[2:], starts[1:]
    for i in range(count):
        counts[bins[i]] += 1
    total = 0
    for index in range(len(counts)):
        total += counts[index]
        counts[index] = total
    for i in range(count):
        place = cursors[bins[i]]
        cursors[bins[i]] = place + 1
        order[place] = i
    return np.intp(starts[gone])  # type: ignore[return-value]


@stage
def copy_in_order(particles: Table, order: NDArray[np.uint32], ordered: Table, first: int, end: int) -> None:
    """Fills the columns of `ordered` from `first` to `end`."""
    places = range(np.uintp(first), np.uintp(end))
    for i in places:
        source = order[i]
        for row in range(PARTICLE_ROWS):
            ordered[row, i] = particles[row, source]
    for row in range(PARTICLE_ROWS, len(particles)):
        for i in places:
            ordered[row, i] = particles[row, order[i]]


@inlined
def _advance_run(
    spans: Records, run: tuple[int, int], first_bin: np.intp, last_bin: np.intp
) -> tuple[int, int]:
    """The run of spans that may overlap these bins, found from the run of the batch before."""
    start, end = run
    while start < len(spans) and spans[start].furthest_bin < first_bin:
        start += 1
    while end < len(spans) and spans[end].first_bin <= last_bin:
        end += 1
    return start, end


@stage
def make_batches(grid: Grid, tank: Tank, fixed: Records, movers: Records) -> int:
    """Cuts each row of sorted particles into batches, finds what each may touch, and counts them."""
    starts, bins, order = grid.starts, grid.bins, grid.order
    made = 0
    fixed_run = mover_run = (made, made)
    for row in range(tank.rows):
        row_end: Any = np.intp(starts[(row + 1) * tank.columns])
        for first in range(np.intp(starts[row * tank.columns]), row_end, WIDTH):
            batch: Record = grid.batches[made]
            made += 1
            count = min(WIDTH, row_end - first)
            first_bin, last_bin = np.intp(bins[order[first]]), np.intp(bins[order[first + count - 1]])
            batch.first, batch.count = first, count
            batch.near_figure = batch.clear = batch.falling = 0
            for run in range(3):
                shift = (run - 1) * tank.columns
                batch.candidates[run, 0] = starts[np.uintp(first_bin + shift - BINS_PER_RADIUS)]
                batch.candidates[run, 1] = starts[np.uintp(last_bin + shift + BINS_PER_RADIUS + 1)]
            fixed_run = _advance_run(fixed, fixed_run, first_bin, last_bin)
            mover_run = _advance_run(movers, mover_run, first_bin, last_bin)
            batch.fixed[0], batch.fixed[1] = fixed_run
            batch.movers[0], batch.movers[1] = mover_run
    return made
