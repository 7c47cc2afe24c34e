"""Keeps rigid bodies out of each other and out of all other solids, in every substep.

Each solid is made of convex parts: a point, a segment or a polygon, with a radius round it. A contact gives
two rows, for its push and its friction, which are solved in turn from their last impulses (Gauss-Seidel).
Points and directions are complex numbers.
"""

import math

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import inlined, kernel, stage
from water_wall_ros.sim.fluid.constants import SPACING
from water_wall_ros.sim.fluid.tables import Record, Records, Rigid

# Two rows: in their bodies' own frames, and on the wall.
Corners = NDArray[np.complex128]

PART = np.dtype([("body", np.int64), ("first", np.int64), ("count", np.int64), ("radius", np.float64)])
# It asks that way . (v_a - v_b) + arm_a spin_a - arm_b spin_b be at least `target`, with an impulse up to
# `most`. A row with `grip` is the friction of the row before it.
ROW = np.dtype(
    [(name, np.int64) for name in ("a", "b", "key")]
    + [("way", np.complex128)]
    + [(name, np.float64) for name in ("arm_a", "arm_b", "target", "most", "grip", "impulse", "mass")]
)

# Parts meet from this gap, which they close in a substep at 5 m/s.
_MEETING = 0.15
# An overlap past the slop shrinks by this share in a substep, but at no more than 0.15 m/s.
_SLOP, _MENDING, _ESCAPE = 0.02 * SPACING, 0.02, 0.004
# A deeper overlap than this was drawn there. It pushes with ten weights at most, or scribbles shake toys.
_DRAWN, _DRAWN_PUSH = 0.4 * SPACING, 0.003
# A contact yields like a spring. A body pinched between two solids would else gather impulse for ever.
_SOFTNESS = 0.004
# The rows are solved until no speed changes by more than this, or for this many visits to a row in all.
_SETTLED, _MOST_VISITS = 2e-5, 3000
# A body gives way as if it had at least this share of the mass of one that it touches. Foam could else not
# stop falling gold within a spacing. Its weight stays its own.
_BURDEN = 1 / 25


@inlined
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inlined
def _side(corners: Corners, part: Record, index: int) -> tuple[complex, complex]:
    """Its start, and the way from there to its end."""
    start = corners[1, part.first + index]
    return start, corners[1, part.first + (index + 1 if index + 1 < part.count else 0)] - start


@stage
def _way_from(corners: Corners, part: Record, point: complex) -> complex:
    """To a point from the nearest one of a part's sides."""
    shortest = complex(math.inf, 0.0)
    for index in range(part.count if part.count > 2 else 1):
        start, side = _side(corners, part, index)
        way = (
            point - start - side * min(max(_dot(point - start, side) / (_dot(side, side) + 1e-18), 0.0), 1.0)
        )
        if _dot(way, way) < _dot(shortest, shortest):
            shortest = way
    return shortest


@stage
def _separation(corners: Corners, part: Record, other: Record) -> tuple[float, complex, int]:
    """Of the side of `part` that `other` is furthest beyond: how far, its normal, and the hindmost corner."""
    best = -math.inf, 0j, 0
    for index in range(part.count if part.count > 1 else 0):
        start, side = _side(corners, part, index)
        normal, least, hindmost = side * (-1j / math.sqrt(_dot(side, side))), math.inf, 0
        for corner in range(other.first, other.first + other.count):
            beyond = _dot(corners[1, corner] - start, normal)
            if beyond < least:
                least, hindmost = beyond, corner
        if least > best[0]:
            best = least, normal, hindmost
    return best


@stage
def _place(rigid: Rigid) -> None:
    """The fixed parts come last, and stay as they are."""
    for part in rigid.parts:
        if part.body == len(rigid.bodies):
            break
        body = rigid.solids[part.body]
        for index in range(part.first, part.first + part.count):
            turned = rigid.corners[0, index] * complex(body.cos, body.sin)
            rigid.corners[1, index] = complex(body.x, body.y) + turned


@kernel
def pair_up(rigid: Rigid, pairs: NDArray[np.int64], substeps: int) -> int:
    """Lists the parts that may meet in a step, with a body's part first, and counts them."""
    count, fastest = 0, 0.0
    for body in rigid.solids:
        body.cos, body.sin = math.cos(body.angle), math.sin(body.angle)
        fastest = max(fastest, math.hypot(body.vx, body.vy) + abs(body.spin) * body.reach)
    _place(rigid)
    for body in rigid.bodies:
        body.borne = body.propped = body.touched = 0.0
        first, end = int(body.first_part), int(body.end_part)
        room = count + len(pairs) // len(rigid.bodies)
        for other_index in range(len(rigid.parts) if body.carried else end, len(rigid.parts)):
            other = rigid.parts[other_index]
            owner, centre = rigid.solids[other.body], complex(body.x, body.y)
            way, apart = _way_from(rigid.corners, other, centre), centre - complex(owner.x, owner.y)
            reach = body.reach + other.radius + 2 * fastest * substeps + 1.0
            may_be_inside = owner.strength > 0 or _dot(apart, apart) < owner.reach**2
            if (may_be_inside or _dot(way, way) < reach**2) and not owner.carried:
                for part in range(first, min(end, first + room - count)):
                    pairs[count, 0], pairs[count, 1] = part, other_index
                    count += 1
    return count


@stage
def _set_row(row: Record, key: int, bodies: tuple[int, int], way: complex, arms: tuple[float, float]) -> None:
    """It keeps its impulse if it was the same row in the last substep."""
    row.impulse = row.impulse if row.key == key else 0.0
    row.key, (row.a, row.b), row.way, (row.arm_a, row.arm_b) = key, bodies, way, arms
    row.target, row.most, row.grip = 0.0, math.inf, 0.0


