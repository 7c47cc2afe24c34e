"""What to do when a node's process ends."""

import os
from pathlib import Path

# A node's exit status when it cannot use its configuration. It is tried again, since files and devices heal.
CONFIGURATION_ERROR = os.EX_CONFIG
# A node's exit status when it is well, but has to start again to use the machine's new addresses.
NEW_ADDRESSES = os.EX_TEMPFAIL
# A node leaves this file in the run folder when the show is over: on Esc, or at the end of `duration`.
# Status 0 cannot say that, since a node that someone signals also ends well, and must be restarted.
FINISHED_FILE = "finished"

FIRST_DELAY_S = 0.5
LONGEST_DELAY_S = 30.0
# A node that ran for this long was healthy, and its next delay is the first one again.
HEALTHY_S = 30.0
# A node gets this long to close its video, bag or ledger before it is killed.
STOP_TIMEOUT_S = 8.0


def show_is_over(run_folder: Path) -> bool:
    return (run_folder / FINISHED_FILE).exists()


def describe_exit(name: str, status: int, delay_s: float) -> str:
    how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
    if status == NEW_ADDRESSES:
        how = "found that this machine's addresses have changed"
    return f"{name} {how}; starting it again in {delay_s:g} s"


class Backoff:
    """Doubles the delay for as long as one node keeps dying young."""

    def __init__(self, start_delay_s: float = 0.0) -> None:
        self._next_s = FIRST_DELAY_S
        self._start_delay_s = start_delay_s

    def delay(self, lifetime_s: float, status: int = 1) -> float:
        if status == NEW_ADDRESSES:  # all nodes start again, so they take turns as at first
            return self._start_delay_s
        delay_s = FIRST_DELAY_S if lifetime_s >= HEALTHY_S else self._next_s
        self._next_s = min(2 * delay_s, LONGEST_DELAY_S)
        return delay_s
