"""How a hung node is found and ended.

Each node holds a lock on a file in its launch's private folder, and keeps writing there the time by which it
will write again. The process to end is the one that the kernel names as the lock's holder, so nothing
that arrives over the network can choose it.
"""

import fcntl
import os
import signal
import struct
import time
from contextlib import suppress
from pathlib import Path

from water_wall_ros.base.files.paths import ensure_private_folder

# A running node writes once a second, and counts as hung after this long.
PATIENCE_S = 5.0
# The same while it starts or compiles. The first compilation takes about a minute on a slow machine.
SLOW_PATIENCE_S = 300.0

_DEADLINE = struct.Struct("d")
_LOCK = struct.Struct("hhqqi")  # Linux's struct flock: type, whence, start, length, pid


class Heartbeat:
    """A node's own side. It lasts until the process ends."""

    def __init__(self, folder: Path, node: str) -> None:
        self._path = folder / f"{node}.beat"
        self._file = self._open(SLOW_PATIENCE_S)

    def beat(self, patience_s: float = PATIENCE_S) -> None:
        with suppress(OSError):  # a node that cannot be watched can still run
            if os.fstat(self._file).st_nlink:
                _promise(self._file, patience_s)
            else:
                lost, self._file = self._file, self._open(patience_s)
                os.close(lost)

    def _open(self, patience_s: float) -> int:
        ensure_private_folder(self._path.parent)
        file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        _promise(file, patience_s)
        fcntl.lockf(file, fcntl.LOCK_EX)
        return file


def _promise(file: int, patience_s: float) -> None:
    with suppress(OSError):
        os.pwrite(file, _DEADLINE.pack(time.monotonic() + patience_s), 0)


def other_nodes(folder: Path, own: str) -> list[str]:
    """Leaves out the caller, which must never open its own file again: closing it would drop the lock."""
    return sorted(path.stem for path in folder.glob("*.beat") if path.stem != own)


def read_beat(folder: Path, node: str) -> tuple[int, float] | None:
    """Another node's pid and deadline (on `time.monotonic`), or None when it is not running."""
    try:
        with (folder / f"{node}.beat").open("rb") as file:
            query = _LOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0)
            kind, *_, pid = _LOCK.unpack(fcntl.fcntl(file, fcntl.F_GETLK, query))
            data = file.read(_DEADLINE.size)
    except FileNotFoundError:
        return None
    if kind == fcntl.F_UNLCK or pid <= 0 or len(data) < _DEADLINE.size:
        return None
    return pid, _DEADLINE.unpack(data)[0]


def end_if_overdue(folder: Path, node: str, now: float) -> bool:
    beat = read_beat(folder, node)
    if beat is None or now <= beat[1]:
        return False
    with suppress(ProcessLookupError):
        os.kill(beat[0], signal.SIGKILL)
    return True
