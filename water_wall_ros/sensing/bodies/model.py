"""Finds MediaPipe's selfie segmentation model, and fetches it on first use."""

import hashlib
from pathlib import Path

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.sensing.camera.networks import BODIES, body_model_path, fetch_unless


def has_body_model() -> bool:
    try:
        return hashlib.sha256(body_model_path().read_bytes()).hexdigest() == BODIES.sha256
    except OSError:
        return False


def ensure_body_model() -> Path:
    fetch_unless(
        has_body_model,
        Phrase("body model"),
        Phrase("or copy {path} from another wall", path=body_model_path()),
    )
    return body_model_path()
