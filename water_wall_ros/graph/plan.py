"""From launch arguments to the processes to start. Every mistake that can be seen now is refused now."""

import re
import socket
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from water_wall_ros.camera.settings import CameraSettings
from water_wall_ros.camera.source import check_source
from water_wall_ros.errors import WallError
from water_wall_ros.graph.arguments import Arguments, boolean, number
from water_wall_ros.graph.roles import ROLES, Role
from water_wall_ros.graph.site_file import Section, read_site_file, values_for
from water_wall_ros.hands.model import ensure_model
from water_wall_ros.nodes import topics
from water_wall_ros.scene import load_scene

# Parameters of `physics` that the renderer needs too, for the eraser's cursor and the ghost hand.
SHOWN_BY_RENDERER = ("eraser_radius", "packets")
# How far a tracker that is kept from its core may fall behind before a picture is overwritten.
PICTURES_IN_FLIGHT = 3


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
        """The role's shared memory, and for a camera room for its pictures too."""
        if CameraSettings not in self.role.settings:
            return self.role.segment_mb
        camera = CameraSettings.among(self.parameters)
        return self.role.segment_mb + (PICTURES_IN_FLIGHT * 3 * camera.width * camera.height >> 20)


def absolute(*names: str) -> str:
    return "/" + "/".join(name.strip("/") for name in names if name.strip("/"))


def plan(arguments: Arguments) -> list[Process]:
    """The processes, once the files that they need are checked. Fetches the hand model if it is missing."""
    processes = processes_for(arguments)
    for process in processes:
        _check_files(process)
    return processes


def processes_for(arguments: Arguments) -> list[Process]:
    """Raises `WallError` for a mistake in the arguments or in the site's parameter file."""
    if (arguments.video or arguments.duration) and "projector" not in arguments.parts:
        raise WallError("arguments video and duration need a renderer; add projector to parts")
    sections = read_site_file(Path(arguments.params).expanduser()) if arguments.params else []
    station = _station(arguments)
    given = _parameters_from(arguments, station)
    processes = {role.name: _process(role, arguments, station, sections, given) for role in ROLES}
    for name in SHOWN_BY_RENDERER:
        if name in processes["physics"].parameters:
            processes["renderer"].parameters.setdefault(name, processes["physics"].parameters[name])
    return [process for process in processes.values() if _is_wanted(process, arguments, processes)]


def _station(arguments: Arguments) -> str:
    if arguments.station or "physics" in arguments.parts:
        return arguments.station
    name = re.sub(r"[^A-Za-z0-9]+", "_", socket.gethostname().partition(".")[0]).strip("_")
    return name if name[:1].isalpha() else f"host_{name}"


def _parameters_from(arguments: Arguments, station: str) -> dict[str, dict[str, Any]]:
    """By node, the parameters that the arguments set."""
    given: dict[str, dict[str, Any]] = {
        "camera": {"device": arguments.camera},
        "hand_tracker": {"image_topic": arguments.image_topic, "model": arguments.model, "source": station},
        "physics": {
            "scene": arguments.scene,
            "packets": arguments.packets and boolean("packets", arguments.packets),
        },
        "renderer": {
            "display": arguments.display,
            "resolution": arguments.resolution,
            "video": arguments.video,
            "duration": arguments.duration and number("duration", arguments.duration),
        },
    }
    return {
        node: {name: value for name, value in values.items() if value != ""} for node, values in given.items()
    }


def _process(
    role: Role, arguments: Arguments, station: str, sections: list[Section], given: dict[str, dict[str, Any]]
) -> Process:
    namespace = absolute(arguments.namespace, station if role.per_station else "")
    values = values_for(sections, role, absolute(namespace, role.name)) | given.get(role.name, {})
    parameters: dict[str, Any] = {
        "use_sim_time": arguments.use_sim_time or values.get("use_sim_time") is True
    }
    if role.part in (None, "physics", *arguments.parts):  # another machine's files need not be here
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


def _is_wanted(process: Process, arguments: Arguments, processes: dict[str, Process]) -> bool:
    if process.role.part is not None and process.role.part not in arguments.parts:
        return False
    if process.name == "camera":
        topic = processes["hand_tracker"].parameters.get("image_topic", topics.IMAGE.name)
        other_driver = arguments.image_topic or (topic != topics.IMAGE.name and not arguments.camera)
        return not other_driver and process.parameters.get("device", "").lower() != "none"
    if process.name == "rewards":
        return bool(processes["physics"].parameters.get("packets", True))
    return True


def _check_files(process: Process) -> None:
    if process.name == "camera" and "device" in process.parameters:
        # A video file needs OpenCV, whose 40 MB the launcher would otherwise carry for months.
        with ProcessPoolExecutor(1, get_context("fork")) as apart:
            apart.submit(check_source, process.parameters["device"]).result()
    elif process.name == "physics" and "scene" in process.parameters:
        load_scene(process.parameters["scene"])
    elif process.name == "hand_tracker":
        ensure_model(process.parameters.get("model", ""))
