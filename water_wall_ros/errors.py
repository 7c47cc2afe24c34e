"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches

__all__ = ["WallError"]


class WallError(Exception):
    """A mistake that the user can mend. The message is one line: the thing, the cause and the fix."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """Returns the end of a message about an unknown name: the nearest known one, or all of them."""
    names = sorted(known)
    nearest = get_close_matches(word.lower(), names, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}"
