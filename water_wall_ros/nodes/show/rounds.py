"""Starts the timetable's rounds, and tells the wall when the next one is."""

import time

from std_msgs.msg import Float64

from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.show.control import Control
from water_wall_ros.nodes.show.doors import Doors
from water_wall_ros.venue.show.settings import ShowSettings


class RoundStarter:
    def __init__(self, node: WallNode, settings: ShowSettings, doors: Doors, control: Control) -> None:
        self._doors, self._control = doors, control
        self._settings, self._timetable = settings, settings.timetable
        self._next_in = node.publisher(topics.NEXT_ROUND_IN)
        node.every(1.0, self._announce)

    def configure(self, settings: ShowSettings) -> None:
        before, self._settings = self._settings, settings
        if (settings.round_times, settings.round_every) != (before.round_times, before.round_every):
            self._timetable = settings.timetable

    def tick(self) -> None:
        if self._control.ready and not self._doors.closed and self._timetable.take(time.time()):
            self._control.start_round()

    def _announce(self) -> None:
        now = time.time()
        start = self._timetable.next_start(now)
        if start and start > now and self._doors.open_at(start):
            self._next_in.publish(Float64(data=start - now))
