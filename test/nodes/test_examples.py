import sys
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import Point
from std_msgs.msg import Header
from support.pointing import frame, pointer

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.convert.water import water_from_message

EXAMPLES = Path(__file__).parents[2] / "examples"
# A still pool in coarse particles, with a basin under its surface and one above.
POOL = """
spacing: 0.03
solid_edges: [left, right, bottom]
water: [{min: [0, 0], max: [3.2, 0.45]}]
basins: [{name: left, min: [0.2, 0.1], max: [0.8, 0.3]}, {name: dry, min: [0.2, 1.4], max: [0.8, 1.7]}]
"""


def start_pool(wall):
    (wall.folder / "pool.yaml").write_text(POOL)
    wall.start_node("physics", scene=str(wall.folder / "pool.yaml"), showers=False)


def start_example(wall, name, *words):
    return wall.spawn(
        [sys.executable, EXAMPLES / name, "--ros-args", "-r", f"__ns:={wall.namespace}", *words]
    )


def test_the_arm_stirs_a_still_pool(wall):
    start_pool(wall)
    water = wall.listen(topics.WATER, keep=30)

    def swept_sideways():
        return np.count_nonzero(np.abs(water_from_message(water[-1]).vx) > 0.5)

    wall.until(lambda: len(water) == 30, "the pool is there")
    assert swept_sideways() < 15
    arm = start_example(wall, "stirring_arm.py")
    wall.until(lambda: swept_sideways() > 60, "the water moves")
    assert wall.stop(arm) == 0
    assert "dropped" not in wall.log
    assert "Traceback" not in wall.log


@pytest.mark.slow
def test_the_exhibit_rings_once_for_a_full_basin_and_cheers_at_a_catch(wall):
    start_pool(wall)
    exhibit = start_example(wall, "bell_exhibit.py")
    start_example(wall, "bell_exhibit.py", "-p", "basin:=dry", "-r", "feedback:=unused")
    wall.until(lambda: "Ding! The left basin" in wall.log, "the bell rings")
    assert "Hooray" not in wall.log
    pointers, fist = wall.publisher(topics.POINTERS), frame(pointer(2.0, 1.2, Grip.FIST))
    wall.probe.create_timer(1 / 30, lambda: pointers.publish(pointers_to_message(fist, Header())))
    wall.call(topics.SPAWN_PACKET, topics.SPAWN_PACKET.type.Request(position=Point(x=2.0, y=1.35)))
    wall.until(lambda: "Hooray" in wall.log, "the exhibit cheers")
    assert wall.stop(exhibit) == 0
    assert wall.log.count("Ding!") == 1
