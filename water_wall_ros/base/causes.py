"""Words for the causes that many errors share."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches

from water_wall_ros.base.phrase import Phrase

# The system's own words for the failures that staff are likely to meet.
_SYSTEM_CAUSES = {
    errno.EACCES: Phrase("Permission denied"),
    errno.EIO: Phrase("Input/output error"),
    errno.EISDIR: Phrase("Is a directory"),
    errno.ENOENT: Phrase("No such file or directory"),
    errno.ENOSPC: Phrase("No space left on device"),
    errno.ENOTDIR: Phrase("Not a directory"),
    errno.EROFS: Phrase("Read-only file system"),
}


def system_cause(error: OSError) -> str:
    return _SYSTEM_CAUSES.get(error.errno or 0) or error.strerror or str(error)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Returns the end of a message about an unknown name: the nearest known one, or all of them."""
    names = sorted(known)
    nearest = get_close_matches(word.lower(), names, n=1)
    if nearest:
        return Phrase("did you mean '{name}'?", name=nearest[0])
    return Phrase("choose from {names}", names=", ".join(names))
