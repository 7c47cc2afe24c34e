"""The `show` node, on one whole wall under its launcher."""

import io
from datetime import datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from pythonosc.osc_message import OscMessage
from std_msgs.msg import Float64
from support.console import Client
from support.osc import bundle, free_port, message, tuio, udp_socket

from benchmarks.harness import Wall
from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.files.paths import data_folder

POOL = "solid_edges: [left, right, bottom]\nwater: [{min: [0, 0], max: [0.4, 0.1]}]\nsize: [0.4, 0.4]\n"
POOL += "basins: [{name: jar, min: [0, 0], max: [0.4, 0.2]}]\n"


def hours_from(start):
    return [f"{start:%a %H:%M}-{start + timedelta(hours=3):%H:%M}"]


@pytest.fixture(scope="module")
def site(tmp_path_factory, hand_model_folder):
    """It starts outside its opening hours."""
    folder, opens = tmp_path_factory.mktemp("show"), datetime.now() + timedelta(days=1)
    ports = {name: free_port() for name in ("tuio", "osc", "console")}
    (folder / "dry.yaml").write_text("size: [3.2, 1.8]")
    for name in ("pool.yaml", "unlisted.txt"):
        (folder / name).write_text(POOL)
    with pytest.MonkeyPatch.context() as patch, udp_socket() as desk:
        patch.setenv("XDG_DATA_HOME", str(folder / "data"))
        data_folder().mkdir(parents=True)
        for model in hand_model_folder.glob("*.task"):
            (data_folder() / model.name).symlink_to(model)
        (folder / "site.params").write_text(
            f"console: {{console_port: {ports['console']}, scene_folder: {folder}}}\n"
            f"show: {{opening_hours: {hours_from(opens)}, tuio_port: {ports['tuio']}, "
            f"osc_port: {ports['osc']}, osc_targets: [{desk.getsockname()[1]}], quiet_seconds: 2}}\n"
        )
        desk.settimeout(60)
        with Wall(folder) as wall:
            topic_names = ("WALL_STATE", "WATER", "INK", "SCENE")
            heard = {name.lower(): wall.listen(getattr(topics, name), 50) for name in topic_names}
            options = {"packets": False, "bodies": False, "resolution": "160x90", "camera": "none"}
            launcher = wall.start(params=folder / "site.params", scene=folder / "dry.yaml", **options)
            wall.until(lambda: "console is at" in wall.log, "the console listens")
            yield SimpleNamespace(
                wall=wall,
                launcher=launcher,
                staff=Client(ports["console"]),
                opens=opens,
                desk=desk,
                send=lambda port, packet: desk.sendto(packet.dgram, ("127.0.0.1", ports[port])),
                **heard,
            )
        assert "Traceback" not in wall.log


def set_hours(site, start):
    assert site.wall.set_parameter("show", "opening_hours", hours_from(start)).successful


def open_up(site):
    set_hours(site, datetime.now() - timedelta(hours=1))
    site.wall.until(lambda: site.wall_state and not site.wall_state[-1].blank, "the wall is open")


def restart(site, node):
    old = site.wall.children(site.launcher)[node]
    old.kill()
    site.wall.until(lambda: site.wall.children(site.launcher).get(node, old) != old, f"{node} restarts")
    site.wall.health(node)


def brightest(site):
    def picture():
        return site.staff.ask("/api/picture/wall").body

    return np.asarray(Image.open(io.BytesIO(site.wall.until(picture, "the picture comes")))).max()


def test_wall_that_starts_or_restarts_closed_is_black_and_at_rest_with_no_alarm(site):
    def calm():
        health = site.staff.ask("/api/state").json["health"]
        return health["level"] == "ok" and health

    health = site.wall.until(calm, "every node is well")
    assert health["headline"] == f"The wall is closed, and opens tomorrow at {site.opens:%H:%M}"
    resting = {part["node"] for part in health["parts"] if "Resting" in part["message"]}
    assert resting == {"physics", "renderer", "hand_tracker"}
    for node in ("show", "physics"):
        restart(site, node)
    assert brightest(site) == 0
    assert all(state.blank and state.paused for state in list(site.wall_state))
    assert not site.water


