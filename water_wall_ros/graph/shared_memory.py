"""Removes the shared-memory files that Fast DDS leaves behind when a process is killed."""

import fcntl
import os
import re
import time
from contextlib import suppress
from pathlib import Path

_SEGMENT_LOCK = re.compile(r"fastrtps_([0-9a-f]{16}|port\d+)_el")
# A lock file exists for a moment before its owner locks it.
_MIN_AGE_S = 2.0


def remove_dead_segments(folder: Path = Path("/dev/shm")) -> None:
    """A segment's owner holds a lock on the `_el` file beside it, so one that can be locked has no owner."""
    for lock in folder.glob("fastrtps_*_el"):
        with suppress(OSError):
            status = lock.stat()
            settled = abs(time.time() - status.st_mtime) > _MIN_AGE_S
            if _SEGMENT_LOCK.fullmatch(lock.name) and status.st_uid == os.getuid() and settled:
                with lock.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    segment = lock.name.removesuffix("_el")
                    for name in (segment, f"sem.{segment}_mutex", lock.name):
                        (folder / name).unlink(missing_ok=True)
