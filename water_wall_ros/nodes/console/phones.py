"""Joins visitors' phones to the graph, and keeps their server up."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from ssl import SSLContext
from typing import TYPE_CHECKING, Any

from rclpy.publisher import Publisher
from std_msgs.msg import String

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.settings import CouponPageSettings
from water_wall_ros.base.files.paths import file_signature
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.rounds import Round
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.convert.hands import hands_to_message
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.convert.rounds import round_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import at_station
from water_wall_ros.nodes.shell.mailbox import Mailbox
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.venue.console.access import read_token
from water_wall_ros.venue.console.pictures import Feed
from water_wall_ros.venue.console.server import Server, listen
from water_wall_ros.venue.console.wall import PlayView, Wall
from water_wall_ros.venue.folders import console_folder
from water_wall_ros.venue.hosts import url_host
from water_wall_ros.venue.phones.library import check_library, library_path
from water_wall_ros.venue.phones.passes import Passes
from water_wall_ros.venue.phones.settings import PhoneSettings

if TYPE_CHECKING:
    from water_wall_ros.venue.phones.certificate import CertificateFiles

SECRET_FILE = "phones.token"
TICK_S, NEWS_S = 0.5, 1 / 15


class Phones:
    """It is the visitors' server's `Game`. With no phones and no claim address, it only follows rounds."""

    def __init__(self, node: WallNode, wall: Wall, rewards_folder: Callable[[], Path]) -> None:
        self._node, self._wall, self._rewards_folder = node, wall, rewards_folder
        self._settings, page = node.settings(PhoneSettings), node.settings(CouponPageSettings)
        self.round, self.currency, self.notice = Round(), page.currency, ""
        self._has_claims = bool(page.claim_url)
        self._server: Server | None = None
        self._passes: Passes | None = None
        self._certificate = _certificate_files(self._settings)
        self._link, self._guests = "", (0, 0)
        self._library_seen: object = ()
        self._catches: deque[str] = deque(maxlen=topics.CATCHES.depth)
        self._hands: Publisher | None = None
        self._publishers: dict[str, Publisher] = {}  # of landmarks, by station
        handlers: dict[topics.Topic, Callable[[Any], None]] = {topics.ROUND: self._on_round}
        if self._settings.phones:
            self._pointers, self._links = node.publisher(topics.POINTERS), node.publisher(topics.JOIN_LINK)
            handlers[topics.CATCHES] = lambda catch: self._catches.append(catch.source)
        node.every(NEWS_S if self._settings.phones else TICK_S, Mailbox(node, handlers).deliver)
        if self._settings.phones or self._has_claims:
            node.every(TICK_S, self._tick)

    def view(self) -> PlayView:
        return PlayView(self.round, self._link, *self._guests)

    def close(self) -> None:
        if self._server:
            self._server.close()

    # From here to `note_guests`, the server's thread calls.

    @property
    def size(self) -> tuple[float, float]:
        return self._wall.size

    @property
    def has_gesture(self) -> bool:
        return self._hands is not None

    @property
    def rewards_folder(self) -> Path:
        return self._rewards_folder()

    def wall_feed(self) -> Feed | None:
        return self._wall.wall_feed()

    def take_catches(self) -> list[str]:
        return [self._catches.popleft() for _ in range(len(self._catches))]

    def send(self, frame: HandFrame | PointerFrame) -> None:
        header = self._node.header(age_s=time.monotonic() - frame.stamp)
        if isinstance(frame, PointerFrame):
            self._pointers.publish(pointers_to_message(frame, header))
        elif self._hands:
            header.frame_id = ""
            self._hands.publish(hands_to_message(frame, header))

    def note_guests(self, playing: int, waiting: int) -> None:
        self._guests = playing, waiting

    def _on_round(self, message: Any) -> None:
        self.round = round_from_message(message)

    def _tick(self) -> None:
        if self._certificate:
            self._node.faults.set("certificate", self._certificate.poll())
        if not self._server:
            self._serve()
        elif not self._server.running:
            raise SystemExit("the visitors' web server has stopped; exiting to be restarted")
        elif self._passes:
            self._follow_wall()
            self._check_library()
            self._link = f"{self._url(self._server.port)}/play#{self._passes.code(time.time())}"
            self._links.publish(String(data=self._link))

    def _serve(self) -> None:
        """Tried until it works, since the machine may get its address after the wall has started."""
        settings, certificate, faults = self._settings, self._certificate, self._node.faults
        if certificate and not certificate.current:
            return
        try:
            if settings.phones:
                self._passes = Passes(
                    read_token(console_folder(self._node.get_namespace()) / SECRET_FILE), settings
                )
            listener = listen(settings.phone_address, settings.phone_port, "phone_host")
        except WallError as error:
            faults.set("phones", Phrase("Phones cannot connect yet: {cause}", cause=error))
            return
        self._server = Server(listener, self._application, self._tls)
        moved = settings.phone_port not in (0, self._server.port) and (settings.phone_url or self._has_claims)
        faults.set(
            "phones",
            Phrase("Port {port} could not be had, so links lead nowhere", port=settings.phone_port)
            if moved
            else "",
            Phrase("Close the program that has it or set 'phone_port', and restart the wall."),
        )
        self._node.get_logger().info(f"Visitors' phones connect to {self._url(self._server.port)}/")

    def _application(self) -> Any:
        from water_wall_ros.venue.phones.application import visitors_application

        return visitors_application(self, self._passes, self._settings.max_phones)

    def _tls(self) -> SSLContext | None:
        current = self._certificate.current if self._certificate else None
        return current.context if current else None

    def _url(self, port: int) -> str:
        if self._settings.phone_url:
            return self._settings.phone_url.rstrip("/")
        current = self._certificate and self._certificate.current
        host = (current and current.host) or url_host(self._settings.phone_address)
        return f"{'https' if current else 'http'}://{host}:{port}"

    def _follow_wall(self) -> None:
        board, now = self._wall.board, time.monotonic()
        if board.opening.closed_s:
            self.notice = board.opening.notice(time.time())
        elif not board.stations("physics", now):
            self.notice = Phrase("The wall is starting…")
        else:
            self.notice = Phrase("The wall is paused") if board.paused or board.blank else ""
        # Any one `gesture` will do, but only one may hear them.
        station = next(iter(board.stations("gesture", now)), None)
        if station is not None and station not in self._publishers:
            topic = replace(topics.PHONE_HANDS, name=at_station(station, topics.PHONE_HANDS.name))
            self._publishers[station] = self._node.publisher(topic)
        self._hands = None if station is None else self._publishers[station]

    def _check_library(self) -> None:
        if (signature := file_signature(library_path())) != self._library_seen:
            self._library_seen = signature
            try:
                check_library()
            except WallError as error:
                self._node.faults.set(
                    "library", Phrase("Phones play with a finger only: {cause}", cause=error)
                )
            else:
                self._node.faults.clear("library")


def _certificate_files(settings: PhoneSettings) -> "CertificateFiles | None":
    if not settings.certificate:
        return None
    from water_wall_ros.venue.phones.certificate import CertificateFiles  # most walls have none

    return CertificateFiles(*settings.certificate_files)
