"""Reads a site's file whole, up to a limit. `kind` names the file in errors, as in "scene file"."""

from pathlib import Path

import chardet

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

# What editors and spreadsheets save in, on Western and Chinese systems. A short file is too little to tell
# more encodings apart.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")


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
    except UnicodeDecodeError:
        raise refusal(kind, path, Phrase("not text in a known encoding; save it as UTF-8")) from None


def decode_text(data: bytes) -> str:
    """Raises `UnicodeDecodeError` for what is not text."""
    # English words would outvote the rest: given the whole of a short GBK file, chardet misreads one in
    # eight, and not one in fifty. charset_normalizer misreads some valid UTF-8, such as `currency: €`.
    telling = b" ".join(word for word in data.split() if not word.isascii())
    return data.decode(chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"] or "utf-8")
