"""The solver's scheme in plain numpy with scipy's cKDTree: the baseline for speed, and the tests' oracle.

It knows water and solid edges, but no emitters, obstacles or ink. Its units are the solver's.
"""

import math

import numpy as np
from scipy.spatial import cKDTree

from benchmarks.fluid.scenes import Points
from water_wall_ros.fluid import constants as c
from water_wall_ros.fluid.fluid import substeps_for
from water_wall_ros.fluid.sources import starting_positions
from water_wall_ros.scene import Scene
from water_wall_ros.state import STEP_S


class NumpyFluid:
    """Particles keep their order, so a particle's index is its id in `Fluid`."""

    def __init__(self, scene: Scene) -> None:
        self._substeps = substeps_for(scene)
        self._radius = scene.spacing * c.RADIUS_IN_SPACINGS
        self._unit_speed = self._radius * self._substeps / STEP_S
        self._gravity = scene.gravity * self._radius / self._unit_speed**2
        solid = np.isin([["left", "bottom"], ["right", "top"]], scene.solid_edges)
        edges = np.where(solid, [(0.0, 0.0), scene.size], [[-1e6], [1e6]])
        self._low, self._high = edges[:, :, None] / self._radius
        self._x = np.ascontiguousarray(starting_positions(scene).T) / self._radius
        self._v = np.zeros_like(self._x)
        count = self._x.shape[1]
        self._density: Points = np.ones(count)
        self._slack: Points = np.zeros(count)
        self.foam: Points = np.zeros(count)

    def points(self) -> Points:
        return self._x.T * self._radius

    def step(self) -> None:
        for substep in range(self._substeps):
            if substep % c.SUBSTEPS_PER_SORT == 0:
                self._i, self._j = cKDTree(self._x.T).query_pairs(1.0, output_type="ndarray").T.copy()
            self._substep(viscous=substep % c.SUBSTEPS_PER_VISCOSITY == 0)
        self._whip_foam()

    def _differences(self, values: Points) -> Points:
        return values.take(self._i, axis=1) - values.take(self._j, axis=1)

    def _sum(self, values: Points, sign: float = 1.0) -> Points:
        """Gives each pair's value to its first particle, and `sign` times it to its second."""
        count = len(self.foam)
        return np.bincount(self._i, values, count) + sign * np.bincount(self._j, values, count)

    def _substep(self, viscous: bool) -> None:
        dx = self._differences(self._x)
        r = np.sqrt(dx[0] * dx[0] + dx[1] * dx[1])
        closeness = np.maximum(1 - r, 0)
        weight = closeness * closeness * closeness
        below, above = self._x - self._low, self._high - self._x
        depth = np.maximum(c.SOLID_RANGE - np.maximum(np.minimum(below, above), c.SKIN), 0)
        solid = c.SOLID_DENSITY * (depth * depth).sum(axis=0)
        pressure = self._pressure(
            (1 + self._sum(weight * closeness * (1 + 4 * r))) / c.REST_SUM + solid, solid
        )

        push = 20 / c.REST_SUM * (pressure[self._i] + pressure[self._j])
        push += c.CORE_STIFFNESS * np.maximum(weight - c.CORE_WEIGHT, 0)
        if viscous:
            push -= c.VISCOSITY * c.SUBSTEPS_PER_VISCOSITY * (self._differences(self._v) * dx).sum(axis=0)
        v = self._v * (1 - c.FRICTION * solid - c.FOAM_DRAG * self.foam * (pressure >= 0))
        v += [self._sum(component, -1.0) for component in push * weight * dx]
        v += np.maximum(pressure, 0) * 2 * c.SOLID_DENSITY * depth * np.sign(above - below)
        v[1] -= self._gravity
        v = np.clip(v, np.minimum(c.SKIN - below, 0), np.maximum(above - c.SKIN, 0))
        self._v = v * (c.MAX_SPEED / np.maximum(np.hypot(*v), c.MAX_SPEED))
        self._x += self._v

    def _pressure(self, density: Points, solid: Points) -> Points:
        slack = self._slack - np.clip(c.RELEASE_BELOW - (density - 1 - self._slack), 0, c.SLACK_RELEASE)
        most = np.where(solid < c.WEDGED_DENSITY, c.MAX_OVER_DENSITY, c.WEDGED_OVER_DENSITY)
        slack = np.maximum(np.minimum(slack, density - 1), np.maximum(density - 1 - most, 0))
        excess = density - 1 - slack
        excess += (excess >= 0) * c.SOUND_DAMPING * (density - self._density)
        self._density, self._slack = density, slack
        return c.COURANT_NUMBER**2 * np.maximum(excess, -c.TENSION)

    def _whip_foam(self) -> None:
        weight = np.maximum(1 - np.hypot(*self._differences(self._x)), 0)
        churn = self._sum(weight * (self._differences(self._v) ** 2).sum(axis=0)) / (1 + self._sum(weight))
        born = np.clip(c.FOAM_GAIN * STEP_S * (np.sqrt(churn) * self._unit_speed - c.FOAM_CALM_M_S), 0, 1)
        foam = np.maximum(self.foam * math.exp(-STEP_S / c.FOAM_LIFE_S) - c.FOAM_FLOOR, 0)
        self.foam = foam + born * (1 - foam)
