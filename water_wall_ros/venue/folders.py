"""The folders that the console shares with `show`."""

from dataclasses import dataclass
from pathlib import Path

from water_wall_ros.base.files.paths import data_folder, user_path
from water_wall_ros.base.settings import Settings, setting
from water_wall_ros.rewards.settings import KeySettings


@dataclass(frozen=True)
class SceneFolderSettings(Settings):
    scene_folder: str = setting(
        "", "The site's own scenes, for the staff to choose from. Empty means scenes/ in the data folder."
    )

    @property
    def scenes(self) -> Path:
        return user_path(self.scene_folder) if self.scene_folder else data_folder() / "scenes"


def console_folder(namespace: str) -> Path:
    """Where one wall's tokens, counts and switches are kept. It is named as its rewards folder is."""
    return data_folder() / "console" / KeySettings().folder(namespace).name
