"""The `World`, kept in time with the clock."""

import secrets
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from water_wall_ros.app.graph.settings import PhysicsSettings
from water_wall_ros.app.play.setup import Setup
from water_wall_ros.app.report import Report
from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.base.model.state import SETTLING_S, Layout
from water_wall_ros.errors import WallError
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.sim.fluid.cost import check_live_cost
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.ink.settings import InkSettings
from water_wall_ros.sim.listener import Listener
from water_wall_ros.sim.pacing import ParticleGovernor, StepClock
from water_wall_ros.sim.packets.rounds import Rounds
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Command, Inputs, World


class Step(NamedTuple):
    layout: Layout
    report: Report
    sounds: Sounds | None


class Simulation:
    def __init__(self, setup: Setup, say: Callable[[str], None]) -> None:
        self._setup, self._say, self._settings = setup, say, setup.settings(PhysicsSettings)
        self._rounds, self._clock, self._listener = Rounds(np.random.default_rng()), StepClock(), Listener()
        self._governor = ParticleGovernor(setup.settings(FluidSettings).max_particles)
        self._pointers: list[PointerFrame] = []
        self._silhouettes: list[Silhouette] = []
        self._open(self._settings.scene)
        self._world.step()  # compiles or loads the solver

    def advance(
        self, commands: Sequence[str], pointers: list[PointerFrame], silhouettes: list[Silhouette]
    ) -> list[Step]:
        """Takes the steps that are due. Inputs wait for the next one."""
        self._pointers += pointers
        self._silhouettes += silhouettes
        for command in commands:
            self._try(self._obey, command)
        return [self._step() for _ in range(self._clock.due(time.perf_counter()))]

    def _step(self) -> Step:
        world, started = self._world, time.perf_counter()
        events = world.step(Inputs(self._pointers, silhouettes=self._silhouettes))
        self._pointers, self._silhouettes = [], []
        step = Step(self._layout, Report.of(world, events), self._listener.hear(world, events))
        if self._settings.shed_particles and world.seconds > SETTLING_S:
            world.limit_particles(self._governor.update(time.perf_counter() - started, world.particles))
        if events.next_scene:
            self._try(self._open, events.next_scene)
        return step

    def _obey(self, command: str) -> None:
        if command == "start_round":
            self._world.start_round()
        else:
            self._world.command(Command(command))

    def _open(self, name: str) -> None:
        setup, settings = self._setup, self._settings
        scene, fluid = load_scene(name, setup.settings(VenueSettings)), setup.settings(FluidSettings)
        check_live_cost(scene, fluid)
        parts = fluid, setup.settings(InkSettings), setup.settings(PacketSettings)
        seed = settings.seed or secrets.randbits(64)
        self._world = World(scene, seed, *parts, idle_seconds=settings.idle_seconds, rounds=self._rounds)
        self._layout = scene.layout

    def _try(self, action: Callable[[str], None], argument: str) -> None:
        try:
            action(argument)
        except WallError as error:
            self._say(str(error))
