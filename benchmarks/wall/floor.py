"""The wall's own work in one plain loop."""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.inputs.crowd import Crowd
from water_wall_ros.base.model.figures import SHOWN_LEVEL
from water_wall_ros.base.model.pointers import Pointer
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.camera.video_file import VideoFile
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.sensing import Sensing
from water_wall_ros.sim.world import Inputs, World


class Floor:
    def __init__(self, clip: Path, scene: Scene, size: tuple[int, int]) -> None:
        self._video, self._world = VideoFile(clip), World(scene)
        self._sensing = Sensing(TrackerSettings(), GestureSettings(), BodySettings(), print)
        self._picture = Picture(scene.layout, size, RenderSettings())
        self._picture.warm_up()
        self._crowd = Crowd(scene.size, SHOWN_LEVEL)
        self._strokes = self._world.strokes()
        self._pointers: tuple[Pointer, ...] = ()
        self._spent: Counter[str] = Counter()
        self._mark = self.frames = 0

    def run(self, seconds: float) -> Counter[str]:
        """Plays on for `seconds`. Returns the CPU nanoseconds, by the node that would do the work.

        The little that `gesture` does is counted with `hand_tracker`.
        """
        self._spent, self._mark = Counter(), time.process_time_ns()
        for _ in range(round(seconds / STEP_S)):
            self._step()
        return self._spent

    def close(self) -> None:
        self._sensing.close()
        self._video.close()

    def _charge(self, node: str) -> None:
        before, self._mark = self._mark, time.process_time_ns()
        self._spent[node] += self._mark - before

    def _step(self) -> None:
        world = self._world
        image, frames, silhouettes = self._video.advance(STEP_S), [], []
        self._charge("camera")
        if image is not None:
            size = world.scene.size
            sight = self._sensing.see(image, world.seconds, size, lambda _: self._charge("hand_tracker"))
            frames, silhouettes = [sight.pointers], [sight.silhouette] if sight.silhouette else []
            self._pointers = sight.pointers.pointers
            self.frames += 1
            self._charge("body_tracker")
        if world.step(Inputs(frames, silhouettes=silhouettes)).ink_changed:
            self._strokes = world.strokes()
        water, packets = world.water(), world.packets()
        self._charge("physics")
        view = View(world.seconds, water, self._strokes, self._pointers, packets, world.score)
        for silhouette in silhouettes:
            self._crowd.report(silhouette, world.seconds)
        self._picture.draw(replace(view, figures=self._crowd.figures(world.seconds)), reuse=True)
        self._charge("renderer")
