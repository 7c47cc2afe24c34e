"""Lets a node that restarts go on with a file as it was when it last read well."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from water_wall_ros.base.files.paths import ensure_private_folder, write_atomically
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

T = TypeVar("T")

# The copies are in memory, so a larger file has none.
MAX_COPY_BYTES = 32_000_000


class LastGood:
    """The copies are in a launch's private folder, and end with it. With no folder there are none."""

    def __init__(self, run_folder: Path | None) -> None:
        self._run_folder = run_folder

    def read(self, path: Path, reader: Callable[[Path], T], edited: bool = True) -> T:
        """Reads the file and keeps a copy. Raises `WallError` if it is damaged.

        What is left of a half-written file is often valid, so one that ends early counts as damaged too.
        One that may have been `edited` can lose whole lines.
        """
        data, copy = _contents(path), self._copy(path)
        kept = _contents(copy) if copy else None
        if kept and data is None and not path.is_file():
            raise WallError(Phrase("{path} has gone; put it back before the wall is next started", path=path))
        ends_early = kept and data is not None and data != kept and kept.startswith(data)
        if ends_early and not (edited and data and data.endswith(b"\n")):
            raise WallError(
                Phrase(
                    "{path} has been cut short; restore it, or restart the wall to use it as it is", path=path
                )
            )
        value = reader(path)
        if data != kept:
            self._keep(path, data)
        return value

    def read_or_recall(self, path: Path, reader: Callable[[Path], T]) -> tuple[T | None, str]:
        """The file, else its copy, else None; and what is wrong, if anything is."""
        try:
            return self.read(path, reader, edited=False), ""
        except WallError as error:
            if (copy := self._copy(path)) and _contents(copy):
                with suppress(WallError):
                    return reader(copy), Phrase(
                        "The last good copy of {name} is in use: {cause}", name=path.name, cause=error
                    )
            return None, str(error)

    def note_saved(self, path: Path) -> None:
        """For a file that this process has just written."""
        self._keep(path, _contents(path))

    def _copy(self, path: Path) -> Path | None:
        """It has the file's own name, which may mean something to the reader."""
        place = hashlib.sha256(bytes(path.absolute())).hexdigest()[:16]
        return self._run_folder and self._run_folder / "last_good" / place / path.name

    def _keep(self, path: Path, data: bytes | None) -> None:
        if data and (copy := self._copy(path)):
            with suppress(OSError):
                ensure_private_folder(copy.parents[2])
                write_atomically(copy, data, 0o600)


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_COPY_BYTES else None
    except OSError:
        return None
