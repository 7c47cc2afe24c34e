"""The parameters of other nodes that decide how a scene looks on this wall."""

from typing import Any

from water_wall_ros.nodes.shell.calls import Calls, at_station
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.sim.fluid.settings import FluidSettings

_OF_PHYSICS = (*VenueSettings.definitions(), *FluidSettings.definitions())


class Setup:
    def __init__(self, calls: Calls) -> None:
        self.look: dict[str, Any] = {}
        self._calls = calls
        self._physics: dict[str, Any] = {}
        self._look_awaited = False

    @property
    def values(self) -> dict[str, Any]:
        """Empty until all that run have answered."""
        return {} if self._look_awaited or not self._physics else self.look | self._physics

    def read(self, renderer_stations: list[str]) -> None:
        self._calls.read("physics", _OF_PHYSICS, self._physics.update)
        self._look_awaited = bool(renderer_stations) and not self.look
        if self._look_awaited:
            renderer = at_station(renderer_stations[0], "renderer")
            self._calls.read(renderer, list(RenderSettings.definitions()), self.look.update)
