"""The whole simulation. This is the only place that orders ink, packets and water."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np

from water_wall_ros.fluid.fluid import Fluid
from water_wall_ros.fluid.hands import hand_movers
from water_wall_ros.fluid.settings import FluidSettings
from water_wall_ros.ink.settings import InkSettings
from water_wall_ros.ink.tools import InkTools
from water_wall_ros.inputs.blending import pointer_between, same_kind, shape_between
from water_wall_ros.inputs.overlap import Overlap
from water_wall_ros.inputs.sources import Sources
from water_wall_ros.limits import MAX_OBSTACLES, MAX_POINTERS_IN_ALL
from water_wall_ros.packets.game import Opened, PacketGame
from water_wall_ros.packets.settings import PacketSettings
from water_wall_ros.pointers import SOURCE_TIMEOUT_S, Grip, Pointer, PointerFrame, PointerKey, PointerMove
from water_wall_ros.scene import Scene
from water_wall_ros.shapes import Mover, Shape
from water_wall_ros.state import STEP_S, Stroke


class Command(Enum):
    CLEAR = "clear"
    UNDO = "undo"
    REDO = "redo"


@dataclass(frozen=True)
class Inputs:
    """All that has arrived since the last step, oldest first."""

    pointers: Sequence[PointerFrame] = ()
    obstacles: Sequence[tuple[str, Mapping[int, Shape]]] = ()  # a source, and its shapes by id


@dataclass
class Events:
    opened: list[Opened] = field(default_factory=list)
    ink_changed: bool = False  # by this step, or by a command since the last one
    refusals: list[str] = field(default_factory=list)  # a sentence for each input that was dropped


class _Report(NamedTuple):
    """The pointers on the wall just after one source has spoken."""

    source: str | None
    present: dict[PointerKey, Pointer]
    handovers: list[tuple[PointerKey, PointerKey]]


class World:
    """The same scene, seed and inputs give the same state."""

    def __init__(
        self,
        scene: Scene,
        seed: int = 0,
        fluid: FluidSettings | None = None,
        ink: InkSettings | None = None,
        packets: PacketSettings | None = None,
    ) -> None:
        water_rng, packet_rng = np.random.default_rng(seed).spawn(2)
        self.scene = scene
        self.fluid = Fluid(scene, fluid or FluidSettings(), water_rng)
        self.ink = InkTools(scene.size, ink or InkSettings())
        self.packets = PacketGame(
            scene.layout, scene.gravity, scene.solid_edges, packets or PacketSettings(), packet_rng
        )
        self.pointers: list[PointerMove] = []  # during the last step
        self.movers: list[Mover] = []  # the same for other exhibits' obstacles
        self._steps = 0
        self._pointers = Sources(pointer_between, MAX_POINTERS_IN_ALL)
        self._obstacles = Sources(shape_between, MAX_OBSTACLES)
        self._overlap = Overlap()
        self._live: set[str] = set()
        self._ink_revision = self.ink.canvas.revision
        self._capsules = self.ink.canvas.capsules()

    @property
    def seconds(self) -> float:
        return self._steps * STEP_S

    def strokes(self) -> list[Stroke]:
        return self.ink.canvas.strokes(self.seconds)

    def command(self, command: Command) -> bool:
        """False when there was nothing to do."""
        if command is Command.CLEAR:
            return self.ink.clear(self.seconds)
        history = self.ink.history
        return history.undo(self.seconds) if command is Command.UNDO else history.redo(self.seconds)

    def let_go(self) -> None:
        """Drops every pointer and moving obstacle, for when the input has been interrupted."""
        self._expire(self.seconds + 2 * SOURCE_TIMEOUT_S)
        self.ink.lift_all_but(())

    def step(self, inputs: Inputs | None = None) -> Events:
        """Advances by 1/60 s."""
        events = Events()
        self._steps += 1
        self._expire(self.seconds)
        reports = self._take_in(inputs or Inputs(), events)
        self._move()
        # Packets go first, because a hand that closes to catch must not draw.
        events.opened = self.packets.step(
            self.seconds, self.pointers, self.ink.busy, self._capsules, self.movers, self.fluid.flow_at
        )
        for report in reports:
            self._use_tools(report)
        self.ink.canvas.fade(self.seconds)
        if self.ink.canvas.revision != self._ink_revision:
            self._ink_revision, self._capsules = self.ink.canvas.revision, self.ink.canvas.capsules()
            self.fluid.set_ink(self._capsules)
            events.ink_changed = True
        hands = [
            mover for move in self.pointers if move.after.grip == Grip.OPEN for mover in hand_movers(move)
        ]
        self.fluid.step([*hands, *self.movers])
        return events

    def _expire(self, now: float) -> None:
        self._pointers.expire(now)
        self._obstacles.expire(now)

    def _take_in(self, inputs: Inputs, events: Events) -> list[_Report]:
        """Returns a report for the timeouts and one for each frame, so that ink misses no point."""
        reports = [self._report(None)]
        for frame in inputs.pointers:
            try:
                self._pointers.report(frame.source, {item.id: item for item in frame.pointers}, self.seconds)
            except ValueError as error:
                events.refusals.append(f"pointers from {frame.source!r} dropped: {error}")
                continue
            (self._live.add if frame.live else self._live.discard)(frame.source)
            self.packets.observe(frame, self.seconds)
            reports.append(self._report(frame.source))
        for source, shapes in inputs.obstacles:
            try:
                self._obstacles.report(source, shapes, self.seconds)
            except ValueError as error:
                events.refusals.append(f"obstacles from {source!r} dropped: {error}")
        return reports

    def _report(self, source: str | None) -> _Report:
        latest = self._pointers.latest()
        hands = {key: item for key, item in latest.items() if item.joints is not None or key[0] in self._live}
        handovers = self._overlap.update(hands)
        present = {key: item for key, item in latest.items() if not self._overlap.follows(key)}
        return _Report(source, present, handovers)

    def _move(self) -> None:
        moves = self._pointers.step()
        self._live &= {source for source, _ in moves}
        self.pointers = [
            PointerMove(key, before, after, key[0] in self._live)
            for key, (before, after) in moves.items()
            if not self._overlap.follows(key)
        ]
        self.movers = [
            Mover(before if same_kind(before, after) else after, after)
            for before, after in self._obstacles.step().values()
        ]

    def _use_tools(self, report: _Report) -> None:
        for old, new in report.handovers:
            self.ink.hand_over(old, new)
        self.ink.lift_all_but(report.present.keys() - self.packets.catching)
        for key, pointer in report.present.items():
            if key[0] == report.source and key not in self.packets.catching:
                self.ink.move(key, pointer, self.seconds)
