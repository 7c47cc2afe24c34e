"""Capsules for the numpy solver: every particle against every one. Vectors are (2, particles)."""

from typing import NamedTuple

import numpy as np

from benchmarks.fluid.scenes import Points
from water_wall_ros.sim.fluid import constants as c


class Touch(NamedTuple):
    gap: Points
    normal: Points
    speed: Points | float = 0.0  # of the surface, along the normal


def nearest(x: Points, capsules: Points, speeds: Points | None = None) -> Touch:
    """`capsules` has rows of ax, ay, bx, by and radius, and `speeds` their change in a substep."""
    offsets, along = _offsets(x, capsules)
    touch, chosen = _least(np.hypot(*offsets) - capsules[:, 4:], offsets)
    if speeds is None:
        return touch
    start, end = speeds[chosen, :2].T, speeds[chosen, 2:4].T
    velocity = start + along[chosen, np.arange(len(chosen))] * (end - start)
    return touch._replace(speed=(velocity * touch.normal).sum(axis=0))


def corner(x: Points, capsules: Points, first: Touch) -> Touch:
    """The other side of a hollow corner: a surface counts the less, the less it rises above the first's."""
    offsets, _ = _offsets(x, capsules)
    rise = first.gap + capsules[:, 4:] - (offsets * first.normal[:, None]).sum(axis=0)
    gaps = np.hypot(*offsets) - capsules[:, 4:] + np.maximum(c.SOLID_RANGE - c.CORNER_GAIN * rise, 0)
    return _least(gaps, offsets)[0]


def collide(velocity: Points, move: Points, touch: Touch, escape: float) -> tuple[Points, Points]:
    def at_least(vector: Points, least: Points) -> Points:
        return vector + np.maximum(least - (vector * touch.normal).sum(axis=0), 0) * touch.normal

    depth = c.SKIN - touch.gap
    return (
        at_least(velocity, touch.speed + np.minimum(depth, 0)),
        at_least(move, touch.speed + np.minimum(depth, escape)),
    )


def _offsets(x: Points, capsules: Points) -> tuple[Points, Points]:
    """(2, capsules, particles) from each centre line's nearest point, and how far along that point is."""
    start, run = capsules[:, :2].T[..., None], (capsules[:, 2:4] - capsules[:, :2]).T[..., None]
    offsets = x[:, None] - start
    along = np.clip((offsets * run).sum(axis=0) / ((run * run).sum(axis=0) + 1e-12), 0, 1)
    return offsets - along * run, along


def _least(gaps: Points, offsets: Points) -> tuple[Touch, np.ndarray]:
    chosen, particles = gaps.argmin(axis=0), np.arange(gaps.shape[1])
    out = offsets[:, chosen, particles]
    return Touch(gaps[chosen, particles], out / (np.hypot(*out) + 1e-12)), chosen
