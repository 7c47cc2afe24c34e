"""The fluid's parameters. What the water does is set by the scene."""

from dataclasses import dataclass

from water_wall_ros.base.settings import Settings, setting
from water_wall_ros.errors import WallError
from water_wall_ros.scene.scene import MAX_PARTICLES

# The lowest and the highest detail.
DETAIL_RANGE = (0.5, 2.0)


@dataclass(frozen=True)
class FluidSettings(Settings):
    detail: float = setting(
        0.0,
        "Divides the scene's spacing, from 0.5 to 2. 0 follows the computer, and offline means 1.",
        within=(0, DETAIL_RANGE[1]),
        live=True,
    )
    max_particles: int = setting(
        0,
        "The most water, counted in particles at detail 1. Near it the streams narrow. 0 sets no limit.",
        within=(0, MAX_PARTICLES),
    )
    threads: int = setting(
        0,
        "Threads that step the water. 0 takes several for a fine scene, given six cores or more.",
        within=(0, 64),
    )

    def check(self) -> None:
        if 0 < self.detail < DETAIL_RANGE[0]:
            raise WallError(
                f"parameter 'detail' is {self.detail:g}; give 0.5 to 2, or 0 to follow the computer"
            )
