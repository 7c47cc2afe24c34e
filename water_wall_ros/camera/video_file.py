"""Plays a video file at its own rate, for ever."""

from pathlib import Path

from water_wall_ros.camera.capture import open_file
from water_wall_ros.camera.encodings import Picture
from water_wall_ros.errors import WallError


class VideoFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._rewind()
        self.rate = self._capture.rate
        self._frames_due = 0.0

    def advance(self, seconds: float) -> Picture | None:
        """The frame that is due `seconds` after the last call, or None when that is still the last one."""
        self._frames_due += seconds * self.rate
        # Rounding, not truncating, keeps a timer's jitter from dropping a frame and then doubling one.
        count = round(self._frames_due)
        self._frames_due -= count
        if count < 1:
            return None
        for _ in range(count - 1):
            if self._first is None and not self._capture.skip():
                self.close()
                self._rewind()
            self._first = None
        if self._first is None:
            if (picture := self._capture.read()) is not None:
                return picture
            self.close()
            self._rewind()
        picture, self._first = self._first, None
        return picture

    def close(self) -> None:
        self._capture.close()

    def _rewind(self) -> None:
        """Opens the file again, since some containers cannot seek."""
        try:
            self._capture = open_file(self._path)
        except OSError as error:
            raise WallError(f"camera {self._path}: {error}; convert it to MP4") from None
        self._first: Picture | None = self._capture.read()
        if self._first is None:
            self.close()
            raise WallError(f"camera {self._path}: no frame of it can be decoded; convert it to MP4 (H.264)")
