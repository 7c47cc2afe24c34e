"""A stage's load as one of the values in its node's diagnostics."""

import json
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray

from water_wall_ros.base.budget import FAR_PICTURE, HANDS, LOAD_KEY, PICTURE, Load


def load_value(stage: str, load: Load) -> dict[str, str]:
    figures = [round(figure, 3) for figure in load]
    return {LOAD_KEY: json.dumps([stage, figures, _computer(), sorted(os.sched_getaffinity(0))])}


def loads_from_messages(messages: Iterable[DiagnosticArray], wall: str) -> Iterator[tuple[str, str, Load]]:
    """The name, stage and load of all that share this process's cores, and of this wall's far pictures."""
    for status in (status for message in messages for status in message.status):
        for item in (item for item in status.values if item.key == LOAD_KEY):
            with suppress(ValueError, TypeError):  # another program may use the same key
                stage, figures, computer, cores = json.loads(item.value)
                if computer == _computer():
                    if stage in (HANDS, PICTURE) and os.sched_getaffinity(0).intersection(cores):
                        yield status.name, stage, Load(*map(float, figures))
                elif stage == PICTURE and status.name.startswith(f"{wall.rstrip('/')}/"):
                    yield status.name, FAR_PICTURE, Load()


@cache
def _computer() -> str:
    """Computers that were cloned share a name, and containers on one computer do not."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text()[:8]
    return socket.gethostname()
