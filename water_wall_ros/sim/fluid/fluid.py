"""The water of one wall, in metres and seconds."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import NOBODY, Figures
from water_wall_ros.base.model.shapes import Circle, Mover
from water_wall_ros.base.model.state import STEP_S, Basin, Water
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.fluid import constants, dye, stepping
from water_wall_ros.sim.fluid.contacts import FAR
from water_wall_ros.sim.fluid.cost import at_detail, capacity_for, check_room, substeps_for, threads_for
from water_wall_ros.sim.fluid.grid import grid_shape, new_grid, new_pairs
from water_wall_ros.sim.fluid.probes import sum_within
from water_wall_ros.sim.fluid.rigid_bodies import Body, RigidBodies
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.fluid.solids import FixedSolids, Floats, moving_solids
from water_wall_ros.sim.fluid.sources import SWAY_M_S, make_spouts, starting_water
from water_wall_ros.sim.fluid.tables import (
    DENSITY,
    DYED_ROWS,
    FOAM,
    ID,
    PARTICLE_ROWS,
    RED,
    SCRATCH_ROWS,
    VX,
    VY,
    Solids,
    Table,
    Tank,
    X,
    Y,
    new_table,
)

# At these shares of the particle limit, emitters keep these shares of their width.
FULLNESS = (0.85, 1.0, 1.3)
FLOWS = (1.0, 0.35, 0.1)
# Water over a lowered limit drains by this share of itself a step, about half in a second.
DRAIN_SHARE = 0.01
# Water that bears no weight and moves faster than this is in the air. It never drains, since that would show.
AIRBORNE_M_S = 0.2
# A particle alone has a density of 0.39.
LONE_DENSITY = 0.45


class Fluid:
    """Steps a scene's water. The same scene, seed and calls give the same state."""

    def __init__(
        self, scene: Scene, settings: FluidSettings, rng: np.random.Generator, bodies: Sequence[Body] = ()
    ) -> None:
        own, scene = scene, at_detail(scene, settings.detail or 1.0)
        self._scene, self._rng, self.spacing = scene, rng, scene.spacing
        self.substeps, self.threads = substeps_for(scene), threads_for(scene, settings)
        substep_s = STEP_S / self.substeps
        self._radius = scene.spacing * constants.RADIUS_IN_SPACINGS
        self._unit_speed = self._radius / substep_s
        self._tank = _tank(scene, self._radius, substep_s)
        self._spouts = make_spouts(scene, substep_s, rng)
        self._steps = 0

        self._bodies, self._has_dye = RigidBodies(bodies, self._tank), scene.has_dye
        solids = (*scene.obstacles, *(body.region for body in bodies))
        start, colours = starting_water(replace(scene, obstacles=solids))
        check_room(own, round(len(start) * (scene.spacing / own.spacing) ** 2), settings)
        self._limit = self._capacity = capacity = max(
            capacity_for(own, settings, scene.spacing), len(start), 1
        )
        self._obstacles = FixedSolids(scene.obstacles, 1 / self._radius, self._tank)
        self._fixed = self._obstacles.with_ink(np.empty((0, 5), np.float32))
        self._before = self._fixed, self._moving(())
        grid = new_grid(self._tank, capacity)
        self._pairs = new_pairs(grid)
        self._work = stepping.Workspace(
            np.stack([new_table(DYED_ROWS if self._has_dye else PARTICLE_ROWS, capacity)] * 2),
            new_table(SCRATCH_ROWS, capacity),
            grid,
            self._spouts,
            self._obstacles.boxes,
        )
        self._progress = stepping.Progress(particles=len(start), next_id=len(start), front=0)
        self._particles[[X, Y]] = start.T / self._radius
        self._particles[DENSITY] = 1.0
        if self._has_dye:
            self._particles[RED:] = colours.T
        self._ids[:] = np.arange(len(start))
        dot = Circle((0.0, 0.0), 0.0)
        # These load their kernels before a first hand or packet needs them.
        self._moving([Mover(dot, dot)])
        self.flow_at(np.zeros((1, 2)), 1.0)

    @property
    def count(self) -> int:
        return self._progress.particles

    @property
    def area(self) -> float:
        return self.count * self.spacing**2

    @property
    def particle_limit(self) -> int:
        """Near it the streams narrow, and over it the oldest water drains. At most `max_particles`."""
        return self._limit

    @particle_limit.setter
    def particle_limit(self, limit: int) -> None:
        self._limit = min(max(int(limit), 1), self._capacity)

    def set_ink(self, capsules: NDArray[np.float32]) -> None:
        """Replaces all ink with (n, 5) rows of ax, ay, bx, by and radius."""
        self._fixed = self._obstacles.with_ink(capsules)

    def step(
        self, movers: Sequence[Mover] = (), figures: Figures = NOBODY, motion: Floats | None = None
    ) -> None:
        """Advances by `STEP_S`. Bodies need their `motion`, as `RigidBodies` has it, which is moved on."""
        flow = float(np.interp(self.count / self._limit, FULLNESS, FLOWS))
        self._steps += 1
        self._drain(flow)
        self._spouts["sway"] = self._rng.normal(0.0, SWAY_M_S / self._unit_speed, len(self._spouts))
        plan = stepping.Plan(
            substeps=self.substeps,
            threads=self.threads,
            flow=flow,
            solids_changed=self._fixed is not self._before[0] or bool(movers),
            foam_calm=constants.FOAM_CALM_M_S / self._unit_speed,
            foam_gain=constants.FOAM_GAIN * self._unit_speed * STEP_S,
            foam_kept=math.exp(-STEP_S / constants.FOAM_LIFE_S),
            dye_calm=dye.CALM_M_S / self._unit_speed,
            dye_gain=dye.GAIN * self._unit_speed * (self._has_dye and self._steps % dye.STEPS_A_MIX == 0),
        )
        solids = self._fixed, self._moving(movers)
        step = stepping.stepper(self.threads)
        if motion is not None:
            self._bodies.start_step(motion)
        self._progress = step(
            self._work,
            self._tank,
            self._pairs,
            *solids,
            figures,
            self._bodies.rigid,
            self._before,
            plan,
            self._progress,
        )
        self._before = solids
        if motion is not None:
            self._bodies.end_step(motion)

    def water(self) -> Water:
        particles = self._particles
        return Water(
            x=particles[X] * self._radius,
            y=particles[Y] * self._radius,
            vx=particles[VX] * self._unit_speed,
            vy=particles[VY] * self._unit_speed,
            foam=np.maximum(particles[FOAM], np.float32(0)),
            id=self._ids.copy(),
            rgb=_packed(particles[RED:]) if self._has_dye else None,
        )

    def lone_drops(self) -> NDArray[np.uint32]:
        """The ids of the particles that have next to no neighbours."""
        return self._ids[self._particles[DENSITY] < LONE_DENSITY]

    def flow_at(
        self, points: NDArray[np.floating], radius: float
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For a disc round each of the (n, 2) points: the share that is wet, and its mean velocity."""
        reach, sums = radius / self._radius, np.zeros((len(points), 3))
        places = np.array(points, np.float64, order="C").reshape(-1, 2) / self._radius
        sum_within(self._work.particles[self._progress.front], self.count, places, reach, sums)
        wet = np.minimum(sums[:, 0] * constants.SPACING**2 / (math.pi * reach**2), 1.0)
        return wet, sums[:, 1:] * self._unit_speed / np.maximum(sums[:, :1], 1.0)

    def fill(self, basin: Basin) -> float:
        """The share of a basin's rectangle that water covers."""
        area = (basin.max[0] - basin.min[0]) * (basin.max[1] - basin.min[1])
        return min(float(np.count_nonzero(self._within(basin)) * self._scene.spacing**2 / area), 1.0)

    def colour_in(self, basin: Basin) -> list[float]:
        """The mean red, green and blue of a basin's water, in a scene with dye. It must hold some."""
        return list(self._particles[RED:, self._within(basin)].mean(axis=1).tolist())

    def _within(self, basin: Basin) -> NDArray[np.bool_]:
        (left, bottom), (right, top) = np.divide((basin.min, basin.max), self._radius).tolist()
        x, y = self._particles[X], self._particles[Y]
        return np.asarray((left <= x) & (x < right) & (bottom <= y) & (y < top))

    @property
    def _particles(self) -> Table:
        return self._work.particles[self._progress.front, :, : self.count]

    @property
    def _ids(self) -> NDArray[np.uint32]:
        return self._particles[ID].view(np.uint32)

    def _moving(self, movers: Sequence[Mover]) -> Solids:
        return moving_solids(movers, 1 / self._radius, self.substeps, self._tank)

    def _drain(self, flow: float) -> None:
        """Makes room for this step's new water, and works off any excess, by removing the oldest at rest."""
        if flow == 1.0:
            return
        pouring = self._spouts[self._spouts["rank"] < flow]
        births = math.ceil((pouring["speed"] / pouring["pitch"]).sum() * self.substeps)
        surplus = min(self.count + births - self._limit, births + math.ceil(DRAIN_SHARE * self.count))
        if surplus <= 0:
            return
        particles = self._particles
        slow = np.hypot(particles[VX], particles[VY]) * self._unit_speed < AIRBORNE_M_S
        borne = np.flatnonzero(slow | (particles[DENSITY] > 1.0))
        ages = np.uint32(self._progress.next_id % 2**32) - self._ids[borne]
        particles[Y, borne[np.argsort(ages)[-surplus:]]] = -FAR


def _packed(colours: Table) -> NDArray[np.uint32]:
    red, green, blue = np.clip(colours + np.float32(0.5), 0, 255).astype(np.uint32)
    return np.asarray(red << 16 | green << 8 | blue, np.uint32)


def _tank(scene: Scene, radius: float, substep_s: float) -> Tank:
    width, height = scene.size[0] / radius, scene.size[1] / radius
    solid = scene.solid_edges
    return Tank(
        width,
        height,
        0.0 if "left" in solid else -FAR,
        width if "right" in solid else FAR,
        0.0 if "bottom" in solid else -FAR,
        height if "top" in solid else FAR,
        scene.gravity * substep_s**2 / radius,
        radius,
        substep_s,
        *grid_shape(width, height),
    )
