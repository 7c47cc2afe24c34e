"""The graph's CPU beside the floor's. They take turns, for a shared machine's speed drifts."""

import time
from collections import Counter

from benchmarks.harness import Wall
from benchmarks.wall.floor import Floor
from benchmarks.wall.graph import WARM_UP_S, cpu_seconds, start_graph

# Short enough that no node takes the other's turn for a hang.
TURN_S = 1.0


def compare_cpu(
    wall: Wall, floor: Floor, seconds: float, **arguments: object
) -> tuple[dict[str, float], dict[str, float]]:
    """The cores that the graph and the floor use, by node, over the same seconds of the show."""
    floor.run(WARM_UP_S)
    launcher = start_graph(wall, **arguments)
    time.sleep(WARM_UP_S)
    processes = wall.family(launcher)
    before = cpu_seconds(processes)
    spent: Counter[str] = Counter()
    turns = max(round(seconds / TURN_S), 1)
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
    return graph, {name: nanoseconds * 1e-9 / (turns * TURN_S) for name, nanoseconds in spent.items()}
