"""The error that users see."""

__all__ = ["WallError"]


class WallError(Exception):
    """A mistake that the user can mend. The message is one line: the thing, the cause and the fix.

    One that can reach the console or the wall is a `Phrase`.
    """
