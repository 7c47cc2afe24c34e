"""What to do when a node's process ends."""

import os
from enum import Enum

# A node's exit status for a mistake in the configuration, which a restart would only repeat.
CONFIGURATION_ERROR = os.EX_CONFIG
# The renderer's exit status 0 means that the show is over: Esc, or the end of `duration`. A node that is
# merely signalled exits with this status instead, so that it is restarted.
SIGNALLED = 130

FIRST_DELAY_S = 0.5
LONGEST_DELAY_S = 30.0
# A node that ran for this long was healthy, and its next delay is the first one again.
HEALTHY_S = 30.0


class Outcome(Enum):
    FINISH = "finish"
    FAIL = "fail"
    RESTART = "restart"


def outcome(status: int) -> Outcome:
    return {0: Outcome.FINISH, CONFIGURATION_ERROR: Outcome.FAIL}.get(status, Outcome.RESTART)


def describe_exit(name: str, status: int, delay_s: float) -> str:
    how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
    return f"{name} {how}; starting it again in {delay_s:g} s"


class Backoff:
    """Doubles the delay for as long as one node keeps dying young."""

    def __init__(self) -> None:
        self._next_s = FIRST_DELAY_S

    def delay(self, lifetime_s: float) -> float:
        delay_s = FIRST_DELAY_S if lifetime_s >= HEALTHY_S else self._next_s
        self._next_s = min(2 * delay_s, LONGEST_DELAY_S)
        return delay_s
