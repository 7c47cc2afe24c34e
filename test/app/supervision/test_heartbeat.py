"""Real processes under a watcher whose waits are shortened."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from water_wall_ros.app.supervision import heartbeat
from water_wall_ros.app.supervision.heartbeat import Watcher, read_beat

NODE = """
import os, pathlib, signal, sys, threading, time
from water_wall_ros.app.supervision.heartbeat import Heartbeat

def spin():
    parent = os.getppid()
    while os.getppid() == parent:
        pass

def tick():
    while True:
        time.sleep(0.2)

heart = Heartbeat(pathlib.Path(sys.argv[1]), "node")
exec(sys.argv[2])
print(flush=True)
exec(sys.argv[3])
"""
IDLE_S = 0.5
HANGS = {
    "stopped": "os.kill(os.getpid(), signal.SIGSTOP)",
    "stopped beside its child": "os.kill(os.getpid(), signal.SIGSTOP) if os.fork() else spin()",
    "deadlock": "threading.Thread(target=tick).start(); threading.Event().wait()",
    "read": "os.read(os.pipe()[0], 1)",
}
WORK = {
    "loop": "spin()",
    "thread": "worker = threading.Thread(target=spin); worker.start(); worker.join()",
    "child": "os.wait() if os.fork() else spin()",
}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(heartbeat, "_IDLE_S", IDLE_S)


@contextmanager
def node(folder, then, first="heart.beat(0)"):
    with subprocess.Popen(
        [sys.executable, "-c", NODE, folder, first, then], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        try:
            yield process
        finally:
            process.kill()


def is_ended(watcher, within_s, later_s=0.0):
    deadline = time.monotonic() + within_s
    while time.monotonic() < deadline:
        if watcher.end_if_hung("node", time.monotonic() + later_s):
            return True
        time.sleep(0.1)
    return False


@pytest.mark.parametrize("hang", HANGS)
def test_late_node_that_does_no_work_is_ended(tmp_path, hang):
    with node(tmp_path, HANGS[hang]):
        assert is_ended(Watcher(tmp_path), heartbeat.LONGEST_WORK_S / 2)


@pytest.mark.parametrize("work", WORK)
def test_late_node_that_works_is_left_alone_but_not_for_ever(tmp_path, work):
    with node(tmp_path, WORK[work]):
        assert not is_ended(Watcher(tmp_path), 2 * IDLE_S)
        assert is_ended(Watcher(tmp_path), 30, later_s=heartbeat.LONGEST_WORK_S)


def test_node_that_is_starting_is_left_alone_and_an_overdue_one_is_ended(tmp_path):
    watcher = Watcher(tmp_path)
    with node(tmp_path, HANGS["read"], first="") as process:
        assert read_beat(tmp_path, "node")[0] == process.pid
        assert not is_ended(watcher, 2 * IDLE_S, later_s=120)
        assert is_ended(watcher, 30, later_s=heartbeat.SLOW_PATIENCE_S)
        assert process.wait(10) == -signal.SIGKILL
        assert read_beat(tmp_path, "node") is None, "a file that nobody locks names no process"


def test_node_gets_time_to_catch_up_after_the_whole_machine_has_stood_still(tmp_path):
    watcher = Watcher(tmp_path)
    with node(tmp_path, HANGS["stopped"]):
        assert not any(watcher.end_if_hung("node", time.monotonic() + gap_s) for gap_s in (0, 30, 3600))
