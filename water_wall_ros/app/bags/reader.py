"""Reads rosbag2 bags, in MCAP or sqlite3, whole or cut short."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from water_wall_ros.app.bags.gaps import Gaps
from water_wall_ros.app.bags.storage import SUFFIXES, Part
from water_wall_ros.base.files.yaml_file import read_yaml
from water_wall_ros.errors import WallError

_METADATA = "metadata.yaml"


class Record(NamedTuple):
    topic: str
    time_ns: int  # when it was recorded, with any jump of the clock taken out
    data: bytes


class Bag:
    """Takes a bag's folder, or one of its files. Any fault in it is a `WallError`.

    The files are believed over `metadata.yaml`, which only says what to expect of them. The storage
    libraries raise errors of a dozen kinds for a damaged file, so all are caught.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.parent if path.name == _METADATA else path
        self.notes: list[str] = []  # a sentence for each part that is missing, or not as it should be
        with ExitStack() as stack:
            self._stack = stack
            try:
                self._parts = self._open()
            except OSError as error:
                raise WallError(f"bag {path}: {error.strerror}; check the path") from None
            try:
                self._gaps = Gaps(self._parts)
            except Exception as error:
                raise WallError(f"bag {path} is damaged ({_cause(error)}); copy it again") from None
            self._stack = stack.pop_all()
        # The type of each topic that has messages.
        self.topics: dict[str, str] = {
            item.topic: item.msgtype for part in self._parts for item in part.connections
        }
        self.start_ns = self._gaps.start_ns
        self.seconds = (self._gaps.end_ns - self.start_ns) * 1e-9
        if jumps := self._gaps.lengths_ns:
            self.notes.append(f"the bag's clock jumps, so a gap of {sum(jumps) * 1e-9:,.0f} s is skipped")

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """In the order recorded. Finish with one of these iterators before taking the next."""
        reached_ns = self.start_ns
        try:
            for part in self._parts:
                wanted = [item for item in part.connections if item.topic in topics]
                missing = sum(item.msgcount for item in wanted)
                for topic, time_ns, data in part.messages(wanted) if wanted else ():
                    reached_ns, missing = self._gaps.closed(time_ns), missing - 1
                    yield Record(topic, reached_ns, data)
                if missing > 0:
                    raise ValueError(f"{missing:,} messages that its index lists are not there")
        except Exception as error:
            seconds = (reached_ns - self.start_ns) * 1e-9
            raise WallError(
                f"bag {self.path} is damaged after {seconds:.1f} s ({_cause(error)}); copy it again"
            ) from None

    def first(self, topic: str) -> Record | None:
        return next(self.records([topic]), None)

    def close(self) -> None:
        self._stack.close()

    def _open(self) -> list[Part]:
        listed, promised = self._metadata()
        parts, faults = [], []
        for file in self._files(listed):
            try:
                scratch = Path(self._stack.enter_context(TemporaryDirectory(prefix="bag_")))
                parts.append(self._stack.enter_context(closing(Part(file, scratch))))
            except Exception as error:
                faults.append(f"{file} cannot be read ({_cause(error)})")
        if not parts:
            raise WallError(f"bag {faults[0]}; copy it again")
        self.notes += [*faults, *(note for part in parts for note in part.notes)]
        for part in parts:
            for item in part.connections:
                promised[item.topic] -= item.msgcount
        if lacking := +promised:
            self.notes.append(
                f"{_METADATA} lists {lacking.total():,} messages that the files lack, "
                f"most of them on {lacking.most_common(1)[0][0]}"
            )
        if not any(part.connections for part in parts):
            cause = f"{self.notes[0]}; copy it again" if lacking else "record it again while the wall runs"
            raise WallError(f"bag {self.path} holds no messages; {cause}")
        return [part for part in parts if part.connections]

    def _metadata(self) -> tuple[list[str], Counter[str]]:
        """The names of the bag's files, and how many messages each topic should have."""
        promised: Counter[str] = Counter()
        if not (self.path / _METADATA).is_file():
            return [], promised
        try:
            about = read_yaml(self.path / _METADATA, "file")["rosbag2_bagfile_information"]
            for topic in about["topics_with_message_count"]:
                promised[topic["topic_metadata"]["name"]] += int(topic["message_count"])
            return [PureWindowsPath(name).name for name in about["relative_file_paths"]], promised
        except (WallError, KeyError, TypeError, ValueError):
            self.notes.append(f"{self.path / _METADATA} cannot be used, so the files are read without it")
            return [], Counter()

    def _files(self, listed: list[str]) -> list[Path]:
        self.path.stat()
        candidates = self.path.iterdir() if self.path.is_dir() else [self.path]
        found = {path.name: path for path in candidates if path.name.endswith(SUFFIXES) and path.is_file()}
        if not found:
            hint = "convert a ROS 1 bag with rosbags-convert" if self.path.suffix == ".bag" else ""
            raise WallError(
                f"bag {self.path} is not a rosbag2 bag; "
                f"{hint or 'name the folder that holds its .mcap or .db3 file, or that file'}"
            )
        # rosbag2 leaves a file both packed and unpacked when it plays it, or is killed while packing it.
        stored = {name.removesuffix(".zstd") for name in found}
        if listed and found.keys() >= set(listed):
            for name in sorted(stored - {name.removesuffix(".zstd") for name in listed}):
                self.notes.append(f"{name} is not listed in {_METADATA}, and is left out")
            return [found[name] for name in listed]
        # A long recording is split into NAME_0, NAME_1 and so on, past NAME_10.
        names = sorted(stored, key=lambda name: ([int(run) for run in re.findall(r"\d+", name)], name))
        return [found.get(name) or found[f"{name}.zstd"] for name in names]


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")[:200] or type(error).__name__
