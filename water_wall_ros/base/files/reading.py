"""Reads a site's file whole, up to a limit. `kind` names the file in errors, as in "scene file"."""

import re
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
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    if not encoding.lower().startswith("utf") and _is_big5(telling):
        raise UnicodeDecodeError(encoding, data, 0, 1, "Big5")
    return data.decode(encoding)


def _is_big5(data: bytes) -> bool:
    """Whether it is all common characters in Big5, and not so in GBK, whose common ones start at B0A1."""
    pairs = re.findall(rb"[\x80-\xff].?", data)
    common = all(b"\xa1\x40" <= pair <= b"\xc6\x7e" and pair[1:] >= b"\x40" for pair in pairs)
    words = re.search(rb"(?:[\xa4-\xc6][\x40-\xfe]){2}", data)
    return bool(common and words) and any(p >= b"\xa4" and (p < b"\xb0" or p[1] < 0xA1) for p in pairs)
