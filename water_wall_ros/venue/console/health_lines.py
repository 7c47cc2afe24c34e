"""A status's message line by line, each with a code and values. It is one more of the status's values."""

import json
from collections.abc import Iterable

from water_wall_ros.base.phrase import from_plain, to_plain

LINES_KEY = "lines"
VERSION = 1
MAX_LENGTH = 32_000


def encode_lines(lines: Iterable[tuple[str, str, str]]) -> str:
    """From each line's code, level and text."""
    coded = [{"code": code, "level": level, "phrase": to_plain(text)} for code, level, text in lines]
    return json.dumps({"version": VERSION, "lines": coded})


def decode_lines(encoded: str) -> list[str]:
    """Each line's text. There are none from a node of another release, whose English then has to do."""
    try:
        document = json.loads(encoded[:MAX_LENGTH])
        lines = document["lines"] if document["version"] == VERSION else []
        return [from_plain(line["phrase"]) for line in lines]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
