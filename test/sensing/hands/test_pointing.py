from dataclasses import replace

import numpy as np
import pytest
from support.clips import hand, hand_frame

from water_wall_ros.base.model.limits import MAX_SOURCES
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.calibration.camera_map import CameraMap, calibration_path, save_map
from water_wall_ros.sensing.hands.pointing import PhonePointing, Pointing
from water_wall_ros.sensing.hands.settings import GestureSettings

WALL = (6.0, 2.0)
SETTINGS = GestureSettings()


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def show(pointing, source, now=0.0, **pose):
    frame = replace(hand_frame(0, hand(x=0.5, **pose)), source=source)
    return pointing.update(frame, SETTINGS, WALL, now)[0].pointers[0]


def test_each_camera_has_its_own_calibration_and_its_own_faults():
    save_map(calibration_path("left"), CameraMap(np.diag([10.0, 10.0, 1.0])), {"wall_size": [10.0, 10.0]})
    calibration_path("right").write_text("homography: [")
    pointing = Pointing()
    assert [show(pointing, name).palm[0] for name in ("left", "right")] == pytest.approx([5, 3], abs=1e-3)
    faults = {key: text for key, text in pointing.poll_calibrations(WALL).items() if text}
    assert faults.keys() == {"calibration_size left", "calibration right"}
    assert "calibration_size left" not in pointing.poll_calibrations(None)
    with pytest.raises(WallError, match=r"right\.yaml"):
        show(Pointing(strict=True), "right")


@pytest.mark.parametrize(("kind", "remembered"), [(Pointing, True), (PhonePointing, False)])
@pytest.mark.parametrize("direction", [1, -1], ids=["later", "the clock jumps back"])
def test_silent_source_lets_go_and_is_then_forgotten(kind, remembered, direction):
    pointing = kind()
    assert [show(pointing, "left", 100.0, pinch=1).grip for _ in range(3)][-1] is Grip.PINCH
    assert not pointing.release_silent(100 + 0.2 * direction)
    (event,) = pointing.release_silent(100 + 0.4 * direction)
    assert (event.source, event.previous_grip, event.grip) == ("left", Grip.PINCH, Grip.OPEN)
    assert bool(pointing.sources) is remembered
    assert not pointing.release_silent(100 + 11 * direction)
    assert not pointing.sources


def test_source_past_the_limit_is_refused_and_the_others_go_on():
    pointing = Pointing()
    for number in range(MAX_SOURCES):
        show(pointing, str(number))
    with pytest.raises(ValueError, match="which is the limit"):
        show(pointing, "one more")
    assert show(pointing, "0").id == 1
