"""Public stills and footage of many people. The lists are here, and the pictures are not."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.hands.clips import Clip, paste
from benchmarks.hands.stage import HEIGHT, WIDTH, Place
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.encodings import RgbImage

PEOPLE_VARIABLE = "WATER_WALL_PEOPLE"
GREY = 110
PALM_M, FIELD_OF_VIEW = 0.095, math.radians(78)


def palm_pixels(metres: float) -> float:
    return WIDTH * PALM_M / (2 * metres * math.tan(FIELD_OF_VIEW / 2))


def empty_frame() -> RgbImage:
    return np.full((HEIGHT, WIDTH, 3), GREY, np.uint8)


@dataclass(frozen=True)
class Still:
    file: Path
    source: str
    person: str
    label: str  # open, pinch, fist, thumbs_up or other
    centre: tuple[float, float]  # of the hand, in 0..1 across the picture
    palm: float  # its length, as a share of the picture's width

    def frame(self, metres: float, place: Place) -> RgbImage:
        """The picture on grey, with its hand at `place` and as large as it would be from so far."""
        if (picture := cv2.imread(str(self.file), cv2.IMREAD_COLOR_RGB)) is None:
            raise WallError(f"still {self.file}: it is not a picture; fetch it again")
        scale = palm_pixels(metres) / (self.palm * picture.shape[1])
        left, top = np.rint(place - np.multiply(self.centre, picture.shape[1::-1]) * scale).astype(int)
        frame = empty_frame()
        paste(frame, np.asarray(picture, np.uint8), scale, left, top)
        return frame


@dataclass(frozen=True)
class Footage:
    file: Path
    person: str
    activity: str
    fps: float

    def frames(self, rate: float) -> Iterator[tuple[float, RgbImage]]:
        """Seconds and frames: fitted into 720p, and at no more than about `rate` a second."""
        stride = max(round(self.fps / rate), 1)
        for number, picture in enumerate(Clip(self.file, self.fps, 0, ()).frames()):
            if number % stride == 0:
                height, width = picture.shape[:2]
                scale, frame = min(WIDTH / width, HEIGHT / height), empty_frame()
                fitted = cv2.resize(picture, None, fx=scale, fy=scale)[:HEIGHT, :WIDTH]
                left = (WIDTH - fitted.shape[1]) // 2
                frame[: len(fitted), left : left + fitted.shape[1]] = fitted
                yield number / self.fps, frame


def stills(folder: Path, part: str) -> list[Still]:
    def centre(row: dict[str, str]) -> tuple[float, float]:
        return float(row["x"]) + float(row["width"]) / 2, float(row["y"]) + float(row["height"]) / 2

    return [
        Still(file, row["repository"], row["person"], row["label"], centre(row), float(row["palm"]))
        for file, row in _listed("stills.csv", folder, part)
    ]


def idle_footage(folder: Path, part: str) -> list[Footage]:
    """People who talk, walk, sit and hold things, and never mean to draw."""
    return [
        Footage(file, row["person"], row["activity"], float(row["fps"]))
        for file, row in _listed("idle.csv", folder, part)
    ]


def signs(folder: Path, part: str) -> list[tuple[Footage, bool]]:
    """People who raise a hand and make one sign, each with whether the hand is then seen to be lowered.

    The `activity` is the grip that the sign is: pinch, fist or none.
    """
    return [
        (Footage(file, row["person"], row["meant"], float(row["fps"])), row["lowered"] == "yes")
        for file, row in _listed("signs.csv", folder, part)
    ]


def _listed(name: str, folder: Path, part: str) -> Iterator[tuple[Path, dict[str, str]]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as listing:
        for row in csv.DictReader(listing):
            if row["part"] == part:
                if not (file := folder / row["repository"] / row["path"]).is_file():
                    raise WallError(f"people {file}: no such file; fetch it at the commit in {listing.name}")
                yield file, row
