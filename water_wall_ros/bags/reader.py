"""Reads rosbag2 bags, in MCAP or sqlite3, whole or cut short."""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from rosbags.rosbag2 import Reader

from water_wall_ros.bags.cut_mcap import CutMcapReader
from water_wall_ros.errors import WallError

_METADATA = "metadata.yaml"
_STORAGE_SUFFIXES = (".mcap", ".db3")


class Record(NamedTuple):
    topic: str
    time_ns: int  # when it was recorded
    data: bytes


class Bag:
    """Takes a bag's folder, or one of its files. Any fault in it is a `WallError`.

    The storage libraries raise errors of a dozen kinds for a damaged file, so all are caught.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.parent if path.name == _METADATA else path
        self.notes: list[str] = []  # a sentence for each part that is missing
        self._stack = ExitStack()
        try:
            parts = self._open()
        except OSError as error:
            raise WallError(f"bag {path}: {error.strerror}; check the path") from None
        self._parts = [part for part in parts if any(item.msgcount for item in part.connections)]
        if not self._parts:
            self.close()
            raise WallError(f"bag {path} holds no messages; record it again while the wall runs")
        # The type of each topic that has messages.
        self.topics: dict[str, str] = {
            item.topic: item.msgtype for part in self._parts for item in part.connections if item.msgcount
        }
        self.start_ns: int = min(part.metadata.start_time for part in self._parts)
        self.seconds: float = (max(part.metadata.end_time for part in self._parts) - self.start_ns) * 1e-9

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """In the order recorded. Finish with one of these iterators before taking the next."""
        reached_ns = self.start_ns
        try:
            for part in self._parts:
                if wanted := [item for item in part.connections if item.topic in topics]:
                    for connection, reached_ns, data in part.messages(wanted):
                        yield Record(connection.topic, reached_ns, data)
        except Exception as error:
            seconds = (reached_ns - self.start_ns) * 1e-9
            raise WallError(
                f"bag {self.path} is damaged after {seconds:.1f} s ({_cause(error)}); copy it again"
            ) from None

    def first(self, topic: str) -> Record | None:
        return next(self.records([topic]), None)

    def close(self) -> None:
        self._stack.close()

    def _open(self) -> list[Any]:
        if (self.path / _METADATA).is_file():
            with suppress(Exception):  # its files may still be good
                return [self._opened(Reader(self.path).storage)]
        parts, faults = [], []
        for file in self._files():
            try:
                parts.append(self._open_file(file))
            except Exception as error:
                faults.append(f"{file} cannot be read ({_cause(error)})")
        if not parts:
            raise WallError(f"bag {faults[0]}; copy it again")
        self.notes += faults
        return parts

    def _files(self) -> list[Path]:
        self.path.stat()
        candidates = self.path.iterdir() if self.path.is_dir() else [self.path]
        files = [path for path in candidates if path.suffix in _STORAGE_SUFFIXES and path.is_file()]
        if not files:
            hint = "convert a ROS 1 bag with rosbags-convert" if self.path.suffix == ".bag" else ""
            raise WallError(
                f"bag {self.path} is not a rosbag2 bag; "
                f"{hint or 'name the folder that holds its .mcap or .db3 file, or that file'}"
            )
        # A long recording is split into NAME_0, NAME_1 and so on, past NAME_10.
        return sorted(files, key=lambda path: [int(number) for number in re.findall(r"\d+", path.stem)])

    def _open_file(self, file: Path) -> Any:
        try:
            return self._opened(Reader(file).storage)
        except Exception:
            if file.suffix != ".mcap":
                raise
        part = self._opened(CutMcapReader(file))
        self.notes.append(f"{file} was cut short, and is read up to the cut")
        return part

    def _opened(self, part: Any) -> Any:
        part.open()
        self._stack.callback(part.close)
        return part


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")[:200] or type(error).__name__
