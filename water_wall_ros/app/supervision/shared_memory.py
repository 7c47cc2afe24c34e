"""What the wall does so that Fast DDS's shared memory outlasts a killed process.

Shared memory itself has to stay. On a busy machine with Linux's stock socket buffers it delivered all of 90
720p frames, where UDP on loopback delivered 42, or 28 as a reliable topic. Over TCP, one subscriber that hung
stopped its publisher. `./run bench transport` repeats these trials.
"""

import fcntl
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from water_wall_ros.app.graph.network import PROFILE

# Set by the launcher: how much shared memory this node needs, if it has one of our profiles.
SEGMENT_MB = "WATER_WALL_SEGMENT_MB"

_FOLDER = Path("/dev/shm")
# DDS receives on port 7400 + 250 * domain + offsetd3 + 2 * participant, in shared memory and in UDP alike.
_USUAL_OFFSET = "<offsetd3>11<"
# Odd ports, as usual, above those that Linux hands out. Each may leave a file of 52 kB behind.
_FIRST_PORT, _PORTS = 61_001, 512
_SEGMENT_LOCK = re.compile(r"(fastrtps_(?:[0-9a-f]{16}|port\d+))_el")
# A lock file exists for a moment before its owner locks it.
_MIN_AGE_S = 0.5


@contextmanager
def fitted_profile() -> Iterator[None]:
    """Make a process's first node within this. It gets a port that no process has had of late.

    Fast DDS 2.14 would give a restarted node the dead one's port, which is a file in /dev/shm. Publishers go
    on writing to that port for 20 s, and make and remove its file with each message. Such a removal can hit
    the successor's file. That node then hears only the publishers that had opened the file already, and goes
    deaf when they restart. Under two fast publishers, this followed 3 of 41 restarts, and none of 59 with a
    new port. A publisher may also go on writing to the dead one's file for ever.
    """
    shared = os.environ.get(PROFILE, "")
    with ExitStack() as stack:
        with suppress(OSError, ValueError):  # Fast DDS reports a profile or a domain that is wrong
            profile = _fit(Path(shared).read_text())
            file = stack.enter_context(tempfile.NamedTemporaryFile(dir=_FOLDER))
            Path(file.name).write_text(profile)
            os.environ[PROFILE] = file.name
            stack.callback(os.environ.__setitem__, PROFILE, shared)
        yield


def _fit(profile: str) -> str:
    domain = int(os.environ.get("ROS_DOMAIN_ID") or 0)
    turn = int(8 * time.monotonic()) % _PORTS  # no restart is as quick as an eighth of a second
    offset = _FIRST_PORT + 2 * turn - (7400 + 250 * domain)
    if offset > 0:  # the last few domains begin above our ports
        profile = profile.replace(_USUAL_OFFSET, f"<offsetd3>{offset}<")
    if size_mb := os.environ.get(SEGMENT_MB):
        profile = re.sub(r"<segment_size>\d+<", f"<segment_size>{int(size_mb) << 20}<", profile)
    return profile


def remove_dead_segments(folder: Path = _FOLDER) -> None:
    """A segment's owner holds a lock on the `_el` file beside it, so one that can be locked has no owner."""
    for lock in folder.glob("fastrtps_*_el"):
        if match := _SEGMENT_LOCK.fullmatch(lock.name):
            with suppress(OSError):
                status = lock.stat()
                if status.st_uid == os.getuid() and abs(time.time() - status.st_mtime) > _MIN_AGE_S:
                    _remove_if_dead(lock, folder / match[1])


def _remove_if_dead(lock: Path, segment: Path) -> None:
    with lock.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(file.fileno()).st_nlink:  # or a new owner has just replaced these files
            for path in (segment, segment.with_name(f"sem.{segment.name}_mutex"), lock):
                path.unlink(missing_ok=True)
