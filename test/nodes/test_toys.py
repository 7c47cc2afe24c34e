"""Toys, ladders, the ghost and sound, through the real nodes."""

import time

import numpy as np
import pytest
from geometry_msgs.msg import Point
from support.console import start_console

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.water import water_from_message
from water_wall_ros.output.sound.voices import RATE
from water_wall_ros.scene.file import load_scene

FULL = "size: [0.4, 0.4]\nsolid_edges: [left, right, bottom]\nwater: [{min: [0, 0], max: [0.4, 0.2]}]\n"
FULL += "basins: [{name: jar, min: [0, 0], max: [0.4, 0.2], goal: 0.5}]\n"
VISITOR = msg.PointerArray(source="test", pointers=[msg.Pointer(palm=Point(x=0.05, y=1.7))])


def test_mill_is_published_for_robots_rviz_and_the_projector(wall):
    names = ("TOYS", "JOINT_STATES", "GOALS", "WATER", "MARKERS", "PREVIEW")
    toys, joints, goals, water, markers, preview = (wall.listen(getattr(topics, name)) for name in names)
    wall.start_node("physics", scene="mill", showers=False)
    wall.start_node("markers")
    wall.start_node("renderer", display="none", resolution="160x90")
    wall.until(lambda: joints and joints[-1].position[0] < -2 and goals and toys, "the wheel turns")
    assert [toy.name for toy in toys[-1].toys] == ["mill", "tipper", "boat"]
    assert (list(joints[-1].name), joints[-1].velocity[0] < 0) == (["mill", "tipper"], True)
    assert [(goal.basin.name, goal.reached) for goal in goals[-1].goals] == [("jar", False)]
    assert (water[-1].fields[-1].name, water[-1].fields[-1].datatype, water[-1].point_step) == ("rgb", 7, 32)
    assert {0xFF3D9A, 0x19B5FF} <= set(water_from_message(water[-1]).rgb.tolist())

    def turned_in_rviz():
        return any(marker.ns == "toys" and marker.pose.orientation.z for marker in markers[-1].markers)

    def wooden_hub():
        image = np.frombuffer(preview[-1].data, np.uint8).reshape(preview[-1].height, -1, 3)
        x, y = load_scene("mill").scenery.toys[0].centre
        red, _, blue = image[round((1.8 - y) * 200), round((x + 0.075) * 200)].astype(int)
        return red > blue + 50

    wall.until(lambda: markers and turned_in_rviz() and preview and wooden_hub(), "the wheel is shown")
    assert wall.set_parameter("physics", "scene", "garden").successful
    wall.until(lambda: water[-1].point_step == 28, "a scene without dye has the plain layout")
    assert "ignored" not in wall.log


@pytest.mark.slow
def test_ladder_moves_on_by_itself_and_stays_when_the_next_scene_has_a_mistake(wall, tmp_path):
    (tmp_path / "one.yaml").write_text(FULL + "next: two")
    (tmp_path / "two.yaml").write_text(FULL + "next: three.yaml")
    (tmp_path / "three.yaml").write_text("sise: [1, 1]")
    scenes, goals = wall.listen(topics.SCENE), wall.listen(topics.GOALS)
    wall.start_node("physics", scene=str(tmp_path / "one.yaml"), showers=False)
    wall.until(lambda: goals and goals[-1].goals[0].reached, "the goal is reached")
    wall.until(lambda: "three.yaml" in wall.health("physics")[0].message, "the mistake is named")
    assert [scene.name for scene in scenes] == ["one", "two"]


@pytest.mark.slow
def test_ghost_plays_without_ink_and_stops_for_a_visitor(wall):
    ghosts, ink = wall.listen(topics.GHOST), wall.listen(topics.INK)
    wall.start_node("physics", idle_seconds=0.5, showers=False)
    wall.until(lambda: ghosts and ghosts[-1].seconds > 5.5, "it has drawn its cup")
    assert (ghosts[-1].centre.x, len(ink[-1].strokes)) == (pytest.approx(1.6), 0)
    pointers = wall.publisher(topics.POINTERS)
    wall.until(
        lambda: ghosts[-1].seconds < 2 or pointers.publish(VISITOR) or time.sleep(1.5), "it starts anew"
    )


@pytest.mark.slow
def test_sound_plays_for_visitors_at_the_staffs_volume_and_is_quiet_without_them(wall, tmp_path, monkeypatch):
    heard = tmp_path / "card.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(heard))
    wall.start_node("physics", showers=False)
    wall.start_node("sound", quiet_after=3.0)
    console, staff = start_console(wall)
    pointers = wall.publisher(topics.POINTERS)

    def peak(visited):
        if visited:
            pointers.publish(VISITOR)
        samples = np.fromfile(heard, np.float32)[-RATE:] if heard.exists() else ()
        return np.abs(samples).max() if len(samples) == RATE else np.nan

    wall.until(lambda: peak(False) == 0, "the card gets silence")
    wall.until(lambda: peak(True) > 0.05, "a visitor hears the water")
    wall.until(lambda: peak(False) == 0, "it falls quiet")
    assert staff.ask("/api/switch/volume", {"value": 2}).status == 400
    assert staff.ask("/api/switch/volume", {"value": 0.1}).status == 200
    wall.until(lambda: 0 < peak(True) < 0.01 and wall.health("sound")[0].message == "Playing", "it is faint")
    wall.stop(console)
    _, staff = start_console(wall)
    wall.until(lambda: staff.ask("/api/state").json["volume"] == 0.1, "the volume has been kept")


@pytest.mark.parametrize(("card", "words"), [("", "There is no sound card"), ("USB", "'USB' is not there")])
def test_missing_sound_card_harms_nothing_and_is_a_fault_only_if_it_was_named(wall, monkeypatch, card, words):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    node = wall.start_node("sound", sound_device=card)
    status = wall.health("sound")[0]
    assert (words in status.message, ord(status.level)) == (True, int(bool(card)))
    assert wall.stop(node) == 0
