"""Moves particles, and keeps them out of solids and on their own side of every line."""

from water_wall_ros.base.kernels.compiling import inlined, stage
from water_wall_ros.base.kernels.lanes import (
    WIDTH,
    Lanes,
    any_lane,
    lane,
    lane_numbers,
    load,
    maximum,
    minimum,
    spread,
    sqrt,
    store,
    where,
)
from water_wall_ros.geometry.boxes import aabb_overlap, capsule_bounds
from water_wall_ros.geometry.rays import ray_box
from water_wall_ros.geometry.segments import point_segment_distance, segment_distance
from water_wall_ros.geometry.vectors import Vec2
from water_wall_ros.sim.fluid import tables
from water_wall_ros.sim.fluid.constants import (
    BURIED_DRAG,
    FIGURE_DRAG,
    FIGURE_STANDOFF,
    FIGURE_YIELD,
    GUARD,
    MAX_SPEED,
    RIGID_ESCAPE,
    SEEP_SPEED,
    SKIN,
)
from water_wall_ros.sim.fluid.contacts import FAR, TINY, Contact
from water_wall_ros.sim.fluid.tables import VX, VY, Record, Records, Solids, Table, Tank, X, Y

Vector = tuple[Lanes, Lanes]


@inlined
def _load_contact(scratch: Table, gap_row: int, first: int) -> Contact:
    return Contact(
        load(scratch, gap_row, first), load(scratch, gap_row + 1, first), load(scratch, gap_row + 2, first)
    )


@inlined
def _at_least(vector: Vector, contact: Contact, least: Lanes) -> Vector:
    """`vector`, with its part along the contact's normal raised to `least`."""
    short = maximum(least - (vector[0] * contact.nx + vector[1] * contact.ny), 0.0)
    return vector[0] + short * contact.nx, vector[1] + short * contact.ny


@inlined
def _collide(
    velocity: Vector, move: Vector, contact: Contact, speed: Lanes, escape: Lanes
) -> tuple[Vector, Vector]:
    """Stops at the plane that the particle sees from where it is. One already inside is carried out at up to
    `escape`, which moves it but gives it no velocity, so that a solid which appears in water adds no energy.
    """
    depth = SKIN - contact.gap
    return (
        _at_least(velocity, contact, speed + minimum(depth, 0.0)),
        _at_least(move, contact, speed + minimum(depth, escape)),
    )


@inlined
def _meet_figure(velocity: Vector, particles: Table, scratch: Table, first: int) -> tuple[Vector, Vector]:
    """The velocity and the move. Water inside is dragged along, and crushed water is let through."""
    gap, nx, ny = _load_contact(scratch, tables.FIGURE_GAP, first)
    speed = load(scratch, tables.FIGURE_SPEED, first)
    drag = where(gap < -2 * FIGURE_STANDOFF, FIGURE_DRAG, 0.0)
    velocity = (
        velocity[0] + drag * (speed * nx - velocity[0]),
        velocity[1] + drag * (speed * ny - velocity[1]),
    )
    gap = where(load(particles, tables.SLACK, first) < FIGURE_YIELD, gap, FAR)
    return _collide(velocity, velocity, Contact(gap, nx, ny), speed, spread(SEEP_SPEED))


@inlined
def _within_edges(vector: Vector, x: Lanes, y: Lanes, tank: Tank) -> Vector:
    """`vector` cut short at the solid edges."""
    dx = minimum(maximum(vector[0], minimum(tank.left + SKIN - x, 0.0)), maximum(tank.right - SKIN - x, 0.0))
    dy = minimum(maximum(vector[1], minimum(tank.bottom + SKIN - y, 0.0)), maximum(tank.top - SKIN - y, 0.0))
    return dx, dy


@inlined
def _within_top_speed(vector: Vector) -> tuple[Vector, Lanes]:
    """`vector` cut short at the top speed, and its length."""
    dx, dy = vector
    length = sqrt(dx * dx + dy * dy + TINY)
    if not any_lane(spread(MAX_SPEED) < length):
        return (dx, dy), length
    share = minimum(MAX_SPEED / length, 1.0)
    return (dx * share, dy * share), length * share


