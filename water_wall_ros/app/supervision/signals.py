"""Stopping cleanly on a signal."""

import signal
from collections.abc import Callable

from water_wall_ros.base.system import WINDOWS


def note_signals() -> Callable[[], bool]:
    """From now on a signal to stop is only noted, so a second cannot cut the clean-up short.

    Returns the function that says whether one has come.
    """
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if not WINDOWS and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda number, frame: received.append(number))
    return lambda: bool(received)
