import subprocess
import time

import numpy as np
import psutil
import pytest

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.common import to_point
from water_wall_ros.sensing.calibration.camera_map import calibration_path, load_map

WALL_WIDTH = 3.2
FRESH_POINTS = [(0.5, 0.5), (0.75, 1.35), (1.6, 1.2), (2.45, 0.55), (2.75, 1.4)]

SITE = """
/**/camera:
  ros__parameters: {sim_mirror: false, sim_tilt: 18.0, sim_distortion: 0.2, rate: 15.0}
/**/hand_tracker:
  ros__parameters: {max_hands: 1}
"""


def pinched_at(wall, pointers, point):
    """Shows a target to the simulated visitor, and returns where the gesture node puts its pinch."""
    targets = wall.publisher(topics.CALIBRATION_TARGET)

    def shows(grip, frames):
        targets.publish(msg.CalibrationTarget(position=to_point(point), count=1))
        time.sleep(0.05)
        last = [message.pointers[0] for message in list(pointers)[-frames:] if message.pointers]
        return len(last) == frames and all(pointer.grip == grip for pointer in last) and last

    pointers.clear()
    wall.until(lambda: shows(msg.Pointer.OPEN, 2), "the visitor lets go")
    held = wall.until(lambda: shows(msg.Pointer.PINCH, 8), "the visitor pinches")
    return np.median([(pointer.tip.x, pointer.tip.y) for pointer in held], axis=0)


@pytest.mark.slow
def test_simulated_visitor_calibrates_a_mirrored_tilted_and_distorted_camera(wall, tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)
    (tmp_path / "dry.yaml").write_text("size: [3.2, 1.8]\n")
    wall.start(camera="sim", params="site.yaml", scene="dry.yaml", parts="sensing,physics", packets="false")
    pointers = wall.listen(topics.POINTERS)
    wall.until(lambda: pointers, "the wall runs")

    calibrate = wall.command("calibrate", "--namespace", wall.namespace)
    wall.until(lambda: calibrate.poll() is not None, "the calibration ends", timeout=400)
    assert calibrate.returncode == 0
    assert "Error on left-out points" in wall.log
    wall.until(lambda: wall.health("gesture")[1]["calibrated"] == "true", "the gesture node takes it up")

    errors = [np.linalg.norm(pinched_at(wall, pointers, point) - point) for point in FRESH_POINTS]
    print("errors at fresh points, mm:", np.round(1000 * np.array(errors), 1))
    assert max(errors) < 0.01 * WALL_WIDTH
    left, right = load_map(calibration_path("camera")).to_wall([(0.2, 0.5), (0.8, 0.5)])
    assert left[0] < right[0]


@pytest.mark.slow
def test_calibrate_starts_a_wall_and_takes_it_down_again(wall, tmp_path):
    (tmp_path / "dry.yaml").write_text("size: [3.2, 1.8]\n")
    targets = wall.listen(topics.CALIBRATION_TARGET)
    words = ["camera:=sim", "scene:=dry.yaml", "parts:=sensing,physics", f"namespace:={wall.namespace}"]
    calibrate = wall.command("calibrate", *words)
    wall.until(lambda: targets, "a target is shown")
    started = psutil.Process(calibrate.pid).children(recursive=True)
    assert wall.stop(calibrate) == 130
    assert len(started) > 4 and not any(process.is_running() for process in started)
    assert "Traceback" not in wall.log
    assert not calibration_path("camera").exists()


@pytest.fixture
def two_cameras(wall):
    """A scene, and two stations whose cameras see nobody."""
    scene = wall.publisher(topics.SCENE, subscribers=0)
    scene.publish(msg.Scene(width=6.0, height=2.0))
    for name in ("left", "right"):
        hands = wall.probe.create_publisher(msg.HandArray, f"{name}/hands", 10)
        empty = msg.HandArray(source=name, width=640, height=480)
        wall.probe.create_timer(0.1, lambda hands=hands, empty=empty: hands.publish(empty))

    def calibrate(*words):
        process = wall.command("calibrate", "--namespace", wall.namespace, *words, stderr=subprocess.PIPE)
        return process.communicate(timeout=180)[1].decode().splitlines()[-1], process.returncode

    return calibrate


@pytest.mark.slow
def test_wall_with_two_cameras_needs_the_source_named(two_cameras):
    assert two_cameras() == ("error: this wall has several cameras; give --source left or right", 1)


@pytest.mark.slow
def test_targets_keep_to_the_area_and_an_empty_hall_saves_nothing(wall, two_cameras):
    targets = wall.listen(topics.CALIBRATION_TARGET)
    line, status = two_cameras("--source", "right", "--area", "3", "0", "6", "2", "--patience", "0.3")
    assert status == 1 and "nobody pinched" in line
    assert targets and all(3 < target.position.x < 6 for target in list(targets))
    assert not calibration_path("right").exists()
