from dataclasses import replace

import numpy as np
import pytest
from support.render import colour_at, difference, ghost_at, pool

from water_wall_ros.base.model.ghost import LOOP_S
from water_wall_ros.base.model.pointers import Grip, Pointer
from water_wall_ros.base.model.shapes import Box, Circle, Line, Polygon
from water_wall_ros.base.model.state import Layout, Packet, PacketState, Stroke
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.view import Burst, Buttons, CouponCard, Target, View
from water_wall_ros.output.warp import SQUARE, ProjectorWarp

SHAPES = (
    Circle((1.6, 1.5), 0.1),
    Box((0.6, 1.5), (0.5, 0.1), 0.3),
    Line(((2.0, 1.6), (2.6, 1.3)), 0.012),
    Polygon(((2.6, 0.9), (3.0, 0.9), (2.8, 1.2))),
)
LAYOUT = Layout(obstacles=SHAPES)


def stroke(seconds_left=30.0, colour=0):
    return Stroke(1, np.array([[1.0, 1.2], [2.2, 0.8]], np.float32), 0.012, seconds_left, colour)


def hand(grip=Grip.OPEN, closure=0.0):
    return Pointer(1, grip, (1.6, 0.7, 0.0), (1.9, 0.7, 0.0), closure)


PACKET = Packet(1, PacketState.FALLING, (1.58, 1.2, 0.0), (0.0, 0.0, 0.0), 0.3, 0.08)
BUSY = View(
    3.0,
    pool(foam=0.3),
    [stroke()],
    [hand()],
    [PACKET],
    7,
    [Burst(2, (1.5, 0.8), 0.3, CouponCard("", 888, False))],
)


@pytest.fixture(scope="module")
def picture():
    return Picture(LAYOUT, (1280, 720), RenderSettings())


def viewport(size, **display):
    return Picture(LAYOUT, size, RenderSettings(), DisplaySettings(**display)).draw(BUSY)


def test_same_view_gives_the_same_pixels_whatever_came_before(picture):
    first = picture.draw(BUSY)
    picture.draw(View(water=pool(0.1, 3.0, 1.5, vx=3.0, foam=1.0), ghost=ghost_at(4.0), buttons=Buttons()))
    assert (picture.draw(BUSY) == first).all()


def test_two_viewports_put_together_match_one_wide_picture(picture):
    halves = np.hstack([viewport((640, 720), viewport=(left, 0, left + 0.5, 1)) for left in (0, 0.5)])
    errors = difference(halves, picture.draw(BUSY))
    assert errors.mean() < 0.2
    assert (errors > 16).mean() < 0.0005


def test_overlapping_viewports_add_up_to_one_picture_in_light(picture):
    light = np.zeros((720, 1280, 4))
    light[:, :800] += viewport((800, 720), viewport=(0, 0, 0.625, 1), blend=(0, 0, 0.25, 0)) ** 2.2
    light[:, 480:] += viewport((800, 720), viewport=(0.375, 0, 1, 1), blend=(0.25, 0, 0, 0)) ** 2.2
    assert difference(light ** (1 / 2.2), picture.draw(BUSY))[:, 480:800].mean() < 1.5


@pytest.mark.parametrize(
    ("size", "display", "undo"),
    [
        ((1280, 720), {"rear_projection": True}, np.fliplr),
        ((720, 1280), {"rotation": 90}, np.rot90),
        ((1280, 720), {"rotation": 180}, lambda image: np.rot90(image, 2)),
    ],
)
def test_mirrored_or_turned_picture_is_the_same_picture(picture, size, display, undo):
    assert difference(undo(viewport(size, **display)), picture.draw(BUSY)).mean() < 2


def test_warped_picture_puts_water_ink_and_obstacles_where_the_warp_says():
    warp = ProjectorWarp(SQUARE + np.array([(0.1, 0.1), (-0.05, 0), (-0.1, -0.1), (0, 0)])).with_mesh_size(3)
    picture = Picture(
        LAYOUT, (1280, 720), RenderSettings(), warp=warp.with_handle(1, 1, np.array([0.55, 0.42]))
    )
    image = picture.draw(View(water=pool(), strokes=[stroke()]))
    assert colour_at(picture, image, (1.6, 0.55))[0] > 140
    assert colour_at(picture, image, (1.6, 0.68))[0] < 140
    assert colour_at(picture, image, (1.6, 1.0)).min() > 180
    assert colour_at(picture, image, (1.6, 1.5))[2] > 100
    assert not image[:40, :80, :3].any()


