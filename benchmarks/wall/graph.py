"""Watches the running graph through its diagnostics, so that watching adds next to nothing."""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.harness import Process, Wall
from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.network import PROFILE
from water_wall_ros.nodes.convert.common import stamp_seconds
from water_wall_ros.nodes.shell.base import qos_profile


class Use(NamedTuple):
    cores: float
    pss_mb: float  # shares out the libraries and the memory that several processes map


@dataclass
class Figures:
    use: dict[str, Use]
    reports: list[Any]  # DiagnosticArray messages

    def series(self, node: str, key: str) -> list[float]:
        return [value for _, value in self._stamped(node, key)]

    def median(self, node: str, key: str) -> float:
        return statistics.median(self.series(node, key))

    def rate(self, node: str, key: str) -> float:
        """How fast a running total rises."""
        first, *_, last = self._stamped(node, key)
        return (last[1] - first[1]) / (last[0] - first[0])

    def _stamped(self, node: str, key: str) -> list[tuple[float, float]]:
        return [
            (stamp_seconds(report.header.stamp), float(item.value))
            for report in self.reports
            if f"/{node}:" in report.status[0].name
            for item in report.status[0].values
            if item.key == key
        ]


def start_graph(wall: Wall, checkout: Path | None = None, **arguments: object) -> Process:
    """Starts this checkout's wall or another's, and returns at the first frame after the first water."""
    if checkout:
        words = (f"{name}:={value}" for name, value in (arguments | {"namespace": wall.namespace}).items())
        its_own = {name: value for name, value in os.environ.items() if name != PROFILE}
        launcher = wall.spawn([checkout / "run", "start", *words], env=its_own)
    else:
        launcher = wall.start(None, **arguments)
    for topic in (topics.WATER, topics.PREVIEW):
        _await_one(wall, topic)
    return launcher


def watch_graph(wall: Wall, launcher: Process, seconds: float) -> Figures:
    processes = wall.family(launcher)
    reports = wall.listen(topics.DIAGNOSTICS, keep=100_000)
    before, began = cpu_seconds(processes), time.monotonic()
    time.sleep(seconds)
    spent = {name: after - before[name] for name, after in cpu_seconds(processes).items()}
    elapsed = time.monotonic() - began
    own = [report for report in list(reports) if report.status[0].hardware_id == wall.namespace]
    use = {
        name: Use(spent[name] / elapsed, process.memory_full_info().pss / 1e6)
        for name, process in processes.items()
    }
    return Figures(use, own)


@contextmanager
def unread(wall: Wall, topic: topics.Topic) -> Iterator[list[bytes]]:
    """The messages that come meanwhile, as bytes."""
    received: list[bytes] = []
    subscription = wall.probe.create_subscription(
        topic.type, topic.name, lambda data: received.append(data), qos_profile(topic, True), raw=True
    )
    yield received
    wall.probe.destroy_subscription(subscription)


def _await_one(wall: Wall, topic: topics.Topic) -> None:
    with unread(wall, topic) as received:
        wall.until(lambda: received, f"{topic.name} is published")


def cpu_seconds(processes: dict[str, psutil.Process]) -> dict[str, float]:
    return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}  # user and system
