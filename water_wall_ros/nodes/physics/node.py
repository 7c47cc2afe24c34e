"""The `physics` node."""

import json
import math
import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.settings import DoorSettings, PhysicsSettings
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.meters import Meter
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.state import SETTLING_S, STEP_S
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.convert.common import from_point
from water_wall_ros.nodes.physics.inputs import PhysicsInputs
from water_wall_ros.nodes.physics.outputs import PhysicsOutputs
from water_wall_ros.nodes.physics.reloader import Reloader
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.loop import meanwhile
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.shell.rest import RESTING, Rest
from water_wall_ros.rewards.evidence import CatchSigner
from water_wall_ros.rewards.settings import KeySettings
from water_wall_ros.scene.file import DEFAULT_SCENE, read_scene, scene_path
from water_wall_ros.scene.scene import Scene
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.scene.writing import drawn_document
from water_wall_ros.sim.fluid.cost import check_live_cost
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.ink.settings import InkSettings
from water_wall_ros.sim.pacing import ParticleGovernor, StepClock
from water_wall_ros.sim.packets.rounds import Rounds
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Command, World
from water_wall_ros.srv import SpawnPacket

# Simulated time that runs slower than this share of the clock's is reported.
KEEPING_UP = 0.9
# After a step this slow, the next may well outlast the watchdog's patience without being a hang.
SLOW_STEP_S = 0.5
# A scene that was refused stays in the diagnostics for this long, since the console may have asked for it.
REFUSAL_S = 120.0

_NOTHING_TO_DO = {
    Command.CLEAR: Phrase("there is nothing to clear"),
    Command.UNDO: Phrase("there is nothing to undo"),
    Command.REDO: Phrase("there is nothing to redo"),
}


