"""The fluid's parameters. What the water does is set by the scene."""

from dataclasses import dataclass

from water_wall_ros.base.settings import Settings, setting
from water_wall_ros.scene.scene import MAX_PARTICLES


@dataclass(frozen=True)
class FluidSettings(Settings):
    max_particles: int = setting(
        20_000,
        "The most particles on the wall. Near it the streams narrow; at it the oldest water drains.",
        within=(100, MAX_PARTICLES),
    )
    threads: int = setting(
        0,
        "Threads that step the water. 0 takes several for a fine scene, given six cores or more.",
        within=(0, 64),
    )
