"""Reads a site's file whole, up to a limit. `kind` names the file in errors, as in "scene file"."""

from pathlib import Path

from charset_normalizer import from_bytes

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

# What editors and spreadsheets save in, on Western and Chinese systems. A short file is too little to tell
# more encodings apart.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def refusal(kind: str, path: object, cause: object) -> WallError:
    return WallError(Phrase("{kind} {path}: {cause}", kind=kind, path=path, cause=cause))


def read_bytes(path: Path, kind: str, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise refusal(kind, path, system_cause(error)) from None
    if len(data) > limit:
        raise refusal(kind, path, Phrase("larger than the limit of {limit} bytes", limit=f"{limit:,}"))
    return data


def read_text(path: Path, kind: str, limit: int) -> str:
    try:
        return decode_text(read_bytes(path, kind, limit))
    except ValueError as error:
        raise refusal(kind, path, error) from None


def decode_text(data: bytes) -> str:
    """Raises `ValueError` for what is not text."""
    if (text := from_bytes(data, cp_isolation=_ENCODINGS).best()) is None:
        raise ValueError(Phrase("not text in a known encoding; save it as UTF-8"))
    return str(text)
