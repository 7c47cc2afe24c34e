"""The environment of the wall's processes, which keeps DDS on loopback unless told otherwise."""

import ctypes
import os
import signal
from collections.abc import Mapping
from pathlib import Path

from water_wall_ros.paths import config_folder

LAUNCHER_PID = "WATER_WALL_LAUNCHER_PID"

# No node has work for these thread pools, and their idle threads would spin on cores that the others need.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}

NETWORKS = ("localhost", "subnet")
PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_PR_SET_PDEATHSIG = 1
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"


def forgo_thread_pools() -> None:
    """Call it before numpy or OpenCV is imported."""
    for variable, value in ONE_THREAD.items():
        os.environ.setdefault(variable, value)


def launcher_is_gone() -> bool:
    """False for a node that was started by hand."""
    return LAUNCHER_PID in os.environ and os.getppid() != int(os.environ[LAUNCHER_PID])


def end_with_launcher() -> None:
    """Has the kernel send this process a SIGTERM when its launcher ends, even if that is killed."""
    if LAUNCHER_PID in os.environ:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))
        if launcher_is_gone():
            raise SystemExit(1)


def shipped_profile(network: str) -> Path:
    return config_folder() / "dds" / f"{network}.xml"


def own_profile(environment: Mapping[str, str]) -> str | None:
    """The Fast DDS profile that the user chose, unless it is one of ours."""
    chosen = environment.get(PROFILE) or environment.get("FASTDDS_DEFAULT_PROFILES_FILE")
    shipped = [shipped_profile(network).resolve() for network in NETWORKS]
    return chosen if chosen and Path(chosen).resolve() not in shipped else None


def network_environment(network: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables to add. A profile or a middleware that the user chose is left alone."""
    if own_profile(environment):
        return {}
    if "fastrtps" not in (environment.get("RMW_IMPLEMENTATION") or "fastrtps"):
        return {_RANGE: network.upper()}
    # LOCALHOST would add a transport of its own that listens on every address.
    discovery = "SYSTEM_DEFAULT" if network == "localhost" else "SUBNET"
    return {PROFILE: str(shipped_profile(network)), _RANGE: discovery}


def join_network(network: str = "localhost") -> None:
    """For a command that talks to a running wall. Call it before `rclpy.init`."""
    os.environ.update(network_environment(network, os.environ))
