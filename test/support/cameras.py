"""Video files, a stream server and a known view of the wall, for the tests of cameras and calibration."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
from scipy.optimize import fsolve

from water_wall_ros.sensing.calibration.camera_map import default_map
from water_wall_ros.sensing.calibration.fit import Pairs
from water_wall_ros.sensing.hands.calibrating import grid_targets
from water_wall_ros.sensing.visitor.viewpoint import Viewpoint

WALL = (3.2, 1.8)
PASSWORD = "hunter2secret"


def write_video(path, frames=10, rate=25, size=(160, 120)):
    """Frame k has the grey level 20 k, and a red square at its top left."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), rate, size)
    for index in range(frames):
        picture = np.full((size[1], size[0], 3), 20 * index, np.uint8)
        picture[:32, :32] = (0, 0, 255)
        writer.write(picture)
    writer.release()
    return path


def frame_number(picture):
    return round(int(picture[len(picture) // 2, picture.shape[1] // 2, 0]) / 20)


class StreamServer(ThreadingHTTPServer):
    """A network camera on loopback, behind a password. Its `mode` is live, frozen or down."""

    def __init__(self, recording=b""):
        super().__init__(("127.0.0.1", 0), _Stream)
        self.mode, self.recording, self.connections = "live", recording, 0
        self.url = f"http://admin:{PASSWORD}@127.0.0.1:{self.server_port}/video?token={PASSWORD}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.mode = "down"
        self.shutdown()
        self.server_close()


class _Stream(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.mode == "down":
            self.send_error(503)
        elif (
            self.headers["Authorization"]
            != f"Basic {base64.b64encode(f'admin:{PASSWORD}'.encode()).decode()}"
        ):
            self._answer(401, {"WWW-Authenticate": 'Basic realm="camera"', "Content-Length": 0})
        elif self.server.recording:
            self._answer(200, {"Content-Length": len(self.server.recording)})
            self.wfile.write(self.server.recording)
        else:
            self.server.connections += 1
            self._answer(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
            with suppress(ConnectionError):
                self._send_frames()

    def _answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _send_frames(self):
        rng = np.random.default_rng(0)
        jpeg = b""
        while self.server.mode != "down":
            if self.server.mode == "live" or not jpeg:
                jpeg = cv2.imencode(".jpg", rng.integers(0, 256, (48, 64, 3), np.uint8))[1].tobytes()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(0.02)

    def log_message(self, *_):
        pass


class Room:
    """A camera whose true map to the wall is known. `curve` bends the wall, in metres at its ends."""

    def __init__(self, mirror=False, tilt=18.0, distortion=0.2, curve=0.0, turned=False):
        self._view, self._curve, self._turned = Viewpoint((640, 480), mirror, tilt, distortion), curve, turned

    def to_wall(self, image):
        image = np.column_stack([image[:, 1], 1 - image[:, 0]]) if self._turned else image
        x, y = (
            default_map(WALL, True, margin=0.15).to_wall(self._view.to_ideal(image)) - np.divide(WALL, 2)
        ).T
        share = 2 * x / WALL[0]
        return np.column_stack([x + self._curve * share**3, y * (1 - self._curve * share**2)]) + np.divide(
            WALL, 2
        )

    def to_image(self, wall):
        return np.array(
            [fsolve(lambda seen, goal=goal: self.to_wall(seen[None])[0] - goal, [0.5, 0.5]) for goal in wall]
        )

    def pairs(self, noise=0.003, grid=(4, 3)):
        wall = grid_targets((0, 0, *WALL), *grid)
        return named(self.to_image(wall), wall + np.random.default_rng(1).normal(0, noise, wall.shape))

    def fresh_error(self, camera_map):
        """Root mean square, in metres, at points that no calibration has seen."""
        wall = np.random.default_rng(2).uniform(0.06, 0.94, (40, 2)) * WALL
        return np.sqrt(np.mean(np.sum((camera_map.to_wall(self.to_image(wall)) - wall) ** 2, axis=1)))


def named(image, wall):
    return Pairs(np.array(image, float), np.array(wall, float), tuple(f"point {k}" for k in range(len(wall))))
