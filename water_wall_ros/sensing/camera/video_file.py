"""Plays a video file with its own timing, for ever."""

from pathlib import Path

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.recording import Recording


class VideoFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._capture = self._open()
        self.rate = self._capture.rate
        self._owed_s = -1 / self.rate  # how long ago the next frame fell due

    def advance(self, seconds: float) -> RgbImage | None:
        """The frame that is due `seconds` after the last call, or None when that is still the last one."""
        self._owed_s += seconds
        # Leaning to one frame a call keeps a timer's jitter from dropping a frame and then doubling one.
        lean_s = 0.75 / self.rate
        if self._owed_s <= -lean_s:
            return None
        is_behind = self._owed_s >= lean_s
        self._move_on()
        while is_behind and self._owed_s > -0.5 / self.rate:
            self._move_on()
        return self._capture.retrieve()

    def close(self) -> None:
        self._capture.close()

    def _move_on(self) -> None:
        if not self._capture.grab():
            self.close()
            self._capture = self._open()
            self._capture.grab()
        self._owed_s -= self._capture.frame_s

    def _open(self) -> Recording:
        """Each loop opens the file again, since some containers cannot seek."""
        try:
            return Recording(self._path)
        except OSError as error:
            raise WallError(
                Phrase("camera {path}: {cause}; convert it to MP4 (H.264)", path=self._path, cause=error)
            ) from None
