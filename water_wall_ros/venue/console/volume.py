"""The volume that the staff have set, which is kept from launch to launch."""

from pathlib import Path

from water_wall_ros.base.files import stored
from water_wall_ros.errors import WallError
from water_wall_ros.output.sound.settings import FIRST_STAFF_VOLUME
from water_wall_ros.venue.console.link import Link

VOLUME_FILE = "volume.json"
_KEY = "volume"


def is_volume(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


class StaffVolume:
    def __init__(self, folder: Path, link: Link) -> None:
        self.level, self.problem = FIRST_STAFF_VOLUME, ""
        self._path, self._link = folder / VOLUME_FILE, link
        try:
            level = stored.load(self._path, _KEY)[_KEY].get("level", self.level)
            if not is_volume(level):
                raise stored.damaged(self._path, _KEY)
            self.level = float(level)
        except WallError as error:
            self.problem = str(error)
        link.send_volume(self.level)

    def set(self, level: float) -> None:
        """It takes effect even if it cannot be kept."""
        self.level, self.problem = float(level), ""
        self._link.send_volume(self.level)
        try:
            stored.save(self._path, _KEY, {"level": self.level})
        except WallError as error:
            self.problem = str(error)
