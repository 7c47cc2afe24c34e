from dataclasses import replace

import numpy as np

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.scene.file import load_scene
from water_wall_ros.sim.attendance import STAGED_S, Attendance
from water_wall_ros.sim.world import Inputs, World

FINGER = Pointer(1, Grip.PINCH, (1.0, 1.0, 0.0), (1.0, 1.0, 0.0))
HAND = replace(FINGER, joints=np.zeros((21, 2), np.float32))


def test_fingers_and_live_hands_count_and_a_simulated_hand_does_not():
    attendance = Attendance()
    for source, pointer, live in (("touch", FINGER, False), ("door", HAND, True), ("sim", HAND, False)):
        assert attendance.admit(PointerFrame(source, (pointer,), live=live), 0.0).live is live
    attendance.count("catches", ["touch", "door", "sim"])
    assert [attendance.take_counts() for _ in range(2)] == [{"catches": 2}, {}]


def test_a_camera_that_may_be_carrying_a_recorded_hand_on_is_not_live():
    attendance, frame = Attendance(), PointerFrame("camera", (HAND,), live=True)
    attendance.admit(replace(frame, live=False), 10.0)
    assert [attendance.admit(frame, 10 + later).live for later in (0.1, 2.0, STAGED_S)] == [
        False,
        False,
        True,
    ]


def test_each_stroke_is_begun_once(tmp_path):
    (tmp_path / "dry.yaml").write_text("size: [3.2, 1.8]")
    world, begun = World(load_scene(str(tmp_path / "dry.yaml"))), []
    for step, grip in enumerate([Grip.PINCH] * 5 + [Grip.OPEN] + [Grip.PINCH] * 5 + [Grip.FIST] * 5):
        pointer = replace(FINGER, grip=grip, tip=(0.1 * step, 1.0, 0.0))
        world.step(Inputs([PointerFrame("touch", (pointer,))]))
        begun += world.strokes_begun
    assert begun == ["touch", "touch"]