@inlined
def _least_speed(gap: float) -> float:
    return -gap if gap > 0 else min(_MENDING * max(-gap - _SLOP, 0.0), _ESCAPE)


@stage
def _touch(
    rigid: Rigid, count: int, pair: tuple[int, int], corner: int, normal: complex, apart: float
) -> int:
    """Adds the rows for a corner of the first part, `apart` from the second along its `normal`."""
    part, other = rigid.parts[pair[0]], rigid.parts[pair[1]]
    gap = apart - part.radius - other.radius
    if gap > _MEETING or count + 2 > len(rigid.rows):
        return count
    a, b = rigid.solids[part.body], rigid.solids[other.body]
    point = rigid.corners[1, corner] - normal * part.radius
    from_a, from_b = 1j * (point - complex(a.x, a.y)), 1j * (point - complex(b.x, b.y))
    for index, way in enumerate((normal, 1j * normal)):
        key, arms = (corner << 32) + 2 * pair[1] + index, (_dot(from_a, way), _dot(from_b, way))
        _set_row(rigid.rows[count + index], key, (part.body, other.body), way, arms)
    rigid.rows[count].target, rigid.rows[count + 1].grip = _least_speed(gap), max(a.grip, b.grip)
    if gap < -_DRAWN:
        rigid.rows[count].most = _DRAWN_PUSH * max(a.heft, a.wet, b.heft, b.wet)
    for body, partner, number in ((a, b, other.body), (b, a, part.body)):
        body.burden = max(body.burden, _BURDEN * partner.heft, partner.burden / 2)
        body.touched = np.int64(body.touched) | 1 << min(number, len(rigid.bodies) + 1)
        if partner.strength:
            rigid.rows[count].most = partner.strength * max(body.heft, body.wet)
    return count + 2


@stage
def find_rows(rigid: Rigid) -> int:
    """Fills `rigid.rows`, and counts them. Parts whose cores overlap are parted the shortest way."""
    _place(rigid)
    count, corners = 0, rigid.corners
    for index, body in enumerate(rigid.bodies):
        body.burden /= 2
        for way, gap in ((1.0, body.angle - body.least_angle), (-1.0, body.most_angle - body.angle)):
            if gap * body.reach < _MEETING and not body.carried:
                _set_row(
                    rigid.rows[count], -1 - index, (index, len(rigid.bodies)), 0j, (way * body.reach, 0.0)
                )
                rigid.rows[count].target = _least_speed(gap * body.reach)
                count += 1
    for index in range(len(rigid.pairs)):
        a, b = rigid.pairs[index, 0], rigid.pairs[index, 1]
        first, second = rigid.parts[a], rigid.parts[b]
        beyond, normal, corner = _separation(corners, second, first)
        if beyond > first.radius + second.radius + _MEETING:
            continue
        reverse = _separation(corners, first, second)
        if reverse[0] > beyond:
            (beyond, normal, corner), a, b = reverse, b, a
        if -math.inf < beyond < -1e-6:
            count = _touch(rigid, count, (a, b), corner, normal, beyond)
        elif beyond < first.radius + second.radius + _MEETING:
            for pair in ((a, b), (b, a)):
                part = rigid.parts[pair[0]]
                for corner in range(part.first, part.first + part.count):
                    out = _way_from(corners, rigid.parts[pair[1]], corners[1, corner]) + 1e-9j
                    apart = math.sqrt(_dot(out, out))
                    count = _touch(rigid, count, pair, corner, out * (1 / apart), apart)
    return count


@inlined
def _give(solids: Records, row: Record, impulse: float) -> None:
    for body, arm, push in ((solids[row.a], row.arm_a, impulse), (solids[row.b], row.arm_b, -impulse)):
        body.vx += push * body.per_mass * row.way.real
        body.vy += push * body.per_mass * row.way.imag
        body.spin += push * body.per_inertia * arm


@stage
def solve_rows(solids: Records, rows: Records) -> None:
    for row in rows:
        a, b = solids[row.a], solids[row.b]
        # A push that points nearly at an axle would else have to be enormous.
        turning = a.per_inertia * (row.arm_a**2 + 0.01 * a.reach**2) + b.per_inertia * (
            row.arm_b**2 + 0.01 * b.reach**2
        )
        row.mass = 1 / (a.per_mass + b.per_mass + turning)
        _give(solids, row, row.impulse)
    for _ in range(max(_MOST_VISITS // max(len(rows), 1), 4)):
        largest = 0.0
        for index, row in enumerate(rows):
            a, b = solids[row.a], solids[row.b]
            speed = _dot(row.way, complex(a.vx - b.vx, a.vy - b.vy)) + row.arm_a * a.spin - row.arm_b * b.spin
            wanted = row.impulse + (row.target - speed) * row.mass
            if row.grip:
                most = row.grip * rows[index - 1].impulse
                change = min(max(wanted, -most), most) - row.impulse
            else:
                change = min(max(wanted * (1 - _SOFTNESS), 0.0), row.most) - row.impulse
            row.impulse += change
            _give(solids, row, change)
            largest = max(largest, abs(change) / row.mass)
        if largest < _SETTLED:
            break
    for row in rows:
        for body, up in ((solids[row.a], row.way.imag), (solids[row.b], -row.way.imag)):
            body.borne += 0.0 if row.grip else row.impulse
            body.propped += row.impulse * up
