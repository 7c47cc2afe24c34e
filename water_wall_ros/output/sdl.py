"""Imports pygame without its greeting."""

import os

from water_wall_ros.base.system import LINUX, sdl_library

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# Or Windows would draw the window small, and magnify it.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
if LINUX:  # Without this, SDL's try at Wayland would print an error on a machine that merely has no screen.
    os.environ.setdefault("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}")

import pygame
from pygame._sdl2 import video

# For the calls that pygame does not wrap.
sdl = sdl_library(pygame.base.__file__)

__all__ = ["pygame", "sdl", "video"]
