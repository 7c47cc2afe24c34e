"""Finds MediaPipe's hand model, and fetches it on first use."""

import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import user_path, write_atomically
from water_wall_ros.base.files.watched import WatchedFile
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.networks import BUNDLE_MEMBERS, LANDMARKS, bundle_path, fetch_unless

# Google's own bundle is under 10 MB.
MAX_BUNDLE_BYTES = 200_000_000

_OTHER_WAY = Phrase("or set the 'model' parameter to a HandLandmarker .task file")


def ensure_model(model: str = "") -> Path:
    """Returns a checked bundle: the file that `model` names, or `full` (the default) or `lite`."""
    path = model_path(model)
    if not _is_stock(model):
        if fault := _fault(path):
            raise WallError(
                Phrase(
                    "hand model {path}: {fault}; name a HandLandmarker .task file, or leave 'model' empty",
                    path=path,
                    fault=fault,
                )
            )
        return path
    fetch_unless(lambda: not _fault(path), Phrase("hand model"), _OTHER_WAY)
    return path


def model_path(model: str) -> Path:
    return bundle_path(model.lower() or "full") if _is_stock(model) else user_path(model)


def recall_model(model: str, run_folder: Path | None) -> tuple[Path, str]:
    """Like `ensure_model`, but takes the last good copy before the internet. Also says what was wrong."""
    path = model_path(model)
    watched = WatchedFile(path, lambda file: ensure_model(str(file.absolute())), run_folder)
    if not (found := watched.value):
        ensure_model(model)
        watched.note_saved()
        return path, ""
    problem = watched.problem
    if problem and _is_stock(model):
        with suppress(OSError):
            write_atomically(path, found.read_bytes())
            problem = Phrase(
                "{path} was damaged, and has been restored. Have the technician check the disk.", path=path
            )
    return found, problem


def _is_stock(model: str) -> bool:
    return (model.lower() or "full") in LANDMARKS


def _fault(path: Path) -> str:
    """What is wrong with a bundle, or nothing."""
    try:
        with zipfile.ZipFile(path) as bundle:
            if sum(member.file_size for member in bundle.infolist()) > MAX_BUNDLE_BYTES:
                return Phrase("larger than the limit of {limit} bytes", limit=f"{MAX_BUNDLE_BYTES:,}")
            for name in BUNDLE_MEMBERS:
                if name not in bundle.namelist():
                    return Phrase("holds no {name}", name=name)
                if bundle.read(name)[4:8] != b"TFL3":
                    return Phrase("its {name} is not a TensorFlow Lite network", name=name)
    except OSError as error:
        return system_cause(error)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # the last for a password
        return Phrase("not a model bundle, or damaged")
    return ""
