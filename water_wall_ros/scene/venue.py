"""What the site, and not the scene, decides."""

from dataclasses import dataclass

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.base.settings import Settings, setting
from water_wall_ros.errors import WallError
from water_wall_ros.scene.scene import SIZE_RANGE


@dataclass(frozen=True)
class VenueSettings(Settings):
    wall_size: tuple[float, ...] = setting(
        (),
        "The wall's width and height. Every scene is fitted to it. Unset, a scene keeps its own size.",
        unit="m",
        within=SIZE_RANGE,
        live=True,
    )
    language: str = setting("en", "Of a scene's text obstacles. The launcher copies it from the renderer.")
    font: str = setting("", "For a scene's text obstacles. The launcher copies it from the renderer.")

    def check(self) -> None:
        if len(self.wall_size) not in (0, 2):
            raise WallError(
                Phrase("parameter 'wall_size' needs a width and a height in metres, as in [6.0, 2.5]")
            )
