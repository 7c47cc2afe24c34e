"""What a check finds."""

from dataclasses import dataclass
from enum import Enum

from water_wall_ros.errors import WallError


class Verdict(Enum):
    OK = "ok"
    NOTE = "note"  # the wall will run, but perhaps not as meant
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    text: str
    fix: str = ""


def ok(text: str) -> Finding:
    return Finding(Verdict.OK, text)


def note(text: str, fix: str) -> Finding:
    return Finding(Verdict.NOTE, text, fix)


def fail(text: str, fix: str) -> Finding:
    return Finding(Verdict.FAIL, text, fix)


def failure(error: WallError) -> Finding:
    """An error's fix follows its last semicolon."""
    cause, _, fix = str(error).rpartition("; ")
    return fail(cause, fix) if cause else fail(fix, "correct that, and run this again")
