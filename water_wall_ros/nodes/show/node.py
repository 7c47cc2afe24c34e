"""The `show` node."""

import logging
import time

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.show.announcer import Announcer
from water_wall_ros.nodes.show.control import Control
from water_wall_ros.nodes.show.doors import Doors
from water_wall_ros.nodes.show.onlooker import Onlooker
from water_wall_ros.nodes.show.port import Port
from water_wall_ros.nodes.show.rounds import RoundStarter
from water_wall_ros.venue.show.osc import Cues
from water_wall_ros.venue.show.playlist import Playlist
from water_wall_ros.venue.show.settings import ShowSettings
from water_wall_ros.venue.show.tuio import TuioCursors

TICK_S = 0.1


class ShowNode(WallNode):
    """Keeps the opening hours, the playlist and the timetable of rounds, and speaks TUIO and OSC."""

    def __init__(self) -> None:
        super().__init__("show")
        logging.getLogger().setLevel(logging.ERROR)  # python-osc warns of every argument of a rare type
        self._settings = settings = self.settings(ShowSettings, self._on_settings)
        self._doors = Doors(self, settings)
        self._onlooker = Onlooker(self)
        self._control = Control(self, self._on_scene)
        self._playlist = self._new_playlist(settings)
        self._rounds = RoundStarter(self, settings, self._doors, self._control)
        self._announcer = Announcer(self, settings.targets, self._onlooker) if settings.targets else None
        self._cursors, self._cues = TuioCursors(), Cues()
        self._pointers = self.publisher(topics.POINTERS)
        self._ports = [
            Port(self, protocol, (settings.host, number), hear)
            for protocol, number, hear in (
                ("TUIO", settings.tuio_port, self._cursors.hear),
                ("OSC", settings.osc_port, self._cues.hear),
            )
            if number
        ]
        self._ticked_at = time.monotonic()
        self.every(TICK_S, self._tick)
        if self._ports:
            self.every(STEP_S, self._read_ports)

    def health(self) -> Health:
        values: dict[str, float | int | str] = {}
        if self._ports:
            values["packets_heard"] = sum(port.heard for port in self._ports)
            values["packets_dropped"] = sum(port.dropped for port in self._ports)
        if self._doors.closed:
            return Health(Phrase("The wall is closed"), values)
        if self._playlist.waiting:
            return Health(Phrase("The next scene waits for visitors to finish"), values)
        return Health(Phrase("The wall is open"), values)

    def close(self) -> None:
        for part in (*self._ports, self._announcer):
            if part:
                part.close()

    def _on_settings(self, settings: ShowSettings) -> None:
        before = self._settings
        if (settings.turns, settings.quiet_seconds) != (before.turns, before.quiet_seconds):
            self._playlist = self._new_playlist(settings)
        self._settings = settings
        self._doors.configure(settings)
        self._rounds.configure(settings)

    def _new_playlist(self, settings: ShowSettings) -> Playlist:
        turns = self._control.set_playlist(settings.turns)
        playlist = Playlist(turns, settings.scene_seconds, settings.quiet_seconds)
        if self._control.scene:
            playlist.note_scene(self._control.scene)
        return playlist

    def _on_scene(self, scene: str) -> None:
        self._playlist.note_scene(scene)

    def _tick(self) -> None:
        now, onlooker = time.monotonic(), self._onlooker
        elapsed, self._ticked_at = now - self._ticked_at, now
        onlooker.look(now, at_visitors=bool(self._settings.playlist or self._announcer))
        if onlooker.has_hands:
            self._playlist.note_hands()
        if onlooker.masks:
            self._playlist.note_people()
        self._rounds.tick()
        playing = not (self._doors.closed or onlooker.held) and self._control.ready
        if playing and (scene := self._playlist.advance(elapsed)):
            self._control.change_scene(scene)
        if self._announcer:
            self._announcer.announce(now)

    def _read_ports(self) -> None:
        now = time.monotonic()
        for port in self._ports:
            port.read(now)
        for frame in self._cursors.due(now, self._onlooker.size, Grip[self._settings.tuio_grip.upper()]):
            if not self._doors.closed:
                self._pointers.publish(pointers_to_message(frame, self.header()))
        if cue := self._cues.take("stay_open"):
            self._doors.stay_open(bool(cue.value))
        if self._control.ready and (cue := self._cues.next(now)):
            self._control.obey(cue)


def main() -> int:
    return run_node(ShowNode)
