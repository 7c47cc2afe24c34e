import numpy as np
import pytest

from water_wall_ros.output.display.aligner import Aligner
from water_wall_ros.output.display.touch import Phase, Touch
from water_wall_ros.output.display.window import Key
from water_wall_ros.output.painters.writer import Writer
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.settings import DisplaySettings, RenderSettings


def aligned(*events, **display):
    aligner = Aligner(
        Projection((3.2, 1.8), (1280, 720), DisplaySettings(**display)), Writer(RenderSettings())
    )
    for event in events:
        aligner.handle(event)
    assert aligner.card().image().shape == (720, 1280, 4)
    return aligner.projection


def test_keys_move_the_chosen_corner_by_pixels():
    projection = aligned(Key("tab"), Key("left", shift=True), Key("down"))
    assert projection.to_pixels((3.2, 1.8))[0] == pytest.approx((1270, 1), abs=0.01)


def test_arrows_follow_the_wall_under_rear_projection():
    assert aligned(Key("left"), rear_projection=True).warp.corners[0, 0] > 0


def test_dragging_a_mesh_handle_bends_the_middle_and_leaves_the_corners():
    drag = [Touch(phase, None, pixel) for phase, pixel in ((Phase.DOWN, (650, 350)), (Phase.UP, (680, 370)))]
    projection = aligned(Key("+"), *drag, Touch(Phase.MOVE, None, (0, 0)))
    np.testing.assert_allclose(projection.to_pixels([(1.6, 0.9), (0, 0)]), [(670, 380), (0, 720)], atol=0.01)
    assert aligned(Key("+"), *drag, Key("r")).warp.is_identity
