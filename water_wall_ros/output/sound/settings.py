"""Parameters of the `sound` node."""

from dataclasses import dataclass

from water_wall_ros.base.settings import Settings, setting

# Where the staff's slider stands until they move it.
FIRST_STAFF_VOLUME = 0.7


@dataclass(frozen=True)
class SoundSettings(Settings):
    sound: bool = setting(True, "Whether the launcher starts this node.")
    volume: float = setting(1.0, "The loudest that the staff's slider goes.", within=(0, 1), live=True)
    quiet_after: float = setting(
        30.0,
        "With nobody there for this long, the sound fades out. 0 means never.",
        unit="s",
        within=(0, 1e6),
        live=True,
    )
    sound_device: str = setting("", "Part of a sound card's name. Empty means the system's default.")
