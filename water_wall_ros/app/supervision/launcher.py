"""Ties a process's life to that of its launcher. Run as a program, it does so for `PROGRAM ARGUMENT...`."""

import ctypes
import os
import signal
import sys

LAUNCHER_PID = "WATER_WALL_LAUNCHER_PID"
# Names the file in which a node says why it cannot start.
REFUSAL_FILE = "WATER_WALL_REFUSAL_FILE"
# Names the site's parameter file, which the launcher has read and will need at its next start.
SITE_FILE = "WATER_WALL_SITE_FILE"

_PR_SET_PDEATHSIG = 1


def launcher_is_gone() -> bool:
    """False for a node that was started by hand."""
    return LAUNCHER_PID in os.environ and os.getppid() != int(os.environ[LAUNCHER_PID])


def end_with_launcher() -> None:
    """Has the kernel send this process a SIGTERM when its launcher ends, even if that is killed."""
    if LAUNCHER_PID in os.environ:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))
        if launcher_is_gone():
            raise SystemExit(1)


if __name__ == "__main__":
    end_with_launcher()  # which lasts through `exec`
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it
    os.execv(sys.argv[1], sys.argv[1:])
