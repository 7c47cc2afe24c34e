"""Notices when a scene, or a file that it names, has been saved."""

from pathlib import Path

from water_wall_ros.base.files.paths import file_signature
from water_wall_ros.scene.file import scene_files


class SceneWatch:
    """Make it before the scene is read, so that a save during the reading is not missed."""

    def __init__(self, path: Path) -> None:
        self._files = scene_files(path) if path.is_file() else [path]
        self._first = self._latest = self.signature()

    @property
    def changed(self) -> bool:
        return self.signature() != self._first

    def signature(self) -> list[tuple[int, int, int] | None]:
        return [file_signature(file) for file in self._files]

    def saved(self) -> bool:
        """Whether they have changed, but not since the last call. An editor takes a moment to write."""
        before, self._latest = self._latest, self.signature()
        return self._latest == before != self._first
