"""The wall's own work in one plain loop."""

import time
from collections import Counter
from pathlib import Path

from benchmarks.wall.graph import WARM_UP_S
from water_wall_ros.camera.video_file import VideoFile
from water_wall_ros.hands.gestures import GestureTracker
from water_wall_ros.hands.hand import HandFrame
from water_wall_ros.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.hands.tracker import HandTracker
from water_wall_ros.pointers import Pointer
from water_wall_ros.render.picture import Picture
from water_wall_ros.render.settings import RenderSettings
from water_wall_ros.render.view import View
from water_wall_ros.scene import Scene
from water_wall_ros.state import STEP_S
from water_wall_ros.world import Inputs, World


def time_floor(clip: Path, scene: Scene, size: tuple[int, int], seconds: float) -> dict[str, float]:
    """CPU seconds for each second of the show, by the node that would do the work."""
    video, tracker = VideoFile(clip), HandTracker(TrackerSettings())
    gestures, world = GestureTracker(GestureSettings()), World(scene)
    picture = Picture(scene.layout, size, RenderSettings())
    picture.warm_up()
    spent: Counter[str] = Counter()
    mark = time.process_time_ns()

    def charge(node: str) -> None:
        nonlocal mark
        now = time.process_time_ns()
        spent[node] += now - mark if world.seconds > WARM_UP_S else 0
        mark = now

    strokes = world.strokes()
    pointers: tuple[Pointer, ...] = ()
    while world.seconds < WARM_UP_S + seconds:
        image, frames = video.advance(STEP_S), []
        charge("camera")
        if image is not None:
            hands = tracker.track(image, world.seconds)
            charge("hand_tracker")
            frame = HandFrame("camera", hands, image.shape[1], image.shape[0], world.seconds)
            frames.append(gestures.update(frame)[0])
            charge("gesture")
        if world.step(Inputs(frames)).ink_changed:
            strokes = world.strokes()
        water, packets = world.fluid.water(), world.packets.packets()
        charge("physics")
        pointers = frames[0].pointers if frames else pointers
        picture.draw(View(world.seconds, water, strokes, pointers, packets, world.packets.score), reuse=True)
        charge("renderer")
    tracker.close()
    video.close()
    return {node: nanoseconds * 1e-9 / seconds for node, nanoseconds in spent.items()}
