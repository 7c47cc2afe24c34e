"""Public photos and footage of people, to report on and never to tune on.

The list is here, and the pictures are not. Outlines and boxes are their data sets' own. Each photo's group,
and the height of its person, are model-labelled.
"""

import csv
import json
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat

from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.recording import Recording

Labels = NDArray[np.uint8]
NOBODY, PERSON, BYSTANDER = 0, 1, 2
LOOK_RATE = 12.0
# Of each video, only this many looks are used.
LOOKS = 60


class Photo(NamedTuple):
    rgb: RgbImage
    labels: Labels
    metres: float  # how tall the person is, as far as the photo shows them
    boxed: bool  # the labels are boxes, and not outlines


def rows(folder: Path, group: str) -> Iterator[tuple[Path, dict[str, str]]]:
    """With the folder of each one's repository."""
    with Path(__file__).with_name("people.csv").open(encoding="utf-8", newline="") as listing:
        for row in csv.DictReader(listing):
            if row["group"] == group:
                root = folder / row["repository"]
                for file in (root / row["path"], root / row["truth"]):
                    if not file.exists():
                        raise WallError(
                            f"people {file}: it is missing; fetch it at the commit in {listing.name}"
                        )
                yield root, row


def picture(file: Path) -> RgbImage:
    if (rgb := cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)) is None:
        raise WallError(f"people {file}: it is not a picture; fetch it again")
    return np.asarray(rgb, np.uint8)


def photos(folder: Path, group: str) -> Iterator[Photo]:
    for root, row in rows(folder, group):
        rgb, truth = picture(root / row["path"]), root / row["truth"]
        labels = _labels(truth, row["key"], rgb.shape[:2])
        yield Photo(rgb, labels, float(row["metres"]), truth.suffix == ".txt")


def looks(root: Path, row: dict[str, str]) -> Iterator[tuple[RgbImage, Labels | None]]:
    """The frames of a video, or of a folder with masks, at about `LOOK_RATE`."""
    stride = max(round(float(row["fps"]) / LOOK_RATE), 1)
    if row["truth"]:
        for file in sorted((root / row["path"]).iterdir())[: LOOKS * stride : stride]:
            mask = picture(root / row["truth"] / f"{file.stem}.png")
            yield picture(file), (mask[..., 0] > 127).astype(np.uint8)
    else:
        with closing(Recording(root / row["path"])) as frames:
            yield from ((frame, None) for frame in islice(frames, 0, LOOKS * stride, stride))


def _labels(file: Path, key: str, shape: tuple[int, ...]) -> Labels:
    """`key` picks the person: an annotation's id in COCO's format, or a line's number in YOLO's."""
    if file.suffix == ".mat":
        return np.asarray(loadmat(file)["groundtruth"] > 0, np.uint8)
    if file.suffix == ".png":
        return (picture(file)[..., 0] > 127).astype(np.uint8)
    outlines: dict[str, list[NDArray[np.float64]]] = {}
    if file.suffix == ".txt":
        for number, (_, x, y, width, height) in enumerate(np.loadtxt(file, ndmin=2)):
            corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)
            outlines[str(number)] = [np.add(corners, (x, y)) * shape[::-1]]
    else:
        notes = json.loads(file.read_bytes())["annotations"]
        image = next(note["image_id"] for note in notes if str(note["id"]) == key)
        for note in notes:
            if note["image_id"] == image and note["category_id"] == 1 and not note["iscrowd"]:
                outlines[str(note["id"])] = [np.reshape(part, (-1, 2)) for part in note["segmentation"]]
    labels = np.zeros(shape, np.uint8)
    for name in sorted(outlines, key=key.__eq__):
        parts = [np.rint(part).astype(np.int32) for part in outlines[name]]
        cv2.fillPoly(labels, parts, (PERSON if name == key else BYSTANDER,))
    return labels
