"""Tidies up the shared memory that Fast DDS leaves behind when a process is killed."""

import fcntl
import os
import re
import struct
import time
from contextlib import suppress
from pathlib import Path

from water_wall_ros.app.supervision.restarts import FIRST_DELAY_S

_SEGMENT_LOCK = re.compile(r"(fastrtps_(?:[0-9a-f]{16}|port(\d+)))_el")
# A lock file exists for a moment before its owner locks it. A longer wait could outlast a restart.
_MIN_AGE_S = FIRST_DELAY_S

# `PortNode` in Fast DDS 2.14's SharedMemGlobal.hpp, from `port_id` to the word that holds `is_port_ok`.
_PORT_LAYOUT = b"port_node_abi5"
_PORT_FIELDS = struct.Struct("<7I")
_PORT_IS_OK = 1


def remove_dead_segments(folder: Path = Path("/dev/shm")) -> None:
    """A segment's owner holds a lock on the `_el` file beside it, so one that can be locked has no owner."""
    for lock in folder.glob("fastrtps_*_el"):
        if match := _SEGMENT_LOCK.fullmatch(lock.name):
            segment, port = match.groups()
            with suppress(OSError):
                status = lock.stat()
                if status.st_uid == os.getuid() and abs(time.time() - status.st_mtime) > _MIN_AGE_S:
                    _remove_if_dead(lock, folder / segment, int(port) if port else None)


def _remove_if_dead(lock: Path, segment: Path, port: int | None) -> None:
    with lock.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not os.fstat(file.fileno()).st_nlink:
            return  # a new owner has just replaced these files
        if port is not None:
            with suppress(FileNotFoundError):
                _mark_broken(segment, port)
        for path in (segment, segment.with_name(f"sem.{segment.name}_mutex"), lock):
            path.unlink(missing_ok=True)


def _mark_broken(segment: Path, port: int) -> None:
    """Makes publishers let go of a dead process's port.

    Fast DDS notices a listener that died waiting or processing, but not one that died between the two.
    Publishers then write to its port for ever, and no later process that gets its number hears them.
    """
    with os.fdopen(os.open(segment, os.O_RDWR | os.O_NOFOLLOW), "r+b") as file:
        data = file.read()
        if _PORT_LAYOUT not in data:
            return
        for offset in range(0, len(data) - _PORT_FIELDS.size, 4):
            number, _, check_ms, wait_ms, _, _, flags = _PORT_FIELDS.unpack_from(data, offset)
            if number == port and wait_ms == check_ms // 3 > 0:
                file.seek(offset + _PORT_FIELDS.size - 4)
                file.write(struct.pack("<I", flags & ~_PORT_IS_OK))
                return
