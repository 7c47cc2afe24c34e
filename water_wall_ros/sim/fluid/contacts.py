"""What a batch of particles feels of the solids: the nearest fixed one, the nearest mover and the edges."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from water_wall_ros.base.kernels.compiling import inlined, stage
from water_wall_ros.base.kernels.lanes import (
    Lanes,
    any_lane,
    load,
    maximum,
    minimum,
    spread,
    sqrt,
    store,
    where,
)
from water_wall_ros.sim.fluid import tables
from water_wall_ros.sim.fluid.constants import (
    CORNER_GAIN,
    MAX_SPEED,
    REACH,
    SKIN,
    SOLID_DENSITY,
    SOLID_RANGE,
    SUBSTEPS_PER_SORT,
)
from water_wall_ros.sim.fluid.tables import Record, Records, Solids, Table, Tank, X, Y

# The gap to a solid that is not there.
FAR = 1e9
# Keeps a particle that is exactly on a line from dividing by zero.
TINY = 1e-12
# Added to the squared distance to a side that is no way out. It outweighs any polygon under 7 m across.
BLOCKED = 1e4
# Water right under the middle of a round mover, and pressed to the floor, needs a side to leave by.
NUDGE = 1e-4
# Water that is further than this from a solid edge cannot feel it before the next sort.
EDGE_REACH = SOLID_RANGE + SUBSTEPS_PER_SORT * MAX_SPEED


class Contact(NamedTuple):
    gap: Lanes  # to the surface; negative inside
    nx: Lanes  # the unit normal, out of the solid
    ny: Lanes


class _Felt(NamedTuple):
    density: Lanes  # that solids add
    push_x: Lanes  # minus its gradient
    push_y: Lanes


@inlined
def _contact(gap: Lanes, out_x: Lanes, out_y: Lanes) -> Contact:
    scale = 1.0 / sqrt(out_x * out_x + out_y * out_y + TINY)
    return Contact(gap, out_x * scale, out_y * scale)


@inlined
def _offset(capsule: Record, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The vector from the nearest point of a capsule's centre line, and how far along that point is."""
    dx, dy = x - capsule.ax, y - capsule.ay
    along = minimum(maximum((dx * capsule.ex + dy * capsule.ey) * capsule.inverse_square, 0.0), 1.0)
    return dx - along * capsule.ex, dy - along * capsule.ey, along


@inlined
def _nearest_fixed(fixed: Solids, batch: Record, x: Lanes, y: Lanes) -> tuple[Contact, Lanes, int]:
    """The nearest surface, the distance to the nearest centre line, and a bit for each span that is felt.

    Spans 64 apart share a bit. Only the nearest surface counts, so repeated segments count once.
    """
    felt_spans = 0
    gap = clearance = spread(FAR)
    out_x = out_y = spread(0.0)
    for span in range(batch.fixed[0], batch.fixed[1]):
        capsule = fixed.capsules[fixed.spans[span].capsule]
        dx, dy, _ = _offset(capsule, x, y)
        distance = sqrt(dx * dx + dy * dy)
        nearer = distance - capsule.radius < gap
        out_x, out_y = where(nearer, dx, out_x), where(nearer, dy, out_y)
        gap, clearance = minimum(distance - capsule.radius, gap), minimum(distance, clearance)
        felt_spans |= np.int64(any_lane(distance - capsule.radius < SOLID_RANGE)) << (
            span - batch.fixed[0] & 63
        )
    return _contact(gap, out_x, out_y), clearance, felt_spans


@inlined
def _corner(fixed: Solids, batch: Record, x: Lanes, y: Lanes, nearest: Contact, felt_spans: int) -> Contact:
    """The other side of a hollow corner. Feeling one side at a time, a particle there would rattle for ever.

    A surface counts as further off the less it rises above the nearest one's plane, so the next segment of
    a straight line does not count at all.
    """
    gap = spread(FAR)
    out_x = out_y = spread(0.0)
    while felt_spans:
        bit: int = trailing_zeros(felt_spans)  # type: ignore[call-arg]
        for span in range(batch.fixed[0] + bit, batch.fixed[1], 64):
            capsule = fixed.capsules[fixed.spans[span].capsule]
            dx, dy, _ = _offset(capsule, x, y)
            rise = nearest.gap + capsule.radius - (dx * nearest.nx + dy * nearest.ny)
            felt = sqrt(dx * dx + dy * dy) - capsule.radius + maximum(SOLID_RANGE - CORNER_GAIN * rise, 0.0)
            nearer = felt < gap
            gap, out_x, out_y = minimum(felt, gap), where(nearer, dx, out_x), where(nearer, dy, out_y)
        felt_spans &= felt_spans - 1
    return _contact(gap, out_x, out_y)


@inlined
def _edge_gaps(x: Lanes, y: Lanes, tank: Tank) -> tuple[Lanes, Lanes]:
    """The gaps to the nearest solid edge across, and to the nearest up or down."""
    return minimum(x - tank.left, tank.right - x), minimum(y - tank.bottom, tank.top - y)


