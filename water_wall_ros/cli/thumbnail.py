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

    from water_wall_ros.output.picture import MIN_SIDE, Picture
    from water_wall_ros.output.settings import RenderSettings
    from water_wall_ros.output.stage.view import ShownGoal, View
    from water_wall_ros.scene.file import load_scene
    from water_wall_ros.scene.venue import VenueSettings
    from water_wall_ros.sim.fluid.cost import check_live_cost
    from water_wall_ros.sim.fluid.settings import FluidSettings
    from water_wall_ros.sim.packets.settings import PacketSettings
    from water_wall_ros.sim.world import World

    scene, fluid = load_scene(name, VenueSettings.among(parameters)), FluidSettings.among(parameters)
    check_live_cost(scene, fluid)
    world = World(scene, fluid=fluid, packets=PacketSettings(packets=False))
    world.step()  # loads the kernels
    deadline = time.process_time() + MAX_CPU_S
    while world.seconds < FLOW_S and time.process_time() < deadline:
        world.step()
    width, height = (max(round(side * LONGER_SIDE / max(scene.size)), MIN_SIDE) for side in scene.size)
    picture = Picture(scene.layout, (2 * width, 2 * height), RenderSettings.among(parameters))
    image = cv2.resize(
        picture.draw(
            View(
                world.seconds,
                world.water(),
                toys=world.toys(),
                goals=[ShownGoal(goal) for goal in world.goals()],
            )
        ),
        (width, height),
        interpolation=cv2.INTER_AREA,
    )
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
