"""The labelled clips, and the ways in which they are made harder."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.recording import Recording

CLIPS_VARIABLE = "WATER_WALL_CLIPS"
JPEG_QUALITY = 30


@dataclass(frozen=True)
class Interval:
    frames: range
    label: str  # open, pinch, fist, or other: neither a pinch nor a fist
    side: str  # image_left or image_right when it is about one hand of two, else empty


@dataclass(frozen=True)
class Clip:
    path: Path
    fps: float
    hands: int
    intervals: tuple[Interval, ...]

    def frames(self) -> Iterator[RgbImage]:
        with closing(Recording(self.path)) as video:
            yield from video


def load_clip(video: Path) -> Clip:
    labels = video.with_suffix(".json")
    try:
        document = json.loads(labels.read_bytes())
        intervals = tuple(
            Interval(range(item["first_frame"], item["last_frame"] + 1), item["label"], item.get("side", ""))
            for item in document["intervals"]
        )
        return Clip(video, float(document["fps"]), int(document["hands"]), intervals)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WallError(
            f"labels {labels}: cannot be read ({error!r}); see benchmarks/README.md for the format"
        ) from None


def find_clips(folder: str = "") -> list[Clip]:
    """Each labelled video in `folder`, or in the one that the environment names. Empty when neither does."""
    folder = folder or os.environ.get(CLIPS_VARIABLE, "")
    if not folder:
        return []
    videos = [video for video in sorted(Path(folder).glob("*.mp4")) if video.with_suffix(".json").is_file()]
    if not videos:
        raise WallError(f"clips {folder}: no .mp4 there has a .json of labels beside it; name another folder")
    return [load_clip(video) for video in videos]


def paste(canvas: RgbImage, picture: RgbImage, scale: float, left: int, top: int) -> None:
    """Puts `picture`, shrunk, on `canvas`. What falls outside is cut off."""
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = small[max(-top, 0) :, max(-left, 0) :]
    target = canvas[max(top, 0) :, max(left, 0) :][: small.shape[0], : small.shape[1]]
    target[:] = small[: target.shape[0], : target.shape[1]]


def _shrunk(scale: float) -> Callable[[RgbImage], RgbImage]:
    """The frame keeps its size and the scene shrinks within it, as when a visitor steps back."""

    def shrink(picture: RgbImage) -> RgbImage:
        canvas = np.full_like(picture, 128)
        top, left = (round(length * (1 - scale) / 2) for length in picture.shape[:2])
        paste(canvas, picture, scale, left, top)
        return canvas

    return shrink


def _re_encoded(picture: RgbImage) -> RgbImage:
    _, data = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return np.ascontiguousarray(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))[..., ::-1])


VARIANTS: dict[str, Callable[[RgbImage], RgbImage]] = {
    "full": lambda picture: picture,
    "half": _shrunk(0.5),
    "quarter": _shrunk(0.25),
    "mirrored": lambda picture: np.ascontiguousarray(picture[:, ::-1]),
    "enlarged": lambda picture: np.asarray(
        cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    ),
    "re-encoded": _re_encoded,
}
