"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches

from water_wall_ros.phrase import Phrase

__all__ = ["WallError"]


class WallError(Exception):
    """A mistake that the user can mend. The message is one line: the thing, the cause and the fix.

    One that can reach the console or the wall is a `Phrase`.
    """


def suggestion(word: str, known: Iterable[str]) -> str:
    """Returns the end of a message about an unknown name: the nearest known one, or all of them."""
    names = sorted(known)
    nearest = get_close_matches(word.lower(), names, n=1)
    if nearest:
        return Phrase("did you mean '{name}'?", name=nearest[0])
    return Phrase("choose from {names}", names=", ".join(names))
