"""Checks that there is room to write, on disk and in shared memory."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from water_wall_ros.app.doctor.findings import Finding, fail, note, ok

# The ledger and the counts need far less, but a system that is this full will soon fail in other ways.
LEAST_FREE_MB = 200
AMPLE_FREE_MB = 2000


def check_folders(folders: Iterable[Path]) -> Iterator[Finding]:
    """A folder that does not exist yet is judged by the one that it would be made in."""
    disks = set()
    for folder in folders:
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            yield fail(f"{nearest} is not a folder", "move it away, or set XDG_DATA_HOME to another place")
        elif not os.access(nearest, os.W_OK | os.X_OK):
            yield fail(
                f"{nearest} cannot be written", "make this user its owner, on a disk that is not read-only"
            )
        elif nearest.stat().st_dev not in disks:
            disks.add(nearest.stat().st_dev)
            yield judge_room(folder, shutil.disk_usage(nearest).free / 1e6)


def judge_room(folder: Path, free_mb: float) -> Finding:
    text = f"{free_mb:,.0f} MB are free for {folder}"
    if free_mb >= AMPLE_FREE_MB:
        return ok(text)
    fix = "delete old recordings and videos, and run `sudo journalctl --vacuum-size=100M`"
    return (fail if free_mb < LEAST_FREE_MB else note)(f"only {text}", fix)


def check_shared_memory(needed_mb: float, folder: Path = Path("/dev/shm")) -> Finding:
    free_mb = shutil.disk_usage(folder).free / 2**20 if os.access(folder, os.W_OK) else 0.0
    text = f"{folder} has {free_mb:,.0f} MB free, and the wall needs {needed_mb:.0f}"
    fix = "enlarge it: `sudo mount -o remount,size=512M /dev/shm`, or --shm-size=512m for a container"
    return ok(text) if free_mb >= needed_mb else fail(text, fix)