def test_wall_of_another_shape_keeps_its_proportions_between_black_bars():
    image = Picture(Layout((1.8, 1.8)), (640, 360), RenderSettings()).draw(View())
    assert np.flatnonzero(image[180, :, 0])[[0, -1]].tolist() == [140, 499]


def test_every_kind_of_obstacle_is_solid(picture):
    image = picture.draw(View())
    assert all(
        colour_at(picture, image, at)[2] > 100 for at in [(1.6, 1.5), (0.6, 1.5), (2.3, 1.45), (2.8, 1.0)]
    )


def test_ink_takes_its_colour_and_fades_away(picture):
    dry = picture.draw(View())
    strength = [
        difference(picture.draw(View(strokes=[stroke(left)])), dry).sum() for left in (30, 5, 2, 1, 0)
    ]
    assert strength[0] == strength[1] > strength[2] > strength[3] > strength[4] == 0
    assert difference(*(picture.draw(View(strokes=[stroke(colour=colour)])) for colour in (0, 2))).max() > 80


def test_cursor_tightens_as_the_hand_closes_and_a_fist_shows_at_the_palm(picture):
    def columns(pointer):
        return np.flatnonzero(
            difference(picture.draw(View(pointers=[pointer])), picture.draw(View())).any(axis=0)
        )

    widths = [len(columns(hand(closure=closure))) for closure in (0.0, 0.5, 1.0)]
    assert widths[0] > widths[1] > widths[2] > 0
    assert columns(hand(Grip.FIST)).mean() == pytest.approx(1.9 * 400, abs=1)


def test_packet_is_red(picture):
    blue, green, red = colour_at(picture, picture.draw(View(packets=[PACKET])), (1.59, 1.17))
    assert red > 3 * max(blue, green)


def test_blank_is_black_and_a_target_hides_the_water(picture):
    assert not picture.draw(View(water=pool(), blank=True))[..., :3].any()
    image = picture.draw(View(water=pool(), target=Target((0.4, 1.4), 2, 9, 0.5, "Pinch the target")))
    assert colour_at(picture, image, (0.4, 1.4)).min() > 180
    assert colour_at(picture, image, (1.6, 0.2)).max() < 60


def test_idle_show_appears_and_never_flashes():
    picture = Picture(Layout(), (320, 180), RenderSettings())
    light = [
        picture.draw(View(ghost=ghost_at(s)), reuse=True).mean() for s in np.arange(0, LOOP_S + 1, 1 / 30)
    ]
    assert np.ptp(light) > 0.3
    assert np.abs(np.diff(light)).max() < 0.005 * 255


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e30])
def test_nonsense_from_other_nodes_is_survived(picture, bad):
    place = (bad, 1.0, 0.0)
    view = View(
        strokes=[Stroke(1, np.array([[1, 1], [bad, bad]], np.float32), bad, bad), stroke(bad)],
        packets=[
            Packet(1, PacketState.HELD, place, place, 0.0, 0.1, bad),
            Packet(2, 0, place, place, bad, bad),
        ],
        coupons=[CouponCard("é\0", 2**32 - 1, True)],
        score=2**32 - 1,
    )
    assert picture.draw(view).shape == (720, 1280, 4)
    assert picture.draw(View(target=Target((1, 1), 0, 0, bad, "\0\u200b\U0001f600" * 999))).any()


@pytest.mark.parametrize(
    ("wall", "size"), [((0.1, 0.1), (200, 64)), ((100.0, 0.5), (333, 187)), ((1.8, 3.2), (17, 31))]
)
def test_everything_can_be_drawn_on_walls_and_frames_of_odd_shapes(wall, size):
    picture = Picture(Layout(wall, obstacles=SHAPES), size, RenderSettings())
    cards = [CouponCard("CODE", 1, demo) for demo in (False, True)]
    view = replace(BUSY, coupons=cards, movers=SHAPES, buttons=Buttons(), ghost=ghost_at(14.4))
    assert picture.draw(view).shape == (size[1], size[0], 4)


def test_pale_backdrop_colour_stays_even_and_keeps_its_hue():
    image = Picture(Layout(), (320, 180), RenderSettings(backdrop_colour="#dddddd")).draw(View())[..., :3]
    assert np.abs(image.astype(int) - 0xDD).max() < 35
    assert np.ptp(image, axis=-1).max() < 16
