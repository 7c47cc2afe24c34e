import pytest

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.output.display.touch import UNUSED_S, Phase, Touch, TouchInput
from water_wall_ros.output.painters.buttons import button_centres
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.settings import DisplaySettings

FRONT = Projection((3.2, 1.8), (1280, 720))


def tap(touch, place, now=0.0):
    pixel = tuple(FRONT.to_pixels(place)[0])
    command = touch.handle(Touch(Phase.DOWN, (1, 1), pixel), FRONT, now)
    touch.handle(Touch(Phase.UP, (1, 1), pixel), FRONT, now)
    return command


def test_flick_within_one_frame_keeps_its_start_its_corner_and_its_end():
    touch = TouchInput("never")
    for phase, pixel in ((Phase.DOWN, (400, 320)), (Phase.MOVE, (800, 320)), (Phase.UP, (800, 720))):
        touch.handle(Touch(phase, None, pixel), FRONT, 0.0)
    *held, released = touch.take_reports(0.0)
    assert [pytest.approx(report[0].tip) for report in held] == [(1, 1, 0), (2, 1, 0), (2, 0, 0)]
    assert released == ()
    assert touch.take_reports(0.02) == []


def test_ten_fingers_move_at_once_with_one_report_a_frame():
    touch = TouchInput("never")
    for phase, y in ((Phase.DOWN, 100), (Phase.MOVE, 140)):
        touch.take_reports(0.0)
        for finger in range(10):
            touch.handle(Touch(phase, (5, finger), (100 * finger, y)), FRONT, 0.0)
    (report,) = touch.take_reports(0.0)
    assert len({pointer.id for pointer in report}) == 10
    assert [pointer.tip[1] for pointer in report] == pytest.approx([1.45] * 10)
    assert touch.take_reports(60.0) == [report]
    touch.release_all()
    assert touch.take_reports(60.0) == [()]


def test_moving_mouse_is_an_open_hand_until_it_rests():
    touch = TouchInput("auto")
    touch.handle(Touch(Phase.MOVE, None, (640, 360)), FRONT, 0.0)
    assert touch.take_reports(0.5)[-1][0].grip == Grip.OPEN
    assert touch.take_reports(2.0) == [()]
    assert touch.take_reports(2.1) == []


def test_right_button_erases_through_the_inverse_of_the_projection():
    touch, rear = (
        TouchInput("never"),
        Projection((3.2, 1.8), (1280, 720), DisplaySettings(rear_projection=True)),
    )
    touch.handle(Touch(Phase.DOWN, None, (80, 320), erases=True), rear, 0.0)
    (pointer,) = touch.take_reports(0.0)[-1]
    assert (pointer.grip, pointer.palm) == (Grip.FIST, pytest.approx((3.0, 1.0, 0.0)))


def test_buttons_choose_the_tool_give_commands_and_draw_nothing():
    touch, centres = TouchInput("always"), button_centres(FRONT)
    assert [tap(touch, centres[name]) for name in ("undo", "clear", "eraser")] == ["undo", "clear", None]
    assert touch.take_reports(0.0) == []
    tap(touch, (1.6, 0.9))
    assert touch.take_reports(0.0)[0][0].grip == Grip.FIST
    tap(touch, (1.6, 0.9), UNUSED_S + 1)
    assert touch.take_reports(UNUSED_S + 1)[0][0].grip == Grip.PINCH


def test_splash_makes_a_finger_an_open_hand_and_redo_is_a_command():
    touch, centres = TouchInput("always"), button_centres(FRONT)
    assert [tap(touch, centres[name]) for name in ("redo", "splash")] == ["redo", None]
    tap(touch, (1.6, 0.9))
    assert touch.take_reports(0.0)[0][0].grip == Grip.OPEN


@pytest.mark.parametrize("size", [(0.68, 1.21), (3.2, 1.8), (6.0, 2.5)])
@pytest.mark.parametrize("height", [0.001, 0.5, 50.0])
def test_row_of_buttons_stands_at_the_height_asked_for_and_stays_on_the_wall(size, height):
    centres = button_centres(Projection(size, (1280, 720), DisplaySettings(button_height=height))).values()
    (y,) = {y for _, y in centres}
    radius = 0.042 * min(size)
    assert radius < y < size[1] - radius
    assert y == pytest.approx(min(height, size[1]), abs=1.5 * radius)
    assert max(x for x, _ in centres) < size[0] - radius


def test_hidden_button_cannot_be_pressed():
    touch, clear = TouchInput("auto"), button_centres(FRONT)["clear"]
    assert touch.buttons(0.0) is None
    assert [tap(touch, clear), tap(touch, clear)] == [None, "clear"]
    assert touch.buttons(UNUSED_S + 1) is None
