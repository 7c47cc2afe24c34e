"""Draws a scene's small picture for the console: an order as JSON comes in, and a JPEG goes out."""

import json
import os
import signal
import sys
import time
from typing import Any

from water_wall_ros.base.phrase import to_plain
from water_wall_ros.errors import WallError

LONGER_SIDE = 320
# The water runs this long, unless that takes too much CPU time.
FLOW_S = 2.0
MAX_CPU_S = 2.0
# A tenth of a core that a node wants too. With less, a busy wall would never get its pictures.
_NICENESS = 10


def draw_thumbnail(name: str, parameters: dict[str, Any]) -> bytes:
    """Its imports take seconds, so they wait until the process has given way to the wall."""
    import cv2

    from water_wall_ros.base.model.state import STEP_S
    from water_wall_ros.output.picture import MIN_SIDE, Picture
    from water_wall_ros.output.settings import DisplaySettings, RenderSettings
    from water_wall_ros.output.stage.stage import Stage
    from water_wall_ros.scene.venue import VenueSettings
    from water_wall_ros.sim.fluid.settings import FluidSettings
    from water_wall_ros.sim.live import LiveSimulation
    from water_wall_ros.sim.simulation import NO_PACKETS, Rules

    rules, look = Rules(FluidSettings.among(parameters), packets=NO_PACKETS), RenderSettings.among(parameters)
    simulation = LiveSimulation(name, VenueSettings.among(parameters), rules)  # refuses what the wall would
    deadline, layout = time.process_time() + MAX_CPU_S, simulation.layout
    while simulation.world.seconds < FLOW_S and time.process_time() < deadline:
        simulation.tick()
    view = Stage(look, DisplaySettings()).show(STEP_S, simulation.snapshot())
    width, height = (max(round(side * LONGER_SIDE / max(layout.size)), MIN_SIDE) for side in layout.size)
    large = Picture(layout, (2 * width, 2 * height), look).draw(view)
    image = cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image)[1].tobytes()


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.nice(_NICENESS)
    from water_wall_ros.venue.console.thumbnails import REFUSED

    order = json.load(sys.stdin)
    try:
        sys.stdout.buffer.write(draw_thumbnail(order["scene"], order["parameters"]))
    except WallError as error:
        json.dump(to_plain(str(error)), sys.stdout)
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(main())
