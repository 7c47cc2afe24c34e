"""Parameters of drawing and erasing."""

from dataclasses import dataclass

from water_wall_ros.base.model.pointers import ERASER_RADIUS_M
from water_wall_ros.base.settings import Settings, setting


@dataclass(frozen=True)
class InkSettings(Settings):
    segment_length: float = setting(
        0.02, "The shortest segment of a stroke: a finger's width.", unit="m", within=(0.002, 0.5), live=True
    )
    ink_radius: float = setting(0.012, "Half a line's thickness.", unit="m", within=(0.002, 0.1), live=True)
    eraser_radius: float = setting(
        ERASER_RADIUS_M, "The eraser's reach.", unit="m", within=(0.005, 2.0), live=True
    )
    ink_lifetime: float = setting(
        60.0, "A stroke is gone this long after it was finished.", unit="s", within=(1, 1e6), live=True
    )
    max_segments: int = setting(
        3000, "The most segments on the wall. Past it the oldest go.", within=(10, 20_000), live=True
    )