@inlined
def _enters_box(box: Record, start: Vec2, end: Vec2) -> bool:
    """Whether a move goes into a box from outside, by slabs in the box's own frame."""
    x, y, dx, dy = start[0] - box.x, start[1] - box.y, end[0] - start[0], end[1] - start[1]
    origin = x * box.cos + y * box.sin, y * box.cos - x * box.sin
    direction = dx * box.cos + dy * box.sin, dy * box.cos - dx * box.sin
    hit = ray_box(origin, direction, (-box.half_width, -box.half_height), (box.half_width, box.half_height))
    return 0.0 < hit[0] <= 1.0


@stage
def _is_barred(start: Vec2, end: Vec2, batch: Record, fixed: Solids, boxes: Records) -> bool:
    """Whether a move enters a box, or closes to within GUARD of a line's centre."""
    low, high = capsule_bounds(start, end, GUARD)
    for span in range(batch.fixed[0], batch.fixed[1]):
        capsule = fixed.capsules[fixed.spans[span].capsule]
        a = capsule.ax + 0.0, capsule.ay + 0.0
        b = a[0] + capsule.ex, a[1] + capsule.ey
        line_low, line_high = capsule_bounds(a, b, 0.0)
        if not aabb_overlap(low, high, line_low, line_high):
            continue
        if capsule.box >= 0:
            if _enters_box(boxes[capsule.box], start, end):
                return True
        else:
            nearest = segment_distance(start, end, a, b)
            if nearest < GUARD and nearest < point_segment_distance(start, a, b) * (1 - 1e-6):
                return True
    return False


@stage
def move_particles(
    particles: Table, scratch: Table, batches: Records, fixed: Solids, boxes: Records, tank: Tank
) -> float:
    """Applies the new velocities, and returns the longest move.

    Figures, toys and movers act first, so that fixed solids have the last word. A move shorter than the
    distance to the nearest centre line cannot cross any. The few that are longer get an exact test, and may
    be refused.
    """
    longest = spread(0.0)
    for batch in batches:
        first, count = batch.first, batch.count
        x, y = load(particles, X, first), load(particles, Y, first)
        velocity = move = load(scratch, tables.NEXT_VX, first), load(scratch, tables.NEXT_VY, first)
        if batch.clear:
            velocity, length = _within_top_speed(velocity)
            move = velocity
        else:
            if batch.near_figure:
                velocity, move = _meet_figure(velocity, particles, scratch, first)
            if batch.rigid:
                contact = _load_contact(scratch, tables.RIGID_GAP, first)
                speed = load(scratch, tables.RIGID_SPEED, first)
                velocity, move = _collide(velocity, move, contact, speed, spread(RIGID_ESCAPE))
            if batch.movers[0] < batch.movers[1]:
                contact = _load_contact(scratch, tables.MOVER_GAP, first)
                speed = load(scratch, tables.MOVER_SPEED, first)
                velocity, move = _collide(velocity, move, contact, speed, spread(MAX_SPEED))
            if batch.fixed[0] < batch.fixed[1]:
                contact = _load_contact(scratch, tables.FIXED_GAP, first)
                velocity, move = _collide(velocity, move, contact, spread(0.0), spread(SEEP_SPEED))
                kept = where(contact.gap < 0.9 * SKIN, 1 - BURIED_DRAG, 1.0)
                velocity = velocity[0] * kept, velocity[1] * kept
            velocity, _ = _within_top_speed(_within_edges(velocity, x, y, tank))
            move, length = _within_top_speed(_within_edges(move, x, y, tank))
        longest = maximum(where(lane_numbers() < count, length, 0.0), longest)
        store(particles, X, first, count, x + move[0])
        store(particles, Y, first, count, y + move[1])
        store(particles, VX, first, count, velocity[0])
        store(particles, VY, first, count, velocity[1])
        room = load(scratch, tables.CLEARANCE, first) - length
        if batch.fixed[0] < batch.fixed[1] and any_lane(room < GUARD):
            for k in range(count):
                i = first + k
                start = lane(x, k) + 0.0, lane(y, k) + 0.0
                end = particles[X, i] + 0.0, particles[Y, i] + 0.0
                if lane(room, k) < GUARD and _is_barred(start, end, batch, fixed, boxes):
                    particles[X, i], particles[Y, i] = start
                    particles[VX, i] = particles[VY, i] = 0.0
    furthest = 0.0
    for k in range(WIDTH):
        furthest = max(furthest, lane(longest, k))
    return furthest
