"""Word for the staff from what cannot report for itself: the launcher, or a node that cannot start.

A notice is a file in the launch's private folder, and the watchdog passes it on.
"""

import json
import time
from contextlib import suppress
from pathlib import Path

from water_wall_ros.base.phrase import from_plain, to_plain

# A notice stands for this long after it was last left.
NOTICE_S = 300.0


def notice_file(folder: Path, cause: str) -> Path:
    return folder / f"{cause}.notice"


def leave_notice(file: Path, text: str) -> None:
    with suppress(OSError):
        file.write_text(json.dumps(to_plain(text)))


def standing_notices(folder: Path) -> dict[str, str]:
    """Their texts by cause."""
    notices = {}
    for file in sorted(folder.glob("*.notice")):
        with suppress(OSError, ValueError):
            if abs(time.time() - file.stat().st_mtime) < NOTICE_S:
                notices[file.stem] = from_plain(json.loads(file.read_bytes()))
    return notices
