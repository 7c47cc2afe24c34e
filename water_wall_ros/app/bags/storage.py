"""Opens one storage file of a bag by itself, in whatever state a recorder left it. It is never changed."""

import shutil
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from backports import zstd
from rosbags.rosbag2.storage_mcap import McapReader
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader

from water_wall_ros.app.bags.cut_mcap import CutMcapReader
from water_wall_ros.app.bags.writer import RESERVE_BYTES

SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
# Above a raw 8K picture.
MAX_MESSAGE_BYTES = 200_000_000

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # CDR starts with a zero
_BLOCK_BYTES = 1 << 20


class Part:
    """`scratch` is an empty folder that lasts as long as this does."""

    def __init__(self, file: Path, scratch: Path) -> None:
        self.notes: list[str] = []
        name = file.name.lower().removesuffix(".zstd")
        # rosbags puts a database's path into a URI as it is, where #, % and ? mean something else.
        plain = scratch / f"part{Path(name).suffix}"
        log = file.with_name(f"{file.name}-wal")
        if name != file.name.lower():
            self._unpack(file, plain)
        elif log.is_file() and log.stat().st_size:
            self._fold_in_log(file, log, plain)
        else:
            plain.symlink_to(file.absolute())
        self._reader: Any = McapReader(plain) if name.endswith(".mcap") else Sqlite3Reader(plain)
        try:
            self._reader.open()
        except Exception:
            if not name.endswith(".mcap"):
                raise
            self._reader = CutMcapReader(plain)
            self._reader.open()
            self.notes = [f"{file} was cut short, and is read up to the cut"]
        self.connections: list[Any] = [item for item in self._reader.connections if item.msgcount]

    def messages(self, connections: Collection[Any]) -> Iterator[tuple[str, int, bytes]]:
        """Each one's topic, time and CDR. A message that was compressed by itself is unpacked."""
        read = self._reader.messages_scan if self._lacks_index() else self._reader.messages
        for connection, time_ns, data in read(connections):
            yield connection.topic, time_ns, _unpacked(data) if data[:4] == _ZSTD_MAGIC else data

    @property
    def ends(self) -> tuple[int, int]:
        """The times of its first message, and just after its last."""
        return self._reader.metadata.start_time, self._reader.metadata.end_time

    def spans(self, longest_ns: int) -> Iterator[tuple[int, int]]:
        """Stretches of time that hold all its messages. None that is over `longest_ns` has a gap."""
        reader = self._reader
        if isinstance(reader, Sqlite3Reader) and reader.dbconn:
            rows: Any = reader.dbconn.execute("SELECT timestamp, timestamp FROM messages ORDER BY timestamp")
            yield from rows
        elif self._lacks_index():
            yield from ((time, time) for _, time, _ in reader.messages_scan(self.connections))
        else:
            for chunk in reader.chunks:
                start, end = chunk.message_start_time, chunk.message_end_time
                if end - start <= longest_ns:
                    yield start, end
                else:
                    yield from ((t, t) for _, t, _ in reader.messages(self.connections, start, end + 1))

    def close(self) -> None:
        self._reader.close()

    def _lacks_index(self) -> bool:
        """rosbags would pass over a chunk that has no index of its messages, and say nothing."""
        if not isinstance(self._reader, McapReader):
            return False
        indexed = sum(sum(chunk.channel_count.values()) for chunk in self._reader.chunks)
        return indexed < sum(item.msgcount for item in self.connections)

    def _unpack(self, file: Path, plain: Path) -> None:
        with zstd.open(file) as packed:
            try:
                _copy(packed, plain)
            except EOFError:
                self.notes.append(f"{file} was cut short, and is read up to the cut")

    def _fold_in_log(self, file: Path, log: Path, plain: Path) -> None:
        """A killed recorder leaves its last messages in the write-ahead log."""
        for source, suffix in ((file, ""), (log, "-wal")):
            with source.open("rb") as content:
                _copy(content, Path(f"{plain}{suffix}"))
        with closing(sqlite3.connect(plain)) as database:
            database.execute("PRAGMA journal_mode=DELETE")
        self.notes.append(f"{file} was not closed, and is read together with {log.name}")


def _copy(source: BufferedIOBase, target: Path) -> None:
    with target.open("wb") as copy:
        while block := source.read1(_BLOCK_BYTES):
            if shutil.disk_usage(target.parent).free < RESERVE_BYTES:
                raise ValueError("there is no room to unpack it; set TMPDIR to a larger disk")
            copy.write(block)


def _unpacked(data: bytes) -> bytes:
    """What cannot be unpacked stays as it is, and counts as one damaged message."""
    try:
        return bytes(zstd.ZstdDecompressor().decompress(data, MAX_MESSAGE_BYTES))
    except zstd.ZstdError:
        return data