@inlined
def _body_contact(capsules: Records, first: int, x: Lanes, y: Lanes, tank: Tank) -> tuple[Contact, Lanes]:
    """The surface of one capsule or convex polygon, and its speed along the normal.

    A side that lies against a solid edge is no way out, so water under a box leaves by its ends.
    """
    is_polygon = capsules[first].sides > 1
    least = leftness = spread(FAR)
    out_x = out_y = vx = vy = spread(0.0)
    for index in range(first, first + capsules[first].sides):
        side = capsules[index]
        dx, dy, along = _offset(side, x, y)
        cost = dx * dx + dy * dy
        if is_polygon:
            across, upright = _edge_gaps(x - dx, y - dy, tank)
            left = side.ex * dy - side.ey * dx
            cost += where(left < 0.0, 0.0, where(minimum(across, upright) < SKIN, BLOCKED, 0.0))
            leftness = minimum(left, leftness)
        nearer, least = cost < least, minimum(cost, least)
        out_x, out_y = where(nearer, dx, out_x), where(nearer, dy, out_y)
        vx = where(nearer, side.vax + along * side.vex, vx)
        vy = where(nearer, side.vay + along * side.vey, vy)
    out_x += NUDGE
    distance = sqrt(out_x * out_x + out_y * out_y + TINY)
    if is_polygon:
        distance *= where(leftness < 0.0, 1.0, -1.0)
    nx, ny = out_x / distance, out_y / distance
    return Contact(distance - capsules[first].radius, nx, ny), vx * nx + vy * ny


@inlined
def _nearest_mover(movers: Solids, batch: Record, x: Lanes, y: Lanes, tank: Tank) -> tuple[Contact, Lanes]:
    gap = spread(FAR)
    nx = ny = speed = spread(0.0)
    for span in range(batch.movers[0], batch.movers[1]):
        body, body_speed = _body_contact(movers.capsules, movers.spans[span].capsule, x, y, tank)
        nearer = body.gap < gap
        gap, speed = minimum(body.gap, gap), where(nearer, body_speed, speed)
        nx, ny = where(nearer, body.nx, nx), where(nearer, body.ny, ny)
    return Contact(gap, nx, ny), speed


@inlined
def _solid_density(gap: Lanes) -> tuple[Lanes, Lanes]:
    """The density A (D - gap)^2 that a solid adds in place of missing neighbours, and minus its slope."""
    depth = maximum(SOLID_RANGE - maximum(gap, SKIN), 0.0)
    return SOLID_DENSITY * depth * depth, 2 * SOLID_DENSITY * depth


@inlined
def _with_solid(felt: _Felt, contact: Contact) -> _Felt:
    added, slope = _solid_density(contact.gap)
    return _Felt(felt.density + added, felt.push_x + slope * contact.nx, felt.push_y + slope * contact.ny)


@inlined
def _store_contact(scratch: Table, gap_row: int, batch: Record, contact: Contact, extra: Lanes) -> None:
    store(scratch, gap_row, batch.first, batch.count, contact.gap)
    store(scratch, gap_row + 1, batch.first, batch.count, contact.nx)
    store(scratch, gap_row + 2, batch.first, batch.count, contact.ny)
    store(scratch, gap_row + 3, batch.first, batch.count, extra)


@stage
def find_contacts(
    particles: Table, scratch: Table, batches: Records, fixed: Solids, movers: Solids, tank: Tank
) -> None:
    """Fills the rows of `scratch` that describe solids. Those of a kind that is not near are left stale.

    It also notes the batches that are clear. Their rows then stand as they are until the next sort.
    """
    for batch in batches:
        if batch.clear:
            continue
        first, count = batch.first, batch.count
        x, y = load(particles, X, first), load(particles, Y, first)
        gap_across, gap_upright = _edge_gaps(x, y, tank)
        across, push_x = _solid_density(gap_across)
        upright, push_y = _solid_density(gap_upright)
        push_x *= where(x - tank.left < tank.right - x, 1.0, -1.0)
        push_y *= where(y - tank.bottom < tank.top - y, 1.0, -1.0)
        felt = _Felt(across + upright, push_x, push_y)
        if batch.fixed[0] < batch.fixed[1]:
            contact, clearance, felt_spans = _nearest_fixed(fixed, batch, x, y)
            _store_contact(scratch, tables.FIXED_GAP, batch, contact, clearance)
            if not any_lane(contact.gap < REACH):  # as good as not listed, until the next sort
                batch.fixed[1] = batch.fixed[0]
            if felt_spans:
                felt = _with_solid(
                    _with_solid(felt, contact), _corner(fixed, batch, x, y, contact, felt_spans)
                )
        store(scratch, tables.GRIP, first, count, felt.density)
        if batch.movers[0] < batch.movers[1]:
            contact, speed = _nearest_mover(movers, batch, x, y, tank)
            _store_contact(scratch, tables.MOVER_GAP, batch, contact, speed)
            felt = _with_solid(felt, contact)
        store(scratch, tables.SOLID, first, count, felt.density)
        store(scratch, tables.PUSH_X, first, count, felt.push_x)
        store(scratch, tables.PUSH_Y, first, count, felt.push_y)
        near_capsule = batch.fixed[0] < batch.fixed[1] or batch.movers[0] < batch.movers[1]
        near_edge = any_lane(minimum(gap_across, gap_upright) < EDGE_REACH)
        batch.clear = not (near_capsule or near_edge or batch.near_figure or batch.rigid)


@stage
def advance_movers(capsules: Records) -> None:
    """Takes movers one substep on."""
    for capsule in capsules:
        capsule.ax += capsule.vax
        capsule.ay += capsule.vay
        capsule.ex += capsule.vex
        capsule.ey += capsule.vey
        capsule.inverse_square = 1.0 / (capsule.ex * capsule.ex + capsule.ey * capsule.ey + TINY)