class PhysicsNode(WallNode):
    """Steps the `World` at a fixed 1/60 s."""

    def __init__(self) -> None:
        super().__init__("physics")
        self._settings = self.settings(PhysicsSettings, self._on_settings)
        self._rest = Rest(self, self._on_rest)
        self._venue = self.settings(VenueSettings, self._on_venue)
        self._fluid = self.settings(FluidSettings)
        self._ink = self.settings(InkSettings, self._on_ink_settings)
        self._packets = self.settings(PacketSettings, self._on_packet_settings)
        self._last_good = LastGood(self.run_folder)
        self._refused_at = -math.inf
        self._reloader = Reloader(self, scene_path(self._settings.scene), self._reload)
        self._rounds = Rounds(np.random.default_rng())
        self._world = self._first_world()
        self._world.step()  # compiles or loads the solver, before anyone is told that the wall is up
        self._governor = ParticleGovernor(self._fluid.max_particles)
        self._step_clock = StepClock()
        self._steps = Meter()
        self._step_count, self._last_step_s = 0, 0.0
        self._inputs = PhysicsInputs(self)
        self._outputs = PhysicsOutputs(
            self, CatchSigner(self.settings(KeySettings).folder(self.get_namespace()))
        )
        self._state = self.publisher(topics.WALL_STATE)
        self._outputs.show(self._world)
        if self.settings(DoorSettings).opening_hours:
            self.expect_delay()
            self._rest.await_word()
        self._rest.poll()
        self._on_settings(self._settings)
        for service in (topics.CLEAR, topics.UNDO, topics.REDO):
            self.create_service(service.type, service.name, partial(self._on_command, Command(service.name)))
        self.create_service(topics.SPAWN_PACKET.type, topics.SPAWN_PACKET.name, self._on_spawn)
        self.create_service(topics.DRAWN_SCENE.type, topics.DRAWN_SCENE.name, self._on_drawn_scene)
        self.create_service(topics.START_ROUND.type, topics.START_ROUND.name, self._on_start_round)
        self._next_scene = ""
        self.every(STEP_S, self._tick)

    def health(self) -> Health:
        now = time.monotonic()
        rate = self._steps.rate(now)
        values: dict[str, float | int | str] = {
            "steps_per_second": rate,
            "step_ms": 1e3 * self._steps.percentile(now),
            "step_p95_ms": 1e3 * self._steps.percentile(now, 95),
            "simulated_seconds": self._step_count * STEP_S,
            "particles": self._world.particles,
            "particle_limit": self._world.particle_limit,
            "segments": len(self._world.ink_capsules()),
            "pointers": len(self._world.pointers),
            "dropped_inputs": self._inputs.dropped,
        }
        running = not (self._settings.paused or self._rest.excused)
        held_back = self._governor.shedding and self._world.particles > KEEPING_UP * self._governor.limit
        if running and rate * STEP_S < KEEPING_UP and not self.get_clock().ros_time_is_active:
            busy: str = Phrase("The machine is too busy, and the water runs slow")
        elif running and held_back:
            busy = Phrase("The machine is busy, so there is less water")
        else:
            busy = ""
        self.faults.set("busy", busy, Phrase("Close other programs, or choose a scene with less water."))
        if now - self._refused_at > REFUSAL_S:
            self.faults.clear("next_scene")
        if self._rest.resting:
            return Health(RESTING, values)
        return Health(Phrase("Paused") if self._settings.paused else Phrase("The water is flowing"), values)

    def close(self) -> None:
        self._outputs.end_pulse()

    def _tick(self) -> None:
        steps = self._step_clock.due(self.seconds())
        if self._settings.paused or self._rest.resting:
            self._inputs.take()
            return
        for later_steps in reversed(range(steps)):
            self._step(later_steps * STEP_S + self._step_clock.backlog_s)
        if self._next_scene and not self._reloader.is_loading:
            self._climb()

    def _climb(self) -> None:
        """Goes through the parameter, so that the console follows, and a refusal is reported."""
        scene, self._next_scene = self._next_scene, ""
        if scene_path(scene).resolve() != scene_path(self._settings.scene).resolve():
            self.set_parameters([Parameter("scene", value=scene)])
        else:
            with suppress(WallError):
                self._change_world(self._settings, self._venue)

    def _step(self, lateness_s: float) -> None:
        if self._last_step_s > SLOW_STEP_S:
            self.expect_delay()
        started = time.monotonic()
        # Stamped with the moment that it stands for, so that stamps are even when steps are not.
        header = self.header(age_s=lateness_s)
        inputs = self._inputs.take()
        events = self._world.step(None if self._settings.blank else inputs)
        for sentence in events.refusals:
            self._inputs.refuse("full", sentence)
        self._next_scene = events.next_scene or self._next_scene
        self._outputs.publish_step(self._world, events, header)
        now = time.monotonic()
        self._steps.add(now, now - started)
        self._step_count, self._last_step_s = self._step_count + 1, now - started
        if self._settings.shed_particles and self._step_count * STEP_S > SETTLING_S:
            self._world.limit_particles(self._governor.update(now - started, self._world.particles))

    def _first_world(self) -> World:
        """The launcher has checked the scene, so under one a fault is damage, and must not stop the water."""

        def build(path: Path) -> World:
            return self._new_world(self._settings, self._read_scene(path, self._settings, self._venue))

        if not self.run_folder:
            return build(scene_path(self._settings.scene))
        path = scene_path(self._settings.scene)
        world, problem = self._last_good.read_or_recall(path, build)
        if world and not problem and not path.stat().st_size:
            problem = Phrase(
                "{path} is empty, so there is no water. Restore it, or choose another scene.", path=path
            )
        self.faults.set(
            "scene", problem if world else Phrase("The default scene is shown: {cause}", cause=problem)
        )
        return world or build(scene_path(DEFAULT_SCENE))

    def _next_world(self, settings: PhysicsSettings, venue: VenueSettings) -> World:
        def build(path: Path) -> World:
            read = partial(self._read_scene, path, settings, venue)
            scene = meanwhile(self.steady_timers, read)  # 1 MB, or artwork, takes seconds
            self.expect_delay()
            return self._new_world(settings, scene)

        try:
            world = self._last_good.read(scene_path(settings.scene), build)
        except WallError as error:
            self._refused_at = time.monotonic()
            self.faults.set("next_scene", Phrase("The scene was not changed: {cause}", cause=error))
            raise
        self.faults.clear("scene")
        self.faults.clear("next_scene")
        return world

    def _read_scene(self, path: Path, settings: PhysicsSettings, venue: VenueSettings) -> Scene:
        """`path` may be the last good copy, which has none of the scene's other files beside it."""
        if path.is_fifo() or path.is_char_device():
            raise WallError(
                Phrase(
                    "scene file {path}: reading a pipe or a device might never end; name a file", path=path
                )
            )
        scene = read_scene(path, venue, scene_path(settings.scene).parent)
        check_live_cost(scene, self._fluid)
        return scene

    def _new_world(self, settings: PhysicsSettings, scene: Scene) -> World:
        seed = settings.seed or secrets.randbits(64)
        parts = self._fluid, self._ink, self._packets
        return World(scene, seed, *parts, idle_seconds=settings.idle_seconds, rounds=self._rounds)

    def _change_world(self, settings: PhysicsSettings, venue: VenueSettings) -> None:
        with self._reloader.loading(scene_path(settings.scene)):
            self._world, self._next_scene = self._next_world(settings, venue), ""
        self._outputs.show(self._world)
        if settings.paused:
            self._outputs.publish_still(self._world)

    def _reload(self) -> None:
        try:
            self._change_world(self._settings, self._venue)
        finally:
            self.faults.clear("next_scene")  # the reloader reports a mistake for as long as it lasts

    def _on_venue(self, venue: VenueSettings) -> None:
        if venue != self._venue:
            self._change_world(self._settings, venue)
        self._venue = venue

    def _on_settings(self, settings: PhysicsSettings) -> None:
        if settings.scene != self._settings.scene:
            self._change_world(settings, self._venue)
        if settings.paused != self._settings.paused:
            self._let_go()
        if not settings.shed_particles:
            self._governor = ParticleGovernor(self._fluid.max_particles)
            self._world.limit_particles(self._governor.limit)
        self._settings = settings
        self._inputs.aim_grip = Grip[settings.aim_grip.upper()]
        self._publish_state()

    def _on_rest(self) -> None:
        self._let_go()
        self._publish_state()
        if self._settings.paused:
            self._outputs.publish_still(self._world)

    def _let_go(self) -> None:
        self._world.let_go()
        self._outputs.end_pulse()
        self._outputs.publish_ink(self._world)

    def _publish_state(self) -> None:
        paused, blank = (
            switch or self._rest.resting for switch in (self._settings.paused, self._settings.blank)
        )
        self._state.publish(msg.WallState(header=self.header(), paused=paused, blank=blank))

    def _on_ink_settings(self, settings: InkSettings) -> None:
        self._ink = settings
        self._world.configure_ink(settings)

    def _on_packet_settings(self, settings: PacketSettings) -> None:
        self._packets = settings
        self._world.configure_packets(settings)

    def _on_command(
        self, command: Command, _: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        changed = self._world.command(command)
        self._outputs.publish_ink(self._world)
        response.success = changed or command is Command.CLEAR
        response.message = "done" if changed else _NOTHING_TO_DO[command]
        return response

    def _on_start_round(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        try:
            if self._rest.resting:
                raise WallError(Phrase("the wall is closed; switch Stay open on first"))
            if self._settings.paused or self._settings.blank:
                raise WallError(Phrase("the wall is paused or blank; switch that off first"))
            self._world.start_round()
        except WallError as error:
            response.message = str(error)
        else:
            response.success, response.message = True, "done"
        return response

    def _on_drawn_scene(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        strokes = self._world.strokes()
        response.success = bool(strokes)
        response.message = json.dumps(drawn_document(self._world.scene, strokes))
        return response

    def _on_spawn(self, request: SpawnPacket.Request, response: SpawnPacket.Response) -> SpawnPacket.Response:
        try:
            response.id = self._world.spawn_packet(from_point(request.position), from_point(request.velocity))
        except WallError as error:
            response.message = str(error)
        return response


def main() -> int:
    return run_node(PhysicsNode)
