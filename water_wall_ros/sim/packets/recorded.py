"""The game, with packets that fall as they did in a recording."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from water_wall_ros.base.model.state import Packet
from water_wall_ros.errors import WallError
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.packets.game import PacketGame
from water_wall_ros.sim.packets.settings import PacketSettings


class RecordedPackets(PacketGame):
    """Showers and flutter are random, so packets made anew would fall where no recorded hand reaches.

    Only the flight is the recording's. Who catches, holds and opens a packet is judged anew.
    """

    def __init__(self, scene: Scene, settings: PacketSettings, rng: np.random.Generator) -> None:
        super().__init__(
            scene.layout, scene.gravity, scene.solid_edges, replace(settings, showers=False), rng
        )
        self._listed: set[int] = set()
        self._recorded_score = 0

    def follow(self, packets: Sequence[Packet], score: int) -> None:
        """Takes a recorded list. It moves or removes every packet that no hand holds."""
        recorded = {
            p.id: p for p in packets if p.id and np.isfinite((*p.position, *p.velocity, p.angle)).all()
        }
        for packet in recorded.values():
            if packet.id not in self._listed and packet.id not in self._bodies["id"]:
                self._last_id = packet.id - 1
                with suppress(WallError):  # past this game's limits
                    self.spawn(packet.position, packet.velocity)
        self._listed = set(recorded)
        self._bodies = self._bodies[self._bodies["held"] | np.isin(self._bodies["id"], list(recorded))]
        for body in self._bodies:
            if not body["held"]:
                packet = recorded[int(body["id"])]
                body["position"], body["velocity"], body["angle"] = (
                    packet.position,
                    packet.velocity,
                    packet.angle,
                )
        if score < self._recorded_score:  # a new shower
            self.score = 0
        self._recorded_score = score
