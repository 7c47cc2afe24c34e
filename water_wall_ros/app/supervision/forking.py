"""Starts a process as a copy of the launcher, so that what the launcher has loaded is in memory only once.

The launcher must have no thread at work, and must have opened neither DDS nor a screen. The two threads
of ROS's tracer only sleep.
"""

import atexit
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress

import psutil

from water_wall_ros.app.supervision.launcher import end_with_launcher

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def fork(work: Callable[[], int], environment: Mapping[str, str]) -> psutil.Process:
    """The copy gets just that environment, and ends with the status that `work` returns."""
    gc.freeze()  # or the copy's collector would write to every object, and so take pages of its own
    sys.stdout.flush()
    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)  # until the copy has dropped the launcher's handlers
    try:
        if pid := os.fork():
            return psutil.Process(pid)
        os._exit(_live(work, environment))
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)


def _live(work: Callable[[], int], environment: Mapping[str, str]) -> int:
    """Raises nothing, since the launcher's own clean-up lies further up the stack."""
    status = 1
    try:
        # In a group of its own, it is not sent the terminal's Ctrl-C.
        # A session of its own would also be scheduled apart, whatever the launcher's niceness.
        os.setpgrp()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.environ.clear()
        os.environ.update(environment)
        for number in _SIGNALS:
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
        end_with_launcher()
        status = work()
    except BaseException as error:
        with suppress(OSError):  # the log may be full
            print(error if isinstance(error, SystemExit) else traceback.format_exc(), file=sys.stderr)
    with suppress(BaseException):
        atexit._run_exitfuncs()
        sys.stdout.flush()
    return status
