"""Runs on a test host, and does what each line of its input says. It answers with a line.

`win`: plays until a coupon comes, and says whether that is `real` or a `demo`. `health`: that of `rewards`.
`off` and `on`: sets Prizes in this host's console, and gives the status.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.console import Client
from support.player import Player

from benchmarks.harness import Wall
from water_wall_ros.app.graph.network import join_network

join_network("subnet")
with Wall(Path(sys.argv[1]), "/water_wall") as wall:
    player = Player(wall)
    for word in map(str.strip, sys.stdin):
        if word == "win":
            print("demo" if player.win().demo else "real", flush=True)
        elif word == "health":
            print(repr(wall.health("rewards")[0].message), flush=True)
        else:
            print(Client(8080).ask("/api/switch/prizes", {"value": word == "on"}).status, flush=True)
