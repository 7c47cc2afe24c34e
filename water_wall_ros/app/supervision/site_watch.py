"""Notices damage to the site's parameter file while the wall runs, before a restart finds it."""

from collections.abc import Callable
from pathlib import Path

from water_wall_ros.app.graph.site_file import read_site_file
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.files.paths import file_signature
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError


class SiteWatch:
    def __init__(self, path: Path, run_folder: Path | None, expect_delay: Callable[[], None]) -> None:
        self._path, self._last_good, self._expect_delay = path, LastGood(run_folder), expect_delay
        self._seen: object = object()
        self._problem = ""

    def problem(self) -> str:
        """Costs one `stat` unless the file has changed."""
        if (signature := file_signature(self._path)) != self._seen:
            self._seen, self._problem = signature, ""
            self._expect_delay()
            try:
                self._last_good.read(self._path, read_site_file)
                if signature and not signature[-1]:
                    self._problem = Phrase(
                        "{path} is empty, so nothing is set. Restore it, and restart.", path=self._path
                    )
            except WallError as error:
                self._problem = Phrase(
                    "The wall runs on, but may not start like this again: {cause}", cause=error
                )
        return self._problem
