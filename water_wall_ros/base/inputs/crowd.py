"""The people on the wall, from all sources of silhouettes. Physics and the renderer both go by this."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from water_wall_ros.base.inputs import outlines
from water_wall_ros.base.model.figures import (
    FIGURE_REACH_M,
    MAX_FIGURE_SPEED,
    NOBODY,
    SOLID_LEVEL,
    Figures,
    Mask,
    Silhouette,
    grid_shape,
)
from water_wall_ros.base.model.limits import MAX_SILHOUETTES
from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S
from water_wall_ros.base.model.state import STEP_S

# Reports that come in a burst were not seen that fast. After a longer gap than this, nothing glides.
SHORTEST_GAP_S, LONGEST_GAP_S = 2 * STEP_S, 0.21


@dataclass
class _Source:
    heard: float
    mask: Mask
    fresh: bool = True  # the mask has not been worked on yet
    figures: Figures = NOBODY  # as reported
    moving: bool = False
    since: float = -math.inf  # when those were made
    gap_s: float = 0.0  # and how long after the ones before


class Crowd:
    """Unites the sources, and lets each figure glide between reports.

    A glide runs from half a report's move behind it to half a move ahead, which halves the lag.
    Levels from `least_level` up are inside a figure.
    """

    def __init__(self, wall_size: tuple[float, float], least_level: int = SOLID_LEVEL) -> None:
        self.wall_size = wall_size
        self._rows, self._columns = grid_shape(wall_size)
        self._cell_size = wall_size[0] / self._columns, wall_size[1] / self._rows
        self._cell = math.sqrt(math.prod(self._cell_size))
        self._least_level = least_level
        self._sources: dict[str, _Source] = {}

    def report(self, silhouette: Silhouette, now: float) -> None:
        """Raises `ValueError` when the wall is already full."""
        name, mask = silhouette.source, silhouette.mask
        if mask.max(initial=0) < self._least_level:
            self._sources.pop(name, None)
        elif source := self._sources.get(name):
            source.heard, source.mask, source.fresh = now, mask, True
        elif len(self._sources) < MAX_SILHOUETTES:
            self._sources[name] = _Source(now, mask)
        else:
            raise ValueError(f"the wall already has its limit of {MAX_SILHOUETTES} sources")

    def expire(self, now: float) -> None:
        self._sources = {
            name: source for name, source in self._sources.items() if now - source.heard <= SOURCE_TIMEOUT_S
        }

    def figures(self, now: float) -> Figures:
        for source in self._sources.values():
            if source.fresh:
                self._work_on(source, now)
        each = [self._glided(source, now) for source in self._sources.values()]
        return reduce(_united, each) if each else NOBODY

    def _work_on(self, source: _Source, now: float) -> None:
        levels = outlines.resampled(source.mask, self._rows, self._columns)
        distance = outlines.signed_distance(levels, self._least_level, FIGURE_REACH_M / self._cell + 1)
        gap_s = max(now - source.since, SHORTEST_GAP_S)
        source.moving = gap_s < LONGEST_GAP_S and not np.array_equal(levels, source.figures.level)
        if source.moving:
            old, farthest = source.figures.distance / np.float32(self._cell), MAX_FIGURE_SPEED * gap_s
            moves = outlines.displacement(old, distance, min(farthest, 0.9 * FIGURE_REACH_M) / self._cell)
            vx, vy = (move * np.float32(self._cell / gap_s) for move in moves)
        else:
            vx = vy = np.zeros_like(distance)
        source.figures = Figures(distance * np.float32(self._cell), vx, vy, levels, *self._cell_size)
        source.fresh, source.since, source.gap_s = False, now, gap_s

    def _glided(self, source: _Source, now: float) -> Figures:
        figures, age_s = source.figures, now - source.since + STEP_S
        if not source.moving:
            return figures
        ahead_s = min(age_s, source.gap_s) - source.gap_s / 2
        distance = outlines.carried(figures.distance, figures.vx, figures.vy, ahead_s / self._cell)
        if age_s > source.gap_s + 1.5 * STEP_S:  # the next report is late
            still = np.zeros_like(distance)
            return figures._replace(distance=distance, vx=still, vy=still)
        return figures._replace(distance=distance)


def _united(one: Figures, other: Figures) -> Figures:
    nearer = one.distance < other.distance
    return one._replace(
        distance=np.minimum(one.distance, other.distance),
        vx=np.where(nearer, one.vx, other.vx),
        vy=np.where(nearer, one.vy, other.vy),
        level=np.maximum(one.level, other.level),
    )


def warm_up_crowd() -> Figures:
    """Loads the kernels before a first person needs them. Returns some figures, to do the same for others."""
    crowd = Crowd((0.2, 0.2))
    for row in ((0, 255), (255, 0)):
        crowd.report(Silhouette("", np.array([row], np.uint8)), 0.0)
        figures = crowd.figures(0.0)
    return figures
