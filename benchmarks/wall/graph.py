"""Watches the running graph through its diagnostics, so that watching adds next to nothing."""

import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import psutil

from benchmarks.harness import Process, Wall
from benchmarks.wall.ink import ink_delays
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.common import stamp_seconds
from water_wall_ros.nodes.shell.base import qos_profile

WARM_UP_S = 6.0


class Use(NamedTuple):
    cores: float
    rss_mb: float  # counts shared libraries and shared memory in each process that maps them
    pss_mb: float  # shares them out


@dataclass
class Figures:
    start_s: float
    use: dict[str, Use]
    reports: list[Any]  # DiagnosticArray messages
    ink_delays: Sequence[float] = ()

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


def start_graph(wall: Wall, **arguments: object) -> Process:
    """Returns at the first frame that is drawn after the first water."""
    launcher = wall.start(None, **arguments)
    for topic in (topics.WATER, topics.PREVIEW):
        _await_one(wall, topic)
    return launcher


def measure_graph(wall: Wall, seconds: float, **arguments: object) -> Figures:
    started = time.monotonic()
    launcher = start_graph(wall, **arguments)
    start_s = time.monotonic() - started
    time.sleep(WARM_UP_S)
    processes = wall.family(launcher)
    reports = wall.listen(topics.DIAGNOSTICS, keep=100_000)
    before, began = cpu_seconds(processes), time.monotonic()
    time.sleep(seconds)
    spent = {name: after - before[name] for name, after in cpu_seconds(processes).items()}
    elapsed = time.monotonic() - began
    own = [report for report in list(reports) if report.status[0].hardware_id == wall.namespace]
    memory = {name: process.memory_full_info() for name, process in processes.items()}
    use = {
        name: Use(spent[name] / elapsed, memory[name].rss / 1e6, memory[name].pss / 1e6) for name in processes
    }
    delays = ink_delays(wall, seconds / 2)
    wall.stop(launcher)
    return Figures(start_s, use, own, delays)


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
