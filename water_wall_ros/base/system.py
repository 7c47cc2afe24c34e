"""What differs between Linux, Windows and macOS."""

import ctypes
import mmap
import os
import sys
from pathlib import Path

LINUX, WINDOWS = sys.platform == "linux", sys.platform == "win32"

# OpenCV's name for the system's own cameras. On Windows, its default takes many seconds to open one.
CAMERA_BACKEND = "CAP_V4L2" if LINUX else "CAP_DSHOW" if WINDOWS else "CAP_AVFOUNDATION"

# For an OpenGL context with no window.
HEADLESS_OPENGL = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"} if LINUX else {}

# Mesa's drivers, NVIDIA's, its Jetsons', and WSL's. A screen that has no 3D engine has no render node.
_GPU_DEVICES = ("dri/renderD*", "nvidia[0-9]*", "nvhost-gpu", "dxg")


def expects_screen() -> bool:
    return not LINUX or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))


def has_gpu_device() -> bool:
    return not LINUX or any(any(Path("/dev").glob(pattern)) for pattern in _GPU_DEVICES)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if LINUX else os.cpu_count() or 1


def private_pages(size: int) -> mmap.mmap:
    return mmap.mmap(-1, size) if WINDOWS else mmap.mmap(-1, size, mmap.MAP_PRIVATE)


def sdl_library(linked_module: str) -> ctypes.CDLL:
    """The SDL that a module has loaded. Only Windows does not find a library's names through its user."""
    return ctypes.CDLL("SDL2.dll" if WINDOWS else linked_module)
