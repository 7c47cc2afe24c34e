"""The table of the wall's processes."""

from dataclasses import dataclass

from water_wall_ros.camera.settings import CameraSettings
from water_wall_ros.console.settings import ConsoleSettings
from water_wall_ros.fluid.settings import FluidSettings
from water_wall_ros.graph.settings import PhysicsSettings
from water_wall_ros.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.ink.settings import InkSettings
from water_wall_ros.packets.settings import PacketSettings
from water_wall_ros.render.settings import DisplaySettings, RenderSettings
from water_wall_ros.rewards.settings import KeySettings, RewardSettings
from water_wall_ros.settings import Settings

# What one machine may be told to run.
PARTS = ("sensing", "physics", "projector", "rewards", "console")


@dataclass(frozen=True)
class Role:
    name: str
    part: str | None  # None: runs on every machine
    settings: tuple[type[Settings], ...] = ()
    # Of shared memory for what it sends. All of it counts as memory, so it fits the need. See `Process`.
    segment_mb: int = 2
    # Gives way to the nodes that make the picture: it is first started a little later.
    background: bool = False

    @property
    def per_station(self) -> bool:
        """A wall may have several of these, each in its station's namespace."""
        return self.part in ("sensing", "projector", None)

    @property
    def start_delay_s(self) -> float:
        return 3.0 if self.background else 0.0

    @property
    def parameter_names(self) -> list[str]:
        return [name for kind in self.settings for name in kind.definitions()]


ROLES = (
    Role("physics", "physics", (PhysicsSettings, FluidSettings, InkSettings, PacketSettings, KeySettings), 8),
    Role("renderer", "projector", (DisplaySettings, RenderSettings), 4),
    Role("camera", "sensing", (CameraSettings,)),
    Role("hand_tracker", "sensing", (TrackerSettings,), 4),
    Role("gesture", "sensing", (GestureSettings,)),
    Role("rewards", "rewards", (RewardSettings,), background=True),
    Role("markers", "physics", background=True),
    Role("console", "console", (ConsoleSettings,), background=True),
    Role("watchdog", None, background=True),
)
