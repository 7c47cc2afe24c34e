"""Images to hands, pointers and silhouettes in one process, as the sensing nodes would make them."""

from collections.abc import Callable
from typing import Protocol

from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.limits import MAX_SOURCES
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.settings import S
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.bodies.on_wall import SilhouetteMaker
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.bodies.tracker import BodyTracker
from water_wall_ros.sensing.calibration.camera_map import CalibrationFile, default_map
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.hands.bearing import may_see_backs
from water_wall_ros.sensing.hands.gestures import GestureTracker
from water_wall_ros.sensing.hands.hand import HandFrame, engaged
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker


class SettingsAt(Protocol):
    def __call__(self, kind: type[S], station: str = "") -> S: ...


class Cameras:
    def __init__(self, settings: SettingsAt, say: Callable[[str], None]) -> None:
        self._settings, self._say = settings, say
        self._trackers: dict[str, HandTracker] = {}
        self._gestures: dict[str, GestureTracker] = {}
        self._bodies: dict[str, tuple[BodyTracker, SilhouetteMaker] | None] = {}

    def hands(self, station: str, source: str, rgb: RgbImage, stamp: float) -> HandFrame:
        if station not in self._trackers:
            self._trackers[station] = HandTracker(self._settings(TrackerSettings, station))
            view = self._settings(GestureSettings, station)
            calibration = CalibrationFile(view.calibration, source).poll()
            self._trackers[station].backs = may_see_backs(calibration, view.mirror)
        hands = engaged(self._trackers[station].track(rgb, stamp))
        return HandFrame(source, hands, rgb.shape[1], rgb.shape[0], stamp)

    def pointers(self, station: str, frame: HandFrame, wall_size: tuple[float, float]) -> PointerFrame:
        """Raises `ValueError` past the limit of sources."""
        if frame.source not in self._gestures:
            if len(self._gestures) >= MAX_SOURCES:
                raise ValueError(f"there are already {MAX_SOURCES} sources, which is the limit")
            settings = self._settings(GestureSettings, station)
            calibration = CalibrationFile(settings.calibration, frame.source).poll()
            self._gestures[frame.source] = GestureTracker(settings, wall_size, calibration)
        gestures = self._gestures[frame.source]
        gestures.wall_size = wall_size
        return gestures.update(frame)[0]

    def silhouette(self, station: str, rgb: RgbImage, frame: HandFrame) -> Silhouette | None:
        """For an image whose hands have become pointers. None when it is not one that is looked at."""
        if station not in self._bodies:
            self._bodies[station] = self._body_parts(self._settings(BodySettings, station))
        if not (parts := self._bodies[station]):
            return None
        tracker, maker = parts
        maker.engage((hand.landmarks for hand in frame.hands), frame.stamp)
        if not tracker.is_due(frame.stamp):
            return None
        tracker.see(rgb, frame.stamp)
        self._trackers[station].note_people(tracker.people)
        gestures, region = self._gestures[frame.source], self._settings(TrackerSettings, station).region
        camera_map = gestures.calibration or default_map(
            gestures.wall_size, gestures.settings.mirror, gestures.settings.margin
        )
        mask = maker.mask(tracker.people, camera_map, gestures.wall_size, region, frame.stamp)
        return Silhouette(frame.source, mask)

    def close(self) -> None:
        for tracker in self._trackers.values():
            tracker.close()
        for bodies, _ in filter(None, self._bodies.values()):
            bodies.close()

    def _body_parts(self, settings: BodySettings) -> tuple[BodyTracker, SilhouetteMaker] | None:
        if settings.bodies and settings.depth_topic:
            self._say("note: there are no depth images here, so people will not stand in the water")
        elif settings.bodies:
            try:
                return BodyTracker(settings), SilhouetteMaker()
            except WallError as error:
                self._say(f"note: going on with hands alone; {error}")
        return None
