"""The wall's own work in one plain loop."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.inputs.crowd import Crowd
from water_wall_ros.base.model.figures import SHOWN_LEVEL, Silhouette
from water_wall_ros.base.model.pointers import Pointer
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sensing.bodies.on_wall import SilhouetteMaker
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.bodies.tracker import BodyTracker
from water_wall_ros.sensing.calibration.camera_map import default_map
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.video_file import VideoFile
from water_wall_ros.sensing.hands.gestures import GestureTracker
from water_wall_ros.sensing.hands.hand import HandFrame, engaged
from water_wall_ros.sensing.hands.settings import WHOLE_IMAGE, GestureSettings, TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker
from water_wall_ros.sim.world import Inputs, World


class Floor:
    def __init__(self, clip: Path, scene: Scene, size: tuple[int, int]) -> None:
        self._video, self._tracker = VideoFile(clip), HandTracker(TrackerSettings())
        self._gestures, self._world = GestureTracker(GestureSettings()), World(scene)
        self._picture = Picture(scene.layout, size, RenderSettings())
        self._picture.warm_up()
        self._bodies, self._maker = BodyTracker(BodySettings()), SilhouetteMaker()
        self._camera_map = default_map(scene.size, GestureSettings.mirror, GestureSettings.margin)
        self._crowd = Crowd(scene.size, SHOWN_LEVEL)
        self._strokes = self._world.strokes()
        self._pointers: tuple[Pointer, ...] = ()
        self.frames = 0

    def run(self, seconds: float) -> Counter[str]:
        """Plays on for `seconds`. Returns the CPU nanoseconds, by the node that would do the work."""
        spent: Counter[str] = Counter()
        mark = time.process_time_ns()
        for _ in range(round(seconds / STEP_S)):
            for node in self._step():
                now = time.process_time_ns()
                spent[node] += now - mark
                mark = now
        return spent

    def close(self) -> None:
        self._tracker.close()
        self._bodies.close()
        self._video.close()

    def _step(self) -> Iterator[str]:
        """Yields a node's name after doing its work."""
        world = self._world
        image, frames, silhouettes = self._video.advance(STEP_S), [], []
        yield "camera"
        if image is not None:
            hands = engaged(self._tracker.track(image, world.seconds))
            self.frames += 1
            yield "hand_tracker"
            frame = HandFrame("camera", hands, image.shape[1], image.shape[0], world.seconds)
            frames.append(self._gestures.update(frame)[0])
            self._pointers = frames[0].pointers
            yield "gesture"
            self._maker.engage((hand.landmarks for hand in hands), world.seconds)
            if self._bodies.is_due(world.seconds):
                silhouettes.append(self._silhouette(image))
            yield "body_tracker"
        if world.step(Inputs(frames, silhouettes=silhouettes)).ink_changed:
            self._strokes = world.strokes()
        water, packets = world.water(), world.packets()
        yield "physics"
        view = View(world.seconds, water, self._strokes, self._pointers, packets, world.score)
        for silhouette in silhouettes:
            self._crowd.report(silhouette, world.seconds)
        self._picture.draw(replace(view, figures=self._crowd.figures(world.seconds)), reuse=True)
        yield "renderer"

    def _silhouette(self, image: RgbImage) -> Silhouette:
        now, size = self._world.seconds, self._world.scene.size
        self._bodies.see(image, now)
        self._tracker.note_people(people := self._bodies.people)
        return Silhouette("camera", self._maker.mask(people, self._camera_map, size, WHOLE_IMAGE, now))
