"""The environment of the wall's processes, which keeps DDS on loopback unless told otherwise."""

import os
from collections.abc import Mapping
from pathlib import Path

from water_wall_ros.base.files.paths import config_folder

NETWORKS = ("localhost", "subnet")
PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"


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
