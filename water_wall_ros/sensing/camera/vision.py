"""Loads MediaPipe without its extras and its chatter."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from water_wall_ros.base.imports import emptied

# MediaPipe imports these for plotting and recording. One takes 30 MB, and the other opens the sound system.
with emptied("matplotlib", "pyplot"), emptied("sounddevice"):
    import mediapipe
    from mediapipe.tasks.python import BaseOptions, vision

__all__ = ["BaseOptions", "mediapipe", "native_log_silenced", "vision"]


@contextmanager
def native_log_silenced() -> Iterator[None]:
    """MediaPipe chatters on file descriptor 2 as it loads, and has no switch for that."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
