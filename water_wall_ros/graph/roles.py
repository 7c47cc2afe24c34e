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
    # Before its first start. On two cores, loading all at once keeps the wall dark for twice as long.
    start_delay_s: float = 0.0

    @property
    def per_station(self) -> bool:
        """A wall may have several of these, each in its station's namespace."""
        return self.part in ("sensing", "projector", None)

    @property
    def parameter_names(self) -> list[str]:
        return [name for kind in self.settings for name in kind.definitions()]


ROLES = (
    Role("physics", "physics", (PhysicsSettings, FluidSettings, InkSettings, PacketSettings, KeySettings), 8),
    Role("renderer", "projector", (DisplaySettings, RenderSettings), 4),
    Role("camera", "sensing", (CameraSettings,), start_delay_s=1.5),
    Role("hand_tracker", "sensing", (TrackerSettings,), 4, start_delay_s=1.5),
    Role("gesture", "sensing", (GestureSettings,), start_delay_s=1.5),
    Role("rewards", "rewards", (RewardSettings,), start_delay_s=4.0),
    Role("markers", "physics", start_delay_s=4.0),
    Role("console", "console", (ConsoleSettings,), start_delay_s=4.0),
    Role("watchdog", None, start_delay_s=4.0),
)
