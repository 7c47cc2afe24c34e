"""A small process runner, for where ROS's launch tools are absent."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from water_wall_ros.app.graph.plan import Process
from water_wall_ros.app.supervision.restarts import STOP_TIMEOUT_S, Backoff, describe_exit, show_is_over
from water_wall_ros.app.supervision.run_folder import RunFolder
from water_wall_ros.app.supervision.signals import note_signals

_POLL_S = 0.1


@dataclass
class Child:
    name: str
    # Gives the command and the variables to add. It is called before each start.
    prepare: Callable[[], tuple[list[str], dict[str, str]]]
    essential: bool = True  # a node, as against a companion, which is never restarted
    process: subprocess.Popen[bytes] | None = None
    started: float = 0.0
    start_at: float = 0.0
    backoff: Backoff = field(default_factory=Backoff)


def node_command(name: str, namespace: str, parameter_file: os.PathLike[str]) -> list[str]:
    ros = ["--ros-args", "--disable-external-lib-logs", "-r", f"__ns:={namespace}"]
    return [sys.executable, "-m", "water_wall_ros.nodes", name, *ros, "--params-file", str(parameter_file)]


def node_child(process: Process, folder: RunFolder) -> Child:
    def prepare() -> tuple[list[str], dict[str, str]]:
        command = node_command(process.name, process.namespace, folder.parameter_file(process))
        command += [word for old, new in process.remappings.items() for word in ("-r", f"{old}:={new}")]
        return command, folder.environment(process)

    delay_s = process.role.start_delay_s
    return Child(process.name, prepare, start_at=time.monotonic() + delay_s, backoff=Backoff(delay_s))


def companion_child(name: str, command: list[str], folder: RunFolder) -> Child:
    return Child(name, lambda: (command, folder.environment()), essential=False)


def run_children(children: Sequence[Child], folder: RunFolder) -> None:
    """Runs until a node ends the show or a signal comes, and for no other reason."""
    signalled = note_signals()
    try:
        while not signalled():
            for child in children:
                now = time.monotonic()
                if child.process is None:
                    if now >= child.start_at:
                        _start(child, now)
                elif (status := child.process.poll()) is not None and child.essential:
                    if show_is_over(folder.path):
                        return
                    delay_s = child.backoff.delay(now - child.started, status)
                    child.process, child.start_at = None, now + delay_s
                    _say(describe_exit(child.name, status, delay_s))
            time.sleep(_POLL_S)
    finally:
        _stop([child.process for child in children if child.process])


def _start(child: Child, now: float) -> None:
    child.started = now
    try:
        command, environment = child.prepare()
        # In a group of its own, a child is not sent the terminal's Ctrl-C while Python is starting.
        # A session of its own would also be scheduled apart, whatever the launcher's niceness.
        child.process = subprocess.Popen(
            command, env=os.environ | environment, stdin=subprocess.DEVNULL, preexec_fn=os.setpgrp
        )
    except OSError as error:  # the machine is out of memory, processes or disk
        delay_s = child.backoff.delay(0.0)
        child.start_at = now + delay_s
        _say(f"{child.name} cannot be started ({error}); trying again in {delay_s:g} s")


def _say(text: str) -> None:
    with suppress(OSError):  # the log may be full, or its reader gone
        print(text, file=sys.stderr)


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
        process.send_signal(signal.SIGCONT)
    deadline = time.monotonic() + STOP_TIMEOUT_S
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
        process.kill()
        process.wait()
