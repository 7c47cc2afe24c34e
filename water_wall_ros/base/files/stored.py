"""The console's small versioned JSON files."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.base.files.reading import read_bytes, refusal
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

FORMAT_VERSION = 1
# Ten years of counts take about 300 kB.
MAX_BYTES = 2_000_000


def damaged(path: Path, key: str) -> WallError:
    return refusal(_kind(key), path, Phrase("damaged; restore it from a backup, or delete it"))


def load(path: Path, key: str) -> dict[str, Any]:
    """All that `save` wrote, with a mapping under `key`. That is empty when there is no file."""
    with suppress(OSError):  # which the reading then names
        if not path.exists():
            return {key: {}}
    try:
        document = json.loads(read_bytes(path, _kind(key), MAX_BYTES))
    except WallError as error:
        raise WallError(Phrase("{cause}; check the disk and its owner", cause=error)) from None
    except (ValueError, RecursionError):
        document = None
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise refusal(_kind(key), path, Phrase("from a newer version of the wall; update this one"))
    if version != FORMAT_VERSION or not isinstance(document.get(key), dict):
        raise damaged(path, key)
    return dict(document)


def save(path: Path, key: str, content: dict[str, Any], **more: Any) -> None:
    try:
        write_atomically(path, json.dumps({"version": FORMAT_VERSION, key: content, **more}).encode())
    except OSError as error:
        raise WallError(
            Phrase(
                "{key} file {path} cannot be written: {cause}; check the disk and the folder's owner",
                key=key,
                path=path,
                cause=system_cause(error),
            )
        ) from None


def _kind(key: str) -> str:
    return Phrase("{key} file", key=key)
