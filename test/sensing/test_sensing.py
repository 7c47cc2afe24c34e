"""The whole first stage, with the real networks on drawn visitors."""

import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from support.clips import FPS, joints, picture

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.calibration.camera_map import CameraMap, calibration_path, save_map
from water_wall_ros.sensing.hands.landmarker import Landmarker
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.sensing import Sensing
from water_wall_ros.sensing.visitor.passer_by import draw_passer_by

pytestmark = pytest.mark.usefixtures("site_folder")

ONE_HAND, NO_BODIES = TrackerSettings(max_hands=1), BodySettings(bodies=False)


def sights(rgb, frames, gestures=None, bodies=NO_BODIES, say=pytest.fail, **options):
    with closing(Sensing(ONE_HAND, gestures or GestureSettings(), bodies, say, **options)) as sensing:
        return [sensing.see(rgb, number / FPS, (6.0, 2.0)) for number in range(frames)]


def test_hand_and_body_land_where_the_cameras_own_calibration_puts_them():
    save_map(calibration_path("left"), CameraMap(np.array([[-6.0, 0, 6], [0, -2, 2], [0, 0, 1]])), {})
    rgb = picture(joints(0.75, pinch=1))
    draw_passer_by(rgb, np.array([[200.0, 0, 70], [0, -200.0, 330]]), 6.5)
    seen = sights(rgb, 15, bodies=BodySettings(), source="left")
    assert seen[0].frame.hands and not seen[0].pointers.pointers  # it is idle at first
    (pointer,) = seen[-1].pointers.pointers
    assert (seen[-1].pointers.source, pointer.grip) == ("left", Grip.PINCH)
    assert pointer.palm[:2] == pytest.approx((1.5, 0.9), abs=0.1)
    silhouettes = [sight.silhouette for sight in seen if sight.silhouette]
    assert [silhouette.source for silhouette in silhouettes] == ["left"] * 6
    mask = silhouettes[-1].mask
    assert np.nonzero(mask >= 128)[1].mean() / mask.shape[1] == pytest.approx(0.75, abs=0.05)


def test_damaged_calibration_is_refused_but_a_study_reads_none_and_shows_idle_hands():
    calibration_path("camera").parent.mkdir()
    calibration_path("camera").write_text("homography: [")
    with pytest.raises(WallError, match=r"camera\.yaml"):
        sights(picture(), 1)
    (sight,) = sights(picture(joints()), 1, study=True)
    assert [hand.engaged for hand in sight.frame.hands] == [False]
    assert len(sight.pointers.pointers) == 1


def test_hands_go_on_without_the_depth_images_that_the_site_asks_for():
    notes = []
    (sight,) = sights(picture(joints()), 1, bodies=BodySettings(depth_topic="depth"), say=notes.append)
    assert sight.frame.hands and sight.silhouette is None
    assert len(notes) == 1 and "no depth images" in notes[0]


@pytest.mark.parametrize(
    ("thresholds", "looks"),
    [({}, 2), ({"pinch_close": 0.48, "pinch_open": 0.6}, 9)],
    ids=["default", "site's"],
)
def test_hand_is_not_carried_while_it_is_near_one_of_the_sites_thresholds(thresholds, looks, monkeypatch):
    rgb, look, looked = picture(joints(pinch=0.6)), Landmarker.look, []  # a gap of 0.53 palms
    monkeypatch.setattr(Landmarker, "look", lambda *arguments: looked.append(1) or look(*arguments))
    with closing(Sensing(ONE_HAND, GestureSettings(**thresholds), NO_BODIES, pytest.fail)) as sensing:
        for number in range(24):
            if number == 15:  # it has settled
                looked.clear()
            sight = sensing.see(rgb, number / FPS)
    assert [pointer.grip for pointer in sight.pointers.pointers] == [Grip.OPEN]
    assert len(looked) == looks


@pytest.mark.parametrize(
    ("part", "spared"),
    [
        ("hands.pointing", {"cv2", "ai_edge_litert", "numba", "scipy"}),
        ("camera.lens", {"av", "ai_edge_litert", "numba"}),
    ],
)
def test_part_that_a_node_uses_alone_loads_no_other_parts_libraries(part, spared):
    code = f"import sys, water_wall_ros.sensing.{part}; print(*sys.modules)"
    assert spared.isdisjoint(subprocess.check_output([sys.executable, "-c", code], text=True).split())
