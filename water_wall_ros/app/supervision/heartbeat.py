"""How a hung node is found and ended.

Each node holds a lock on a file in its launch's private folder, and keeps writing there the time by which it
will write again. The process to end is the one that the kernel names as the lock's holder, so nothing
that arrives over the network can choose it.

A late node may only be slow: it compiles, reads a large file, waits for a child that does, or gets too little
of a busy machine. The kernel's scheduler tells which, so no node has to announce its slow work.
"""

import fcntl
import os
import signal
import struct
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from water_wall_ros.base.files.paths import ensure_private_folder

# A running node writes once a second. One that does no work counts as hung after this long.
PATIENCE_S = 5.0
# The same while it starts. The first compilation takes about a minute on a slow machine.
SLOW_PATIENCE_S = 300.0
# A late node that works gets this much longer. After that it is taken to be in an endless loop.
LONGEST_WORK_S = 60.0

# A node is observed from this long before its deadline, by when it has missed a beat.
_OBSERVED_S = PATIENCE_S - 1.5
# It is not ended until it has been seen idle for this long, so that it can catch up after the whole machine
# has stood still.
_IDLE_S = PATIENCE_S / 2
# Work asks for a whole core, however little it gets. DDS's and a camera's threads ask for far less than this.
_WORKING_CORES = 0.5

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


def end_process(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


@dataclass(frozen=True)
class _Look:
    at: float
    beat: tuple[int, float]
    demand_s: float
    idle_since: float


class Watcher:
    """The other side. Ask it about each node about once a second."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._looks: dict[str, _Look] = {}

    def end_if_hung(self, node: str, now: float) -> bool:
        beat, last = read_beat(self._folder, node), self._looks.pop(node, None)
        if beat is None or now < beat[1] - _OBSERVED_S:
            return False
        pid, deadline = beat
        demand_s, idle_since = _demand_s(pid), now
        if last and last.beat == beat and 0 < now - last.at < _IDLE_S:
            if not _works(pid, (demand_s - last.demand_s) / (now - last.at)):
                idle_since = last.idle_since
            if now > deadline + (0 if now - idle_since >= _IDLE_S else LONGEST_WORK_S):
                end_process(pid)
                return True
        self._looks[node] = _Look(now, beat, demand_s, idle_since)
        return False


def _demand_s(pid: int) -> float:
    """How long the threads of a process and of its descendants have run, or have waited for a core."""
    nanoseconds = 0
    with suppress(psutil.Error):
        for member in (pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))):
            with suppress(OSError):  # it has just ended
                for file in Path(f"/proc/{member}/task").glob("*/schedstat"):
                    nanoseconds += sum(map(int, file.read_text().split()[:2]))
    return nanoseconds * 1e-9


def _works(pid: int, cores: float) -> bool:
    """Waiting for a disk is work. A stopped process does none, whatever its children do."""
    with suppress(psutil.Error):
        status = psutil.Process(pid).status()
        return status == psutil.STATUS_DISK_SLEEP or (
            status != psutil.STATUS_STOPPED and cores >= _WORKING_CORES
        )
    return False
