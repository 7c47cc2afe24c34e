"""What happens to a wall from outside: damage to its files, and input that is legal but costly.

The soak and the tests share these.
"""

import math
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import cv2
import numpy as np
from geometry_msgs.msg import Point

from benchmarks.harness import Wall
from benchmarks.xvfb import unused_display, x_server
from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.state import Layout
from water_wall_ros.output.settings import warp_path
from water_wall_ros.output.warp import SQUARE, ProjectorWarp, save_warp
from water_wall_ros.sensing.calibration.camera_map import calibration_path, default_map, save_map
from water_wall_ros.sensing.hands.model import model_path

# The share of a file that each kind leaves.
DAMAGES = {"missing": None, "empty": 0.0, "cut in half": 0.5}

COSTLY_SCENE = "spacing: 0.0013\nsubsteps: 1024\nemitters: [{from: 0, to: 3.2}]\n"


def make_site(wall: Wall, scene: str) -> dict[Path, str]:
    """Writes site.yaml and the files that it names. Returns each file's reader."""
    site, scene_file, backdrop = (wall.folder / name for name in ("site.yaml", "hall.yaml", "hall.jpg"))
    warp, calibration = warp_path("", f"{wall.namespace}/renderer"), calibration_path("camera")
    site.write_text(f"physics: {{scene: {scene_file}}}\nrenderer: {{backdrop: {backdrop}}}\n")
    scene_file.write_text(scene)
    cv2.imwrite(str(backdrop), np.random.default_rng(0).integers(0, 60, (90, 160, 3), np.uint8))
    save_warp(warp, ProjectorWarp(0.02 + 0.96 * SQUARE))
    save_map(calibration, default_map(Layout.size, True, margin=0.15), {})
    return {
        site: "watchdog",
        scene_file: "physics",
        backdrop: "renderer",
        warp: "renderer",
        calibration: "gesture",
        model_path(""): "hand_tracker",
    }


@contextmanager
def damaged(path: Path, damage: str) -> Iterator[None]:
    whole, share = path.read_bytes(), DAMAGES[damage]
    if share is None:
        path.unlink()
    else:
        path.write_bytes(whole[: int(share * len(whole))].rstrip(b"\n"))
    try:
        yield
    finally:
        path.write_bytes(whole)


class Projector(ExitStack):
    """An X server that can be stopped and started again."""

    def __init__(self) -> None:
        super().__init__()
        self._number = unused_display()
        self.display = f":{self._number}"

    def switch_on(self) -> None:
        self.enter_context(x_server((1280, 720), self._number))


def remove_in_use(folder: Path) -> None:
    """All at once, since nodes that write to it would fill it again as it was emptied."""
    shutil.rmtree(folder.rename(f"{folder}.gone"))


def scene_of_many_blocks() -> str:
    corners = [(0.05 * column, 0.035 * row) for column in range(60) for row in range(50)]
    blocks = (f"- {{min: [{x:.3f}, {y:.3f}], max: [{x + 0.02:.3f}, {y + 0.02:.3f}]}}\n" for x, y in corners)
    return "emitters: [{from: 1.5, to: 1.6}]\nwater:\n" + "".join(blocks)


def scene_of_many_points() -> str:
    xs = np.linspace(0, 3.2, 49_000)
    points = ",".join(f"[{x:.4f},{0.6 + 0.2 * math.sin(4 * x):.4f}]" for x in xs)
    return f"emitters: [{{from: 1.5, to: 1.6}}]\nobstacles:\n- line: [{points}]\n"


def send_costly_messages(wall: Wall) -> None:
    """A huge obstacle, a wall with no height, and as many packets as fit, nearly as fast as they may be."""
    corners = [Point(x=99.0 * (-1) ** number, y=float(number - 16)) for number in range(32)]
    chain = msg.Obstacle(shape=msg.Obstacle.CAPSULE, points=corners, radius=50.0)
    wall.publisher(topics.OBSTACLES).publish(msg.ObstacleArray(source="giant", obstacles=[chain]))
    wall.publisher(topics.SCENE).publish(msg.Scene(width=3.2, height=1e-6, spacing=0.016))
    client = wall.probe.create_client(topics.SPAWN_PACKET.type, topics.SPAWN_PACKET.name)
    wall.until(client.service_is_ready, "packets can be spawned")
    for number in range(40):
        request = topics.SPAWN_PACKET.type.Request(position=Point(x=0.08 * number, y=1.0))
        request.velocity.y = -290.0
        wall.until(client.call_async(request).done, "a packet is spawned")
    wall.probe.destroy_client(client)
