from contextlib import closing

import pytest
from std_msgs.msg import Header
from support.bags import DRY_SCENE
from support.pointing import frame, pointer

from benchmarks.harness import Wall
from water_wall_ros.app.bags.reader import Bag
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.rewards.evidence import read_site_key
from water_wall_ros.rewards.settings import KeySettings

# ROS's own topics, and the one that all robots share by convention.
SHARED = {"/rosout", "/parameter_events", topics.DIAGNOSTICS.name}


def draw(wall, y):
    pointers, ink = wall.publisher(topics.POINTERS), wall.listen(topics.INK)

    def drawn():
        for x in (0.2, 0.6):
            pointers.publish(pointers_to_message(frame(pointer(x, y)), Header()))
        return ink and ink[-1].strokes

    wall.until(drawn, "a line is drawn")
    return ink


@pytest.mark.slow
def test_two_walls_on_one_network_share_nothing(wall, tmp_path):
    (tmp_path / "dry.yaml").write_text(DRY_SCENE)
    arguments = {"scene": tmp_path / "dry.yaml", "parts": "physics,rewards"}
    with Wall(tmp_path) as other:
        launchers = wall.start(record=tmp_path / "bag", **arguments), other.start(**arguments)
        ink, other_ink = draw(wall, 0.25), draw(other, 0.75)
        assert {y for stroke in ink[-1].strokes for y in stroke.y} == {0.25}
        assert {y for stroke in other_ink[-1].strokes for y in stroke.y} == {0.75}

        wall.until(lambda: wall.probe.count_subscribers(f"{wall.namespace}/catches") >= 2, "all are up")
        for each in (wall, other):
            each.health("rewards")
        keys = {read_site_key(KeySettings().folder(each.namespace)) for each in (wall, other)}
        assert len(keys) == 2
        names = [name for name, _ in wall.probe.get_topic_names_and_types()]
        assert {name for name in names if not name.startswith("/wall_")} <= SHARED

        wall.call(topics.CLEAR)
        wall.set_parameter("physics", "paused", True)
        assert wall.stop(launchers[0]) == 0
        water = other.listen(topics.WATER)
        other.until(lambda: len(water) > 10, "the other wall runs on")
        assert other_ink[-1].strokes
        assert "restart" not in other.log
    with closing(Bag(tmp_path / "bag")) as bag:
        assert not bag.notes
        assert all(topic.startswith(f"{wall.namespace}/") for topic in bag.topics)
