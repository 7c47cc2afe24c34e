"""Has glibc give freed memory back now and then, and not with every picture."""

import ctypes
from typing import Any

from water_wall_ros.base.system import LINUX

# What loading, compiling or a change of scene has freed is kept for at most this long.
TRIM_PERIOD_S = 5.0

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LIBC: Any = ctypes.CDLL(None) if LINUX else None
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")


def tune_heap() -> None:
    """By default each copy of a picture can be mapped and unmapped anew, at a fault for each page."""
    if _IS_GLIBC:
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, 128 << 20)
        _LIBC.mallopt(_M_ARENA_MAX, 1)  # the end of another thread's arena is never trimmed


def trim_heap() -> None:
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
