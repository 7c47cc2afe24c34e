"""The parameters that the nodes would have been given."""

from water_wall_ros.app.graph.plan import Process
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.base.settings import S
from water_wall_ros.errors import WallError


class Setup:
    def __init__(self, processes: list[Process]) -> None:
        if sum(process.name == "renderer" for process in processes) > 1:
            raise WallError(
                Phrase("several projectors need nodes; use `water-wall start` where there is ROS")
            )
        self._processes = processes

    def runs(self, node: str) -> bool:
        return any(process.name == node for process in self._processes)

    def full_name(self, node: str) -> str:
        return next(f"{item.namespace}/{node}" for item in self._processes if item.name == node)

    def settings(self, kind: type[S], station: str = "") -> S:
        """For a node that would not run, they are the defaults. There is only one station."""
        owners = (process for process in self._processes if kind in process.role.settings)
        return kind.among(next((process.parameters for process in owners), {}))
