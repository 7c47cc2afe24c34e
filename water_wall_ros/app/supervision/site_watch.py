"""Notices damage to the site's parameter file while the wall runs, before a restart finds it."""

from contextlib import suppress
from pathlib import Path

from water_wall_ros.app.graph.site_file import read_site_file
from water_wall_ros.base.files.watched import WatchedFile
from water_wall_ros.base.phrase import Phrase


class SiteWatch:
    def __init__(self, path: Path, run_folder: Path | None) -> None:
        self._file = WatchedFile(path, _is_empty, run_folder)

    def problem(self) -> str:
        """Costs one `stat` unless the file has changed."""
        file = self._file
        file.poll()
        if file.cause:
            return Phrase("The wall runs on, but may not start like this again: {cause}", cause=file.cause)
        if file.value:
            return Phrase("{path} is empty, so nothing is set. Restore it, and restart.", path=file.path)
        return ""


def _is_empty(path: Path) -> bool:
    """Raises `WallError` for a file that the launcher would refuse."""
    read_site_file(path)
    with suppress(OSError):  # it has just gone, which the next look will find
        return not path.stat().st_size
    return False