def test_staff_light_a_closed_wall_and_their_pause_outlasts_the_night(site):
    set_hours(site, site.opens)
    site.wall.until(lambda: site.staff.ask("/api/switch/paused", {"value": True}).status == 200, "it pauses")
    site.staff.ask("/api/switch/stay_open", {"value": True})
    site.wall.until(lambda: brightest(site) > 20, "the wall is lit")
    site.wall.until(lambda: site.staff.ask("/api/state").json["stay_open"], "the console shows it")
    assert (site.wall_state[-1].blank, site.wall_state[-1].paused) == (False, True)
    site.send("osc", message("/water_wall/stay_open", 0))
    site.send("osc", message("/water_wall/paused", False))
    site.wall.until(lambda: site.wall_state[-1].blank, "the wall closes again")
    site.wall.until(lambda: site.staff.switches()["paused"] is False, "the console follows OSC")


def test_tuio_draws_ten_lines_at_once_and_osc_clears_and_restores_them(site):
    open_up(site)
    for step in range(6):
        places = {finger: (0.05 + 0.1 * finger, 0.25 + 0.05 * step) for finger in range(10)}
        site.send("tuio", tuio(step + 1, places))
    site.send("tuio", tuio(7, {}))

    def ends():
        return sorted((round(stroke.x[0], 2), round(stroke.y[-1], 2)) for stroke in site.ink[-1].strokes)

    lines = [(round(0.16 + 0.32 * finger, 2), 0.9) for finger in range(10)]
    site.wall.until(lambda: ends() == lines, "there are ten lines")
    site.send("osc", message("/water_wall/clear"))
    site.wall.until(lambda: not ends(), "the wall is clear")
    site.send("osc", bundle(message("/water_wall/redo", 0.0), message("/water_wall/undo", 1.0)))
    site.wall.until(lambda: ends() == lines, "the lines are back")


def test_osc_changes_the_scene_and_hears_of_basins_toys_people_and_catches(site):
    open_up(site)
    site.send("osc", message("/water_wall/scene", "pool"))
    people, catches = site.wall.publisher(topics.SILHOUETTES), site.wall.publisher(topics.CATCHES, 3)
    catches.publish(msg.Catch())
    told, toys = {}, site.wall.publisher(topics.TOYS)

    def listen():
        people.publish(msg.Silhouette(source="test", width=3, height=1, mask=[100, 0, 100]))
        toys.publish(msg.ToyArray(toys=[msg.Toy(name="mill", angle=1 + 2000 * np.pi)]))
        heard = OscMessage(site.desk.recv(1000))
        told[heard.address.removeprefix("/water_wall/")] = heard.params
        return told == {
            "basin/jar": [pytest.approx(0.5, abs=0.1)],
            "toy/mill": [1.0],
            "people": [2],
            "catch": [],
        }

    site.wall.until(listen, "all four are heard")


def test_playlist_waits_for_a_finger_and_then_goes_round(site):
    open_up(site)
    site.wall.set_parameter("physics", "scene", str(site.wall.folder / "dry.yaml"))

    def held_up():
        site.send("tuio", tuio(-1, {1: (0.5, 0.5)}))
        return "waits for visitors" in site.wall.health("show")[0].message

    site.wall.until(lambda: site.scene[-1].name == "dry", "the scene is dry")
    held_up()
    site.scene.clear()
    site.wall.set_parameter("show", "playlist", ["dry 1 s", "pool 1 s"])
    site.wall.until(held_up, "the playlist waits")
    assert not site.scene
    site.send("tuio", tuio(-1, {}))
    site.wall.until(
        lambda: [scene.name for scene in list(site.scene)][:2] == ["pool", "dry"], "it goes round"
    )
    site.wall.set_parameter("show", "playlist", [""])


def test_junk_and_a_scene_that_is_not_listed_are_reported(site):
    site.send("osc", message("/water_wall/scene", "unlisted.txt"))
    site.send("tuio", SimpleNamespace(dgram=b"junk"))
    causes = ("no scene called 'unlisted.txt'", "TUIO from 127.0.0.1 was dropped")
    for cause in causes:
        site.wall.until(lambda cause=cause: cause in site.wall.health("show")[0].message, "it is reported")


def test_wall_opens_on_time_with_no_show_node_to_tell_it(wall, tmp_path):
    (tmp_path / "dry.yaml").write_text("size: [1, 1]")
    wall.start_node("physics", scene=str(tmp_path / "dry.yaml"))
    states = wall.listen(topics.WALL_STATE)
    wall.until(lambda: states, "physics runs")
    wall.publisher(topics.CLOSED_FOR).publish(Float64(data=1.0))
    wall.until(lambda: [state.blank for state in list(states)][-2:] == [True, False], "it closes and opens")
