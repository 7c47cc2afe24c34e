"""Kills each node in turn and freezes two, and times how long the wall takes to be whole again."""

import argparse
import signal
import time
from contextlib import suppress

import psutil

from benchmarks.harness import Process, Wall
from benchmarks.scratch import scratch_wall
from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.plan import processes_for

NODES = tuple(process.name for process in processes_for(Arguments()))
FAULTS = (
    *((name, signal.SIGKILL) for name in NODES),
    *((name, signal.SIGSTOP) for name in ("physics", "hand_tracker", "watchdog")),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="only kill physics")


def run(arguments: argparse.Namespace) -> int:
    with scratch_wall() as wall:
        started = time.monotonic()
        launcher = wall.start(camera="sim")
        check = WholeWall(wall, launcher)
        check.wait(NODES)
        first_s = time.monotonic() - started
        print(f"{'a whole start':<22}{first_s:5.1f} s")
        for name, number in FAULTS[:1] if arguments.quick else FAULTS:
            seconds = check.recover_from(name, number)
            print(
                f"{number.name + ' ' + name:<22}{seconds:5.1f} s  {seconds / first_s:.1f} times that",
                flush=True,
            )
    return 0


class WholeWall:
    """A wall is whole when its nodes report, hands become pointers, and the renderer is getting water."""

    def __init__(self, wall: Wall, launcher: Process) -> None:
        self._wall, self._launcher = wall, launcher
        self._pointers = wall.listen(topics.POINTERS, keep=100)

    def nodes(self) -> dict[str, psutil.Process]:
        return self._wall.children(self._launcher)

    def wait(self, nodes: tuple[str, ...]) -> None:
        wall = self._wall
        wall.reports(*nodes)
        self._pointers.clear()
        wall.until(
            lambda: any(item.source == "camera" for item in list(self._pointers)), "hands are followed"
        )
        wall.until(lambda: "Waiting" not in wall.health("renderer")[0].message, "water is drawn")

    def recover_from(self, name: str, number: signal.Signals) -> float:
        """Returns the seconds from the signal until the wall is whole."""
        victim, started = self.nodes()[name], time.monotonic()
        victim.send_signal(number)
        try:
            self._wall.until(lambda: has_ended(victim), f"{name} ends")
            self.wait((name,))
        except AssertionError as error:
            raise AssertionError(f"after {number.name} to {name}: {error}\n{self._wall.log}") from None
        return time.monotonic() - started


def has_ended(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
