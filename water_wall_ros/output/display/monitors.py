"""Lists the monitors, with the names that people know them by."""

import ctypes
import re
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_ulong, c_void_p
from typing import NamedTuple

from water_wall_ros.output.sdl import pygame, sdl


class Monitor(NamedTuple):
    names: tuple[str, ...]  # its model, and its socket (like HDMI-1) where that is known
    position: tuple[int, int]
    size: tuple[int, int]
    is_part: bool = False  # of one output, which `xrandr --setmonitor` has divided, as for a splitter


class _RandrMonitor(ctypes.Structure):
    """`XRRMonitorInfo`."""

    _fields_ = (
        ("name", c_ulong),
        *((name, c_int) for name in ("primary", "automatic", "noutput", "x", "y", "width", "height")),
        ("millimetres", c_int * 2),
        ("outputs", c_void_p),
    )


def list_monitors() -> list[Monitor]:
    """pygame's display must be initialised."""
    sdl.SDL_GetDisplayName.restype = c_char_p
    listed = _randr_monitors() if pygame.display.get_driver() == "x11" else []
    monitors = []
    for index in range(pygame.display.get_num_displays()):
        sdl.SDL_GetDisplayBounds(index, bounds := (c_int * 4)())
        x, y, width, height = bounds
        model = (sdl.SDL_GetDisplayName(index) or b"").decode(errors="replace")
        monitors += monitors_of(Monitor((model,), (x, y), (width, height)), listed)
    return monitors


def monitors_of(output: Monitor, listed: Sequence[Monitor]) -> list[Monitor]:
    """Its parts, or else itself with its sockets. Mirrored outputs are told apart by their sizes."""
    area = pygame.Rect(output.position, output.size)
    parts = [item for item in listed if item.is_part and area.contains(item.position, item.size)]
    if any(part.size != output.size for part in parts):
        return sorted(parts, key=lambda part: part.position)
    here = [item for item in listed if item.position == output.position]
    alike = [item for item in here if item.size == output.size]
    names = (name for item in (output, *(alike or here)) for name in item.names if name)
    return [output._replace(names=tuple(dict.fromkeys(names)))]


def _randr_monitors() -> list[Monitor]:
    """What `xrandr --listmonitors` shows. SDL knows neither sockets nor parts."""
    try:
        x11, randr = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXrandr.so.2")
    except OSError:
        return []
    x11.XOpenDisplay.restype = x11.XGetAtomName.restype = c_void_p
    x11.XDefaultRootWindow.restype, randr.XRRGetMonitors.restype = c_ulong, ctypes.POINTER(_RandrMonitor)
    if not (server := c_void_p(x11.XOpenDisplay(None))):
        return []
    count, monitors = c_int(), []
    found = randr.XRRGetMonitors(server, c_ulong(x11.XDefaultRootWindow(server)), True, ctypes.byref(count))
    for item in found[: max(count.value, 0)]:
        name = c_void_p(x11.XGetAtomName(server, c_ulong(item.name)))
        names = (ctypes.string_at(name).decode(errors="replace"),)
        monitors.append(Monitor(names, (item.x, item.y), (item.width, item.height), not item.automatic))
        x11.XFree(name)
    randr.XRRFreeMonitors(found)
    x11.XCloseDisplay(server)
    return monitors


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
