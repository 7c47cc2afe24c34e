"""A recorded wall, run again step by step. The same inputs at the same steps give the same result."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from water_wall_ros.app.report import Report
from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.shapes import Shape
from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.base.model.state import STEP_S, Stroke
from water_wall_ros.output.stage.stage import Stage
from water_wall_ros.output.stage.view import View
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.ink.settings import InkSettings
from water_wall_ros.sim.listener import Listener
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Command, Inputs, World

RESULT_VERSION = 1


@dataclass(frozen=True)
class Rules:
    """How each world of a rerun is set up."""

    fluid: FluidSettings = field(default_factory=FluidSettings)
    ink: InkSettings = field(default_factory=InkSettings)
    packets: PacketSettings = field(default_factory=PacketSettings)
    seed: int = 0
    recorded_packets: bool = False
    idle_seconds: float = 0.0


class Rerun:
    """Stands for `physics` and the renderer's stage. Hand over what has arrived, then call `step`."""

    def __init__(self, scene: Scene, rules: Rules, stage: Stage) -> None:
        self._rules, self._stage = rules, stage
        self.sounds: Sounds | None = None  # that the last step gave
        self._listener = Listener()
        self._steps = 0
        self._catches: list[dict[str, Any]] = []
        self._ink_digest = hashlib.sha256()
        self._pointers: list[PointerFrame] = []
        self._obstacles: list[tuple[str, Mapping[int, Shape]]] = []
        self._silhouettes: list[Silhouette] = []
        self._had_ink: bool | None = None  # in the recording
        self.change_scene(scene)

    @property
    def seconds(self) -> float:
        return self._steps * STEP_S

    def change_scene(self, scene: Scene) -> None:
        rules = self._rules
        self.world = World(
            scene,
            rules.seed,
            rules.fluid,
            rules.ink,
            rules.packets,
            rules.recorded_packets,
            rules.idle_seconds,
        )
        self._stage.layout = scene.layout
        self._stage.set_ink([])
        self._note_ink()

    def switch(self, paused: bool, blank: bool) -> None:
        if paused != self._stage.paused:
            self.world.let_go()
        self._stage.paused, self._stage.blank = paused, blank

    def add_pointers(self, frame: PointerFrame) -> None:
        self._pointers.append(frame)
        self._stage.set_pointers(frame)

    def add_obstacles(self, source: str, shapes: Mapping[int, Shape]) -> None:
        self._obstacles.append((source, shapes))
        self._stage.set_movers(source, shapes)

    def add_silhouette(self, silhouette: Silhouette) -> None:
        self._silhouettes.append(silhouette)
        self._stage.set_silhouette(silhouette)

    def follow_ink(self, strokes: Sequence[Stroke], age_s: float) -> None:
        """Takes the recorded ink, for what no input shows: the ink at the start, and calls of `clear`."""
        if self._had_ink is None:
            for stroke in strokes:
                self.world.restore_stroke(stroke, age_s)
        elif self._had_ink and not strokes:
            self.world.command(Command.CLEAR)
        self._had_ink = bool(strokes)

    def step(self) -> View:
        self._steps, self.sounds = self._steps + 1, None
        inputs = Inputs(self._pointers, self._obstacles, self._silhouettes)
        self._pointers, self._obstacles, self._silhouettes = [], [], []
        if not self._stage.paused:
            events = self.world.step(None if self._stage.blank else inputs)
            Report.of(self.world, events).show_on(self._stage)
            self.sounds = self._listener.hear(self.world, events)
            if events.ink_changed:
                self._note_ink()
            for opened in events.opened:
                self._catches.append(
                    {
                        "seconds": round(self.seconds, 3),
                        "packet_id": int(opened.packet_id),
                        "source": opened.source,
                        "position": np.round(opened.position, 4).tolist(),
                    }
                )
        return self._stage.advance(STEP_S)

    def result(self) -> dict[str, Any]:
        """For JSON. `ink` is what is left at the end, and the digests cover every moment."""
        return {
            "version": RESULT_VERSION,
            "seconds": round(self.seconds, 3),
            "strokes_drawn": self._stage.strokes_seen,
            "ink_digest": self._ink_digest.hexdigest()[:16],
            "catches_digest": hashlib.sha256(json.dumps(self._catches).encode()).hexdigest()[:16],
            "catches": self._catches,
            "ink": [stroke.points.astype(float).round(4).tolist() for stroke in self.world.strokes()],
        }

    def _note_ink(self) -> None:
        self._ink_digest.update(self._steps.to_bytes(8, "little") + self.world.ink_capsules().tobytes())
