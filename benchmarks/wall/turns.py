"""The graph's CPU beside the floor's. They take turns, for a shared machine's speed drifts."""

import time
from collections import Counter
from typing import NamedTuple

from benchmarks.harness import Wall
from benchmarks.wall.floor import Floor
from benchmarks.wall.graph import WARM_UP_S, cpu_seconds, start_graph, unread
from water_wall_ros.app.graph import topics

# Short enough that no node takes the other's turn for a hang.
TURN_S = 1.0


class Work(NamedTuple):
    cores: dict[str, float]  # by node
    frames: int  # that were tracked


def compare_cpu(wall: Wall, floor: Floor, seconds: float, **arguments: object) -> tuple[Work, Work]:
    """The graph's work and the floor's, over the same seconds of the show."""
    floor.run(WARM_UP_S)
    launcher = start_graph(wall, **arguments)
    spent: Counter[str] = Counter()
    turns = max(round(seconds / TURN_S), 1)
    with unread(wall, topics.HANDS) as hands:
        time.sleep(WARM_UP_S)
        processes = wall.family(launcher)  # some start after the first water
        before, floor.frames = cpu_seconds(processes), 0
        hands.clear()
        for _ in range(turns):
            time.sleep(TURN_S)
            for process in processes.values():
                process.suspend()
            try:
                spent += floor.run(TURN_S)
            finally:
                for process in processes.values():
                    process.resume()
    graph = {
        name: (after - before[name]) / (turns * TURN_S) for name, after in cpu_seconds(processes).items()
    }
    wall.stop(launcher)
    least = {name: nanoseconds * 1e-9 / (turns * TURN_S) for name, nanoseconds in spent.items()}
    return Work(graph, len(hands)), Work(least, floor.frames)
