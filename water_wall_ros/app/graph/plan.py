"""From launch arguments to the processes to start. Every mistake that can be seen now is refused now."""

import re
import socket
from dataclasses import dataclass, field
from typing import Any

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.roles import ROLES, Role
from water_wall_ros.app.graph.site_file import Section, read_site_file, values_for
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.errors import WallError


@dataclass(frozen=True)
class Process:
    role: Role
    namespace: str  # absolute
    parameters: dict[str, Any]
    remappings: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.role.name

    @property
    def segment_mb(self) -> int:
        return self.role.segment_mb(self.parameters)


def absolute(*names: str) -> str:
    return "/" + "/".join(name.strip("/") for name in names if name.strip("/"))


def plan(arguments: Arguments) -> list[Process]:
    """The processes, once the files that they need are checked. Fetches the hand model if it is missing."""
    processes = processes_for(arguments)
    for process in processes:
        process.role.prepare(process.parameters)
    return processes


def processes_for(arguments: Arguments) -> list[Process]:
    """Raises `WallError` for a mistake in the arguments or in the site's parameter file."""
    if (arguments.video or arguments.duration) and "projector" not in arguments.parts:
        raise WallError("arguments video and duration need a renderer; add projector to parts")
    sections = read_site_file(user_path(arguments.params)) if arguments.params else []
    station = _station(arguments)
    processes = [_process(role, arguments, station, sections) for role in ROLES]
    graph = {process.name: process.parameters for process in processes}
    for process in processes:
        for lender, names in process.role.borrowed.items():
            for name in names:
                if name in graph[lender]:
                    process.parameters.setdefault(name, graph[lender][name])
    here = (process for process in processes if process.role.part in (None, *arguments.parts))
    started = [process for process in here if process.role.wanted(arguments, graph)]
    nodes = (f"{station}/{item.name}".lstrip("/") if item.role.per_station else item.name for item in started)
    graph["console"]["expected_nodes"] = tuple(
        dict.fromkeys((*graph["console"].get("expected_nodes", ()), *nodes))
    )
    return started


def _station(arguments: Arguments) -> str:
    if arguments.station or "physics" in arguments.parts:
        return arguments.station
    name = re.sub(r"[^A-Za-z0-9]+", "_", socket.gethostname().partition(".")[0]).strip("_")
    return name if name[:1].isalpha() else f"host_{name}"


def _process(role: Role, arguments: Arguments, station: str, sections: list[Section]) -> Process:
    namespace = absolute(arguments.namespace, station if role.per_station else "")
    given = {name: value for name, value in role.given(arguments, station).items() if value != ""}
    values = values_for(sections, role, absolute(namespace, role.name)) | given
    parameters: dict[str, Any] = {
        "use_sim_time": arguments.use_sim_time or values.get("use_sim_time") is True
    }
    # Other nodes borrow from physics and the renderer, wherever those run.
    if role.part in (None, "physics", "projector", *arguments.parts):
        for kind in role.settings:
            try:
                settings = kind.among(values)
            except WallError as error:
                raise WallError(f"{role.name}: {error}") from None
            parameters |= {name: getattr(settings, name) for name in kind.definitions() if name in values}
    shared = (topic.name for topic in topics.ALL if not topic.per_station and not topic.name.startswith("/"))
    remapped = namespace != absolute(arguments.namespace)
    remappings = {name: absolute(arguments.namespace, name) for name in shared} if remapped else {}
    return Process(role, namespace, parameters, remappings)
