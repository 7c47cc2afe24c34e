"""The console's small versioned JSON files."""

import json
from pathlib import Path
from typing import Any

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

FORMAT_VERSION = 1
# Ten years of counts take about 300 kB.
MAX_BYTES = 2_000_000


def damaged(path: Path, key: str) -> WallError:
    return WallError(
        Phrase("{key} file {path}: damaged; restore it from a backup, or delete it", key=key, path=path)
    )


def load(path: Path, key: str) -> dict[str, Any]:
    """All that `save` wrote, with a mapping under `key`. That is empty when there is no file."""
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(MAX_BYTES))
    except FileNotFoundError:
        return {key: {}}
    except OSError as error:
        raise WallError(
            Phrase(
                "{key} file {path} cannot be read: {cause}; check the disk and its owner",
                key=key,
                path=path,
                cause=system_cause(error),
            )
        ) from None
    except (ValueError, RecursionError):
        document = None
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise WallError(
            Phrase("{key} file {path}: from a newer version of the wall; update this one", key=key, path=path)
        )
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
