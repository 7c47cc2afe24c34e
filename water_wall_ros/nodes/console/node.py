"""The `console` node."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path
from typing import Any

from std_msgs.msg import Float32

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.roles import ROLES
from water_wall_ros.base.languages.catalogues import catalogue_problems
from water_wall_ros.base.model.limits import are_lengths
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.state import Layout
from water_wall_ros.base.phrase import Phrase, joined
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.console.opening import OpeningWatch
from water_wall_ros.nodes.console.phones import Phones
from water_wall_ros.nodes.console.pictures import CameraSource, PictureSource
from water_wall_ros.nodes.console.setup import Setup
from water_wall_ros.nodes.console.switches import Switches
from water_wall_ros.nodes.convert.common import status_fields
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.calls import NO_ANSWER, Calls, Reply, service_reply
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.rewards.settings import KeySettings
from water_wall_ros.rewards.switch import PRIZES_OFF_FILE
from water_wall_ros.venue.console.access import Gate, Role, token_path
from water_wall_ros.venue.console.counts import COUNTS_FILE, DailyCounts
from water_wall_ros.venue.console.health import HealthBoard, Report
from water_wall_ros.venue.console.pictures import WANTED_S, Feed
from water_wall_ros.venue.console.server import Server, listen
from water_wall_ros.venue.console.settings import ConsoleSettings, console_folder
from water_wall_ros.venue.console.switches import SWITCHES_FILE, HeldSwitches
from water_wall_ros.venue.console.volume import StaffVolume
from water_wall_ros.venue.console.wall import PlayView, WallView

TICK_S = 0.5
SAVE_PERIOD_S = 60.0
_PAGES = {Role.STAFF: Phrase("The staff page"), Role.PLAYER: Phrase("The player page")}


class ConsoleNode(WallNode):
    """Serves the staff's page. It is the server's `Wall`. No trouble of its own stops the wall."""

    def __init__(self) -> None:
        super().__init__("console")
        self._settings = self.settings(ConsoleSettings)
        self._folder = console_folder(self.get_namespace())
        self.board = HealthBoard(self.get_namespace(), ROLES, self._settings.expected_nodes, time.monotonic())
        self.counts = DailyCounts(self._folder / COUNTS_FILE)
        self.size = Layout.size
        self._calls = Calls(self)
        for service in (*topics.COMMANDS.values(), topics.DRAWN_SCENE):
            self._calls.prepare(service)
        self._held = HeldSwitches(self._folder, self.run_folder)
        self._switches = Switches(self, self._calls, self._held)
        self._opening = OpeningWatch(self, self._calls)
        self._setup = Setup(self._calls)
        self._previews: dict[str, PictureSource] = {}
        self._cameras: dict[str, CameraSource] = {}
        self._pointers, self._volumes = self.publisher(topics.POINTERS), self.publisher(topics.VOLUME)
        self.volume = StaffVolume(self._folder)
        self._volumes.publish(Float32(data=self.volume.level))
        self._statuses, self._scene, self._ink, self._catches = map(
            self.inbox, (topics.DIAGNOSTICS, topics.SCENE, topics.INK, topics.CATCHES)
        )
        self._wall_state = self.inbox(topics.WALL_STATE)
        self._gate = Gate(self._settings, self._folder)
        self._phones = Phones(self, self, self._rewards_folder)
        self._server: Server | None = None
        self._announced = False
        self._viewed_at = -math.inf
        self.every(TICK_S, self._tick)
        self.every(SAVE_PERIOD_S, self.counts.save)

    def health(self) -> Health:
        self.faults.set("counts", self.counts.problem)
        self.faults.set("volume", self.volume.problem)
        for file in (SWITCHES_FILE, PRIZES_OFF_FILE):
            self.faults.set(file, self._held.problems.get(file))
        unheard = self._switches.off_unconfirmed and not self.board.stations("rewards", time.monotonic())
        self.faults.set(
            "prizes",
            Phrase("Prizes has not yet confirmed that it is off") if unheard else "",
            Phrase(
                "If it runs on another computer it may still be giving prizes, so check it and its network."
            ),
        )
        for role in Role:
            problem = self._gate.problems.get(role)
            if problem and role not in self._gate.tokens:
                problem = Phrase("{page} is not available yet: {cause}", page=_PAGES[role], cause=problem)
            self.faults.set(f"{role.value}_token", problem)
        self.faults.set("translations", joined(catalogue_problems()))
        address = self._gate.url(self._server.port) if self._server else ""
        return Health(Phrase("Serving"), {"address": address, "phones": self._phones.view().playing})

    def close(self) -> None:
        self.counts.save()
        self._phones.close()
        if self._server:
            self._server.close()

    # From here to `point`, the server's thread calls.

    def view(self) -> WallView:
        self._viewed_at = now = time.monotonic()
        parameters = dict(self._setup.look)
        for owner, values in self._switches.values.items():
            parameters |= values if self.board.stations(owner, now) else {}
        held_off = "prizes" in self._held.values
        if held_off and "prizes" in parameters:
            parameters["prizes"] = False
        scenes = self._switches.scenes_shown
        return WallView(parameters, scenes, self._rewards_folder(), held_off, self._setup.values)

    def play_view(self) -> PlayView:
        return self._phones.view()

    def wall_feed(self) -> Feed | None:
        sources = (
            self._previews.get(station) for station in self.board.stations("renderer", time.monotonic())
        )
        return next((source.feed for source in sources if source), None)

    def camera_feed(self, station: str) -> Feed | None:
        return self._cameras[station].feed if station in self._cameras else None

    def command(self, name: str) -> "Future[str]":
        def start(done: Callable[[Reply], None]) -> None:
            self._calls.call(topics.COMMANDS[name], lambda response: done(service_reply(response)))

        return self._in_own_thread(start)

    def switch(self, name: str, value: bool | str) -> "Future[str]":
        if name == topics.STAY_OPEN.name:
            return self._in_own_thread(lambda done: self._opening.stay_open(bool(value), done))
        return self._in_own_thread(lambda done: self._switches.set(name, value, done))

    def set_volume(self, level: float) -> None:
        self.volume.set(level)
        self._volumes.publish(Float32(data=self.volume.level))

    def drawn_scene(self) -> "Future[tuple[str, str]]":
        future: Future[tuple[str, str]] = Future()
        assert self.executor
        self.executor.create_task(
            self._calls.call, topics.DRAWN_SCENE, lambda response: future.set_result(_drawing(response))
        )
        return future

    def point(self, frame: PointerFrame) -> None:
        self._pointers.publish(pointers_to_message(frame, self.header()))

    def _rewards_folder(self) -> Path:
        folder = self._settings.rewards_folder or self._switches.values["rewards"].get("rewards_folder", "")
        return KeySettings(folder).folder(self.get_namespace())

    def _in_own_thread(self, start: Callable[[Callable[[Reply], None]], None]) -> "Future[str]":
        future: Future[str] = Future()
        assert self.executor  # the server is started by a timer
        self.executor.create_task(start, lambda reply: future.set_result(reply.refusal))
        return future

    def _tick(self) -> None:
        now, calendar = time.monotonic(), datetime.now()
        self._read_statuses(now, calendar)
        self._count(calendar)
        self._calls.expire()
        watched = now - self._viewed_at < WANTED_S
        self._switches.tick(watched)
        if watched:
            self._setup.read(self.board.stations("renderer", now))
        for source in (*self._previews.values(), *self._cameras.values()):
            source.tick()
        if state := self._wall_state.newest():
            self.board.paused, self.board.blank = state.paused, state.blank
        self.board.opening = self._opening.read()
        self._gate.refresh()
        if not self._server:
            self._serve()
        elif not self._server.running:
            raise SystemExit("the console's web server has stopped; exiting to be restarted")
        elif not self._announced and Role.STAFF not in self._gate.problems:
            self._announce(self._server.port)

    def _read_statuses(self, now: float, calendar: datetime) -> None:
        for status in (status for message in self._statuses.take() for status in message.status):
            report = self.board.note(*status_fields(status), now)
            if report is None:
                continue
            if report.node == "physics" and _whole_number(report, "pointers"):
                self.counts.note_minute("minutes_played", calendar)
            elif report.node == "renderer" and report.station not in self._previews:
                self._previews[report.station] = PictureSource(self, topics.PREVIEW, report.station)
            elif report.node == "hand_tracker":
                self.counts.note_hands(report.station, _whole_number(report, "hands"), calendar)
                if report.station not in self._cameras:
                    self._cameras[report.station] = CameraSource(self, self._calls, report.station)

    def _count(self, calendar: datetime) -> None:
        self.counts.note_minute("minutes_on", calendar)
        self.counts.add("catches", len(self._catches.take()), calendar)
        if scene := self._scene.newest():
            self.counts.forget_strokes()
            if are_lengths(scene.width, scene.height):
                self.size = (scene.width, scene.height)
        if ink := self._ink.newest():
            self.counts.note_strokes((stroke.colour for stroke in ink.strokes), calendar)

    def _serve(self) -> None:
        """Tried until it works, since the machine may get its address after the wall has started."""
        try:
            listener = listen(self._settings.address, self._settings.console_port)
        except WallError as error:
            cause = Phrase("The staff's console is not available yet: {cause}", cause=error)
            self.faults.set("server", cause)
            return
        self.faults.clear("server")
        self._server = Server(listener, self._application)

    def _application(self) -> Any:
        from water_wall_ros.venue.console.application import staff_application

        return staff_application(self, self._gate, self._settings.scenes)

    def _announce(self, port: int) -> None:
        self._announced = True
        notes = [f"The staff's console is at {self._gate.url(port)}"]
        if self._settings.console_port not in (0, port):
            notes.append(f"(port {self._settings.console_port} could not be had)")
        if self._gate.needs_token:
            notes.append(f"and its token is in {token_path(self._folder, Role.STAFF)}")
        self.get_logger().info(" ".join(notes))


def _drawing(response: Any) -> tuple[str, str]:
    if response is None:
        return NO_ANSWER.refusal, ""
    if not response.success:
        return Phrase("nothing is drawn on the wall; draw first, and save before the lines fade"), ""
    return "", response.message


def _whole_number(report: Report, key: str) -> int:
    text = report.values.get(key, "")
    return int(text) if text.isdecimal() and len(text) < 5 else 0


def main() -> int:
    return run_node(ConsoleNode)
