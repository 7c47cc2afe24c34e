from itertools import groupby

import numpy as np
import pytest

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.state import Packet, PacketState
from water_wall_ros.sensing.calibration.camera_map import default_map
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.hands.gestures import GestureTracker
from water_wall_ros.sensing.hands.hand import THUMB_TIP, Hand, HandFrame
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker
from water_wall_ros.sensing.visitor.show import SCRIPT_S, SHOW_S
from water_wall_ros.sensing.visitor.viewpoint import Viewpoint
from water_wall_ros.sensing.visitor.visitor import IMAGE_SIZE, STAGE, Visitor


@pytest.fixture
def visitor():
    return Visitor(CameraSettings(sim_passer_by=False))


def pointers(visitor, seconds, rate=30, tracker=None):
    """The visitor's pointer in each frame: through `tracker`, or else from its true joints."""
    gestures = GestureTracker(GestureSettings(), visitor.wall_size)
    for frame in range(round(seconds * rate)):
        visitor.move(1 / rate)
        stamp = 1 + frame / rate
        true = Hand(1, (visitor.joints() / (*IMAGE_SIZE, IMAGE_SIZE[0])).astype(np.float32))
        hands = tracker.track(visitor.picture(), stamp) if tracker else (true,)
        (pointer,) = gestures.update(HandFrame("camera", hands, *IMAGE_SIZE, stamp))[0].pointers
        yield pointer


@pytest.mark.slow
@pytest.mark.usefixtures("hand_model_folder")
def test_show_draws_a_cup_and_erases_it_through_mediapipe_at_a_third_of_the_rate(visitor):
    tracker = HandTracker(TrackerSettings(max_hands=1))
    seen = list(pointers(visitor, SCRIPT_S, rate=10, tracker=tracker))
    tracker.close()
    assert len({pointer.id for pointer in seen}) == 1
    runs = [list(run) for grip, run in groupby(seen, lambda pointer: pointer.grip) if grip is not Grip.OPEN]
    assert [run[0].grip for run in runs] == [Grip.PINCH, Grip.PINCH, Grip.FIST]
    cup = np.array([pointer.tip[:2] for pointer in runs[0]])
    assert np.ptp(cup, axis=0) == pytest.approx((0.6, 0.35), abs=0.06)
    assert (cup.min(axis=0) + cup.max(axis=0)) / 2 == pytest.approx((1.6, 0.9), abs=0.05)
    fist = np.array([pointer.palm[:2] for pointer in runs[2]])
    assert np.linalg.norm(cup[:, None] - fist, axis=2).min(axis=1).max() < 0.15


def test_hand_never_leaps_or_leaves_the_picture_as_the_show_loops(visitor):
    joints = []
    for _ in range(round(30 * (SHOW_S + 2))):
        visitor.move(1 / 30)
        joints.append(visitor.joints()[:, :2])
    assert (np.array(joints) > 0).all() and (np.array(joints) < IMAGE_SIZE).all()
    assert np.linalg.norm(np.diff(joints, axis=0)[:, 0], axis=1).max() < 20


def test_show_waits_at_its_start(visitor):
    visitor.waiting = True
    for _ in range(200):
        visitor.move(0.1)
    assert visitor.time == 0


@pytest.mark.parametrize("size", [STAGE, (4.8, 2.7)])
def test_visitor_closes_in_a_packets_path_and_holds_it(visitor, size):
    visitor.wall_size, visitor.time = size, SCRIPT_S
    position, held_s = np.multiply((0.7, 0.98), size), 0.0
    for pointer in pointers(visitor, 4):
        near = np.linalg.norm(position - pointer.palm[:2]) < 0.15
        assert held_s or not near or pointer.grip is Grip.FIST
        held = near and pointer.grip is Grip.FIST
        if held_s and not held:
            break
        held_s += held / 30
        position[1] -= 0 if held else 0.55 / 30
        state = PacketState.HELD if held else PacketState.FALLING
        visitor.packets = [Packet(7, state, (*position, 0), (0, 0 if held else -0.55, 0), 0, 0.1)]
    assert 0.5 < held_s < 1.5


@pytest.mark.parametrize(("stays_s", "latest_s"), [(3.5, 4.0), (99, 6.0)])
def test_visitor_lets_a_packet_pass_before_it_draws_but_not_for_ever(visitor, stays_s, latest_s):
    visitor.packets = [Packet(7, PacketState.FALLING, (1.3, 1.5, 0), (0, -0.55, 0), 0, 0.1)]
    for frame, pointer in enumerate(pointers(visitor, 8)):
        if pointer.grip is Grip.PINCH:
            break
        if frame / 30 > stays_s:
            visitor.packets = []
    assert min(stays_s, 5) < frame / 30 < latest_s


def test_endless_shower_puts_off_the_next_loop_but_not_for_ever(visitor):
    visitor.time, seconds = SHOW_S - 1, 0.0
    while visitor.time > SCRIPT_S and seconds < 60:
        visitor.packets = [Packet(int(seconds), PacketState.FALLING, (1.6, 1.8, 0), (0, -0.55, 0), 0, 0.1)]
        visitor.move(0.05)
        seconds += 0.05
    assert 10 < seconds < 20


def test_visitor_pinches_each_target_and_lets_go_between(visitor):
    visitor.wall_size = (4.0, 2.0)
    for target in [(0.4, 1.7), (3.6, 0.3)]:
        visitor.target = target
        seen = list(pointers(visitor, 2.5))
        assert seen[20].grip is Grip.OPEN and seen[-1].grip is Grip.PINCH
        tip = visitor.joints()[THUMB_TIP, :2] / IMAGE_SIZE
        on_wall = default_map(visitor.wall_size, True, GestureSettings().margin).to_wall(tip)[0]
        assert on_wall == pytest.approx(target, abs=0.015)


def test_view_moves_the_picture_as_its_map_says():
    view = Viewpoint(IMAGE_SIZE, mirror=False, tilt_degrees=20, distortion=0.3)
    ideal = np.zeros((*IMAGE_SIZE[::-1], 3), np.uint8)
    ideal[76:84, 116:124] = 255
    seen = (np.argwhere(view.show(ideal)[..., 0] > 127).mean(axis=0)[::-1] + 0.5) / IMAGE_SIZE
    assert seen[0] > 0.5
    assert view.to_ideal([seen])[0] * IMAGE_SIZE == pytest.approx((120, 80), abs=1)
