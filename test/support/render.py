"""Water to draw, ways to read a picture, and a virtual screen."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

from benchmarks.xvfb import x_server
from water_wall_ros.base.model.ghost import Ghost
from water_wall_ros.base.model.state import Layout, Water
from water_wall_ros.output.gpu.device import Gpu, GpuError

SPACING = Layout.spacing


def water_at(x, y, vx=0.0, vy=0.0, foam=0.0, first_id=0):
    x, y, vx, vy, foam = (
        np.array(part, np.float32).ravel() for part in np.broadcast_arrays(x, y, vx, vy, foam)
    )
    return Water(x, y, vx, vy, foam, (np.arange(len(x)) + first_id).astype(np.uint32))


def pool(left=0.8, right=2.4, top=0.6, jitter=0.2, **more):
    """Particles as uneven as those of a real pool."""
    grid = np.meshgrid(
        np.arange(left + SPACING / 2, right, SPACING), np.arange(top - SPACING / 2, 0, -SPACING)
    )
    return water_at(
        *(grid + np.random.default_rng(0).uniform(-jitter, jitter, np.shape(grid)) * SPACING), **more
    )


def ghost_at(seconds):
    return Ghost(seconds, (1.6, 1.19), 1.8)


def colour_at(picture, image, point):
    """Blue, green and red at a place on the wall."""
    x, y = picture.projection.to_pixels(point)[0]
    return image[int(y), int(x), :3].astype(int)


def difference(a, b):
    blue, green, red = (np.abs(a[..., part].astype(int) - b[..., part]) for part in range(3))
    return np.maximum(np.maximum(red, green), blue)  # `max` along so short an axis is many times slower


def read_codes(image):
    found, codes, *_ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(np.ascontiguousarray(image[..., :3]))
    return set(filter(None, codes)) if found else set()


def video_frames(path):
    capture = cv2.VideoCapture(str(path))
    while (read := capture.read())[0]:
        yield read[1]
    capture.release()


@contextmanager
def software_gpu():
    try:
        gpu = Gpu.headless()
    except GpuError as error:
        pytest.skip(f"needs OpenGL through EGL: {error}")
    try:
        yield gpu
    finally:
        gpu.close()


class Desktop:
    def __init__(self, number, folder):
        self.env = os.environ | {"DISPLAY": f":{number}"}
        self._framebuffer = folder / "Xvfb_screen0"

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60).stdout

    def screenshot(self):
        """BGRA, read from the server's own frame buffer, which is an XWD file."""
        data = self._framebuffer.read_bytes()
        width, height = np.frombuffer(data, ">u4", 6)[4:].tolist()
        return np.frombuffer(data[-4 * width * height :], np.uint8).reshape(height, width, 4)


@contextmanager
def virtual_desktop(folder, size=(1280, 720), number=None):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with x_server(size, number, "-fbdir", str(folder)) as display:
        yield Desktop(display, folder)
