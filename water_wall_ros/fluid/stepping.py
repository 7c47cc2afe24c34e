"""One step of the solver: the order of its stages."""

from typing import NamedTuple

from water_wall_ros.fluid.compiling import kernel, stage
from water_wall_ros.fluid.constants import SUBSTEPS_PER_SORT
from water_wall_ros.fluid.contacts import advance_movers, find_contacts
from water_wall_ros.fluid.grid import Grid, make_batches, sort_particles
from water_wall_ros.fluid.motion import move_particles
from water_wall_ros.fluid.sources import pour
from water_wall_ros.fluid.sph import find_pressures, find_velocities, whip_foam
from water_wall_ros.fluid.tables import DENSITY, SLACK, SOLID, Records, Solids, Table, Tank


class Plan(NamedTuple):
    """The numbers that one step goes by."""

    substeps: int
    threads: int
    flow: float  # the share of each emitter's width that pours
    solids_changed: bool
    foam_calm: float
    foam_gain: float
    foam_kept: float


class Progress(NamedTuple):
    count: int
    next_id: int
    front: int  # which of the two particle tables is current


@stage
def _shift_slack(particles: Table, scratch: Table, count: int, sign: float) -> None:
    for i in range(count):
        particles[SLACK, i] += sign * scratch[SOLID, i]
        particles[DENSITY, i] += sign * scratch[SOLID, i]


def _step(
    tables: Table,
    scratch: Table,
    grid: Grid,
    tank: Tank,
    spouts: Records,
    boxes: Records,
    solids: tuple[Solids, Solids, Solids, Solids],
    plan: Plan,
    progress: Progress,
) -> Progress:
    """`solids` holds the fixed ones and the movers, then both as the last step left them.

    The density that a solid adds by appearing becomes slack, so a line drawn through a pool parts it gently.
    """
    fixed, movers, old_fixed, old_movers = solids
    count, next_id, front = progress
    made, threads = 0, plan.threads
    for substep in range(plan.substeps):
        if substep % SUBSTEPS_PER_SORT == 0:
            born = pour(tables[front], count, spouts, plan.flow, next_id, grid, tank)
            next_id += born - count
            count = sort_particles(tables[front], born, tables[1 - front], grid, tank)
            front = 1 - front
            if substep == 0 and plan.solids_changed:
                made = make_batches(grid, tank, old_fixed.spans, old_movers.spans)
                find_contacts(tables[front], scratch, grid.batches[:made], old_fixed, old_movers, tank)
                _shift_slack(tables[front], scratch, count, -1.0)
            made = make_batches(grid, tank, fixed.spans, movers.spans)
        particles, batches = tables[front], grid.batches[:made]
        find_contacts(particles, scratch, batches, fixed, movers, tank)
        if substep == 0 and plan.solids_changed:
            _shift_slack(particles, scratch, count, 1.0)
        find_pressures(particles, scratch, batches)
        find_velocities(particles, scratch, batches, tank.gravity)
        move_particles(particles, scratch, batches, fixed, boxes, tank)
        advance_movers(movers.capsules)
    whip_foam(tables[front], grid.batches[:made], plan.foam_calm, plan.foam_gain, plan.foam_kept)
    return Progress(count, next_id, front)


step = kernel(_step)
