"""Parameters of the `console` node."""

import re
from dataclasses import dataclass
from ipaddress import ip_address

from water_wall_ros.base.settings import check_url, setting
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.settings import KeySettings
from water_wall_ros.venue.folders import SceneFolderSettings
from water_wall_ros.venue.hosts import listening_address


@dataclass(frozen=True)
class ConsoleSettings(SceneFolderSettings, KeySettings):
    console_host: str = setting(
        "127.0.0.1", "The address to listen on; 0.0.0.0 is all. Off loopback, every browser needs a token."
    )
    console_port: int = setting(
        8080, "If it is taken, the next free one is used. 0 means any.", within=(0, 65535)
    )
    console_names: tuple[str, ...] = setting(
        (), "More host names to answer to, such as a proxy's. With any, every browser needs a token."
    )
    player_url: str = setting(
        "", "The page's address for the players' QR code, such as a proxy's. Empty works it out."
    )
    expected_nodes: tuple[str, ...] = setting(
        (), "Other machines' nodes to name if they never report, like left/camera. Launch adds its own."
    )

    def check(self) -> None:
        _ = self.address
        for name in self.console_names:
            if not re.fullmatch(r"[A-Za-z0-9_.-]+", name):
                raise WallError(
                    f"parameter 'console_names' cannot hold '{name}'; "
                    "give a bare host name such as wall.example.org, with no scheme or port"
                )
        check_url("player_url", self.player_url)

    @property
    def address(self) -> str:
        return listening_address("console_host", self.console_host)

    @property
    def needs_token(self) -> bool:
        return bool(self.console_names) or not ip_address(self.address).is_loopback
