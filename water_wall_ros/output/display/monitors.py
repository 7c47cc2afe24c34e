"""Lists the monitors, with the names that people know them by."""

import ctypes
import re
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from water_wall_ros.output.sdl import pygame, sdl


class Monitor(NamedTuple):
    names: tuple[str, ...]  # its model, and its socket (like HDMI-1) where that is known
    position: tuple[int, int]
    size: tuple[int, int]


def list_monitors(with_sockets: bool = False) -> list[Monitor]:
    """pygame's display must be initialised. Asking for sockets runs `xrandr`, which is slow."""
    sdl.SDL_GetDisplayName.restype = ctypes.c_char_p
    listing = _xrandr_listing() if with_sockets and pygame.display.get_driver() == "x11" else ""
    monitors = []
    for index in range(pygame.display.get_num_displays()):
        bounds = (ctypes.c_int * 4)()
        sdl.SDL_GetDisplayBounds(index, bounds)
        x, y, width, height = bounds
        model = (sdl.SDL_GetDisplayName(index) or b"").decode(errors="replace")
        names = tuple(dict.fromkeys(filter(None, (model, *sockets_at((x, y), (width, height), listing)))))
        monitors.append(Monitor(names, (x, y), (width, height)))
    return monitors


def _xrandr_listing() -> str:
    try:
        return subprocess.run(["xrandr", "--listmonitors"], capture_output=True, text=True, timeout=2).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def sockets_at(position: tuple[int, int], size: tuple[int, int], listing: str) -> list[str]:
    """Mirrored outputs share a position, and are told apart by their sizes where those differ."""
    found = re.findall(r"(\d+)/\d+x(\d+)/\d+\+(-?\d+)\+(-?\d+) +(.+)", listing)
    here = [((int(w), int(h)), names) for w, h, x, y, names in found if (int(x), int(y)) == position]
    alike = [item for item in here if item[0] == size]
    return [name for _, names in alike or here for name in names.split()]


def choose_monitor(wanted: str, monitors: Sequence[Monitor]) -> int | None:
    """Finds an index, a whole name, or else a part of one, in any letter case."""
    wanted = wanted.strip().casefold()
    if wanted.isdecimal():
        return int(wanted) if int(wanted) < len(monitors) else None
    names = [(index, name.casefold()) for index, monitor in enumerate(monitors) for name in monitor.names]
    # A part must be whole words, or DP-1 would find a laptop's own eDP-1.
    part = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    matches = [index for index, name in names if name == wanted]
    return next(iter(matches + [index for index, name in names if part.search(name)]), None)


def describe(monitors: Sequence[Monitor]) -> str:
    return ", ".join(
        f"{index} ({' or '.join(monitor.names)}, {monitor.size[0]}x{monitor.size[1]})"
        for index, monitor in enumerate(monitors)
    )
