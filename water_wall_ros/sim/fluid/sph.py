"""Smoothed-particle hydrodynamics: density, pressure, forces and foam.

The kernel is Wendland's C2, W = (1 - r)^4 (1 + 4 r), with gradient -20 w r, where w = (1 - r)^3. Each loop
holds a batch of eight particles in its lanes, and visits their neighbours one by one.
"""

import numpy as np

from water_wall_ros.base.kernels.compiling import inlined, stage
from water_wall_ros.base.kernels.lanes import (
    WIDTH,
    Lanes,
    load,
    maximum,
    minimum,
    pick,
    spread,
    sqrt,
    store,
    where,
)
from water_wall_ros.sim.fluid import constants, tables
from water_wall_ros.sim.fluid.constants import CORE_STIFFNESS, CORE_WEIGHT, COURANT_NUMBER, REST_SUM
from water_wall_ros.sim.fluid.contacts import TINY
from water_wall_ros.sim.fluid.tables import (
    DENSITY,
    END,
    FOAM,
    PRESSURE,
    SLACK,
    VX,
    VY,
    Pairs,
    Records,
    Table,
    X,
    Y,
)

# The factor in the kernel's gradient. Pressures are stored times this, to spare the inner loop a product.
GRADIENT = 20 / REST_SUM


@inlined
def neighbour(pairs: Pairs, pair: np.intp) -> np.intp:
    return np.intp(pairs.neighbour[np.uintp(pair)])


@inlined
def _closeness(dx: Lanes, dy: Lanes) -> Lanes:
    return maximum(1.0 - sqrt(dx * dx + dy * dy), 0.0)


@stage
def find_pressures(particles: Table, scratch: Table, batches: Records, pairs: Pairs) -> None:
    """rho_i = sum_j W_ij + the solids' share, and P_i = c^2 (rho_i - 1 - slack_i), down to a slight tension.

    Slack is over-density that a particle puts up with. It takes whatever passes MAX_OVER_DENSITY and is
    given back slowly, so crushed water swells again instead of exploding.
    """
    for batch in batches:
        first, count = batch.first, batch.count
        x, y = load(particles, X, first), load(particles, Y, first)
        total = spread(0.0)
        pair = np.intp(batch.first_pair)
        while neighbour(pairs, pair) != END:
            j = neighbour(pairs, pair)
            closeness = _closeness(x - pick(particles, X, j), y - pick(particles, Y, j))
            weight = closeness * closeness * closeness
            store(pairs.weight, 0, pair * WIDTH, WIDTH, weight)
            total += weight * (closeness * (5.0 - 4.0 * closeness))
            pair += 1
        solid = load(scratch, tables.SOLID, first)
        density = total * (1 / REST_SUM) + solid
        slack = load(particles, SLACK, first)
        ease = constants.RELEASE_BELOW - (density - 1.0 - slack)
        slack -= minimum(maximum(ease, 0.0), constants.SLACK_RELEASE)
        most = where(
            solid < constants.WEDGED_DENSITY, constants.MAX_OVER_DENSITY, constants.WEDGED_OVER_DENSITY
        )
        if batch.near_figure:
            touching = load(scratch, tables.FIGURE_GAP, first) < constants.SOLID_RANGE
            most = where(touching, minimum(most, constants.FIGURE_OVER_DENSITY), most)
        slack = maximum(minimum(slack, density - 1.0), maximum(density - 1.0 - most, 0.0))
        excess = density - 1.0 - slack
        lead = constants.SOUND_DAMPING * (density - load(particles, DENSITY, first))
        least = where(load(particles, FOAM, first) < 0.0, 0.0, -constants.TENSION)
        excess = maximum(where(excess < 0.0, excess, excess + lead), least)
        store(particles, DENSITY, first, count, density)
        store(particles, SLACK, first, count, slack)
        store(scratch, PRESSURE, first, count, (COURANT_NUMBER**2 * GRADIENT) * excess)


@stage
def find_velocities(
    particles: Table, scratch: Table, batches: Records, pairs: Pairs, gravity: float, viscosity: float
) -> None:
    """a_i = sum_j (P_i + P_j + core(w_ij) - viscosity v_ij . r_ij) w_ij r_ij + P_i push_i + gravity.

    Each pair's forces are equal, opposite and along the line between them, which conserves momentum.
    """
    for batch in batches:
        first, count = batch.first, batch.count
        x, y = load(particles, X, first), load(particles, Y, first)
        vx, vy = load(particles, VX, first), load(particles, VY, first)
        pressure = load(scratch, PRESSURE, first)
        own = pressure - CORE_STIFFNESS * CORE_WEIGHT
        ax = ay = spread(0.0)
        pair = np.intp(batch.first_pair)
        while neighbour(pairs, pair) != END:
            j = neighbour(pairs, pair)
            dx, dy = x - pick(particles, X, j), y - pick(particles, Y, j)
            weight = load(pairs.weight, 0, pair * WIDTH)
            push = own + pick(scratch, PRESSURE, j)
            if viscosity > 0.0:
                push -= viscosity * ((vx - pick(particles, VX, j)) * dx + (vy - pick(particles, VY, j)) * dy)
            push = (push + CORE_STIFFNESS * maximum(weight, CORE_WEIGHT)) * weight
            ax += push * dx
            ay += push * dy
            pair += 1
        against_solids = maximum(pressure, 0.0) * (1 / GRADIENT)
        froth = where(pressure < 0.0, 0.0, maximum(load(particles, FOAM, first), 0.0))
        kept = 1.0 - constants.FRICTION * load(scratch, tables.GRIP, first) - constants.FOAM_DRAG * froth
        vx = vx * kept + ax + against_solids * load(scratch, tables.PUSH_X, first)
        vy = vy * kept + ay + against_solids * load(scratch, tables.PUSH_Y, first) - gravity
        store(scratch, tables.NEXT_VX, first, count, vx)
        store(scratch, tables.NEXT_VY, first, count, vy)


@stage
def whip_foam(
    particles: Table, batches: Records, pairs: Pairs, calm: float, gain: float, kept: float
) -> None:
    """Foam grows where neighbours' velocities differ by more than `calm` (root mean square), and fades."""
    for batch in batches:
        first = batch.first
        x, y = load(particles, X, first), load(particles, Y, first)
        vx, vy = load(particles, VX, first), load(particles, VY, first)
        weights, churn = spread(TINY), spread(0.0)
        pair = np.intp(batch.first_pair)
        while neighbour(pairs, pair) != END:
            j = neighbour(pairs, pair)
            weight = _closeness(x - pick(particles, X, j), y - pick(particles, Y, j))
            dvx, dvy = vx - pick(particles, VX, j), vy - pick(particles, VY, j)
            weights += weight
            churn += weight * (dvx * dvx + dvy * dvy)
            pair += 1
        born = minimum(gain * maximum(sqrt(churn / weights) - calm, 0.0), 1.0)
        before = load(particles, FOAM, first)
        foam = maximum(before * kept - constants.FOAM_FLOOR, 0.0)
        unstirred = where(born < TINY, minimum(before, 0.0), 0.0)
        store(particles, FOAM, first, batch.count, foam + born * (1.0 - foam) + unstirred)
