import gc
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.figures import person, seen
from support.render import difference, ghost_at, pool, read_codes

from water_wall_ros.base.model.pointers import Grip, Pointer
from water_wall_ros.base.model.shapes import Box, Circle, Line
from water_wall_ros.base.model.state import Layout, Packet, PacketState, Stroke
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.stage import Stage
from water_wall_ros.output.stage.view import Burst, Buttons, CouponCard, Target, View
from water_wall_ros.output.warp import SQUARE, ProjectorWarp

SIZE = (640, 360)
SHAPES = (Circle((1.6, 1.5), 0.1), Box((0.6, 1.5), (0.5, 0.1), 0.3), Line(((2.0, 1.6), (2.6, 1.3)), 0.012))
LAYOUT = Layout(obstacles=SHAPES)
SCRIBBLE = np.random.default_rng(0).uniform((1.0, 0.8), (2.2, 1.2), (12, 2)).astype(np.float32)
DRY = View(
    strokes=[Stroke(1, SCRIBBLE, 0.012, 2.0)],
    pointers=[Pointer(grip, grip, (0.6 + 0.3 * grip, 0.7, 0.0), (1.4, 0.7, 0.0)) for grip in Grip],
    packets=[Packet(1, PacketState.HELD, (2.6, 0.9, 0.0), (0.0, 0.0, 0.0), 0.6, 0.12, 0.5)],
    score=7,
    bursts=[Burst(2, (2.4, 0.5), 0.3, CouponCard("", 888, False))],
    coupons=[CouponCard("CODE", 888, True)],
    movers=[Circle((2.9, 1.2), 0.1)],
    buttons=Buttons(),
)
WET = replace(DRY, seconds=3.0, water=pool(foam=0.3), buttons=None)
BENT = (
    ProjectorWarp(SQUARE + np.array([(0.1, 0.1), (-0.05, 0), (-0.1, -0.1), (0, 0)]))
    .with_mesh_size(3)
    .with_handle(1, 1, np.array([0.53, 0.46]))
)


def both(gpu, size=SIZE, warp=None, **display):
    return [
        Picture(LAYOUT, size, RenderSettings(), DisplaySettings(**display), warp, one) for one in (None, gpu)
    ]


@pytest.fixture(scope="module")
def pictures(gpu):
    return both(gpu)


def blurred(image):
    return cv2.GaussianBlur(image, (0, 0), 1.5)


def with_a_person():
    stage = Stage(RenderSettings(), DisplaySettings())
    stage.set_silhouette(seen(Layout.size, *person(0.8)))
    return stage.show(0)


@pytest.mark.parametrize(
    "view",
    [
        DRY,
        View(ghost=ghost_at(9.0)),
        View(target=Target((0.4, 1.4), 2, 9, 0.5, "Pinch")),
        View(water=pool(), blank=True),
        with_a_person(),
    ],
)
def test_all_but_the_water_is_the_same_from_both_back_ends(pictures, view):
    errors = difference(*(picture.draw(view) for picture in pictures))
    assert errors.mean() < 0.5
    assert (errors > 24).mean() < 0.004


def test_water_is_in_the_same_place_and_of_the_same_hue_from_both_back_ends(pictures):
    images = [picture.draw(View(water=pool())) for picture in pictures]
    on_cpu, on_gpu = (difference(image, pictures[0].draw(View())) > 35 for image in images)
    assert (on_cpu & on_gpu).sum() > 0.85 * (on_cpu | on_gpu).sum()
    for image in images:
        blue, green, red, _ = image[on_cpu & on_gpu].mean(axis=0)
        assert blue > green > red


@pytest.mark.parametrize(
    ("size", "warp", "display"),
    [
        (SIZE, BENT, {}),
        (SIZE, None, {"rear_projection": True}),
        ((360, 640), BENT, {"rotation": 90}),
        ((400, 400), None, {"viewport": (0.25, 0.1, 1, 0.9), "blend": (0.2, 0, 0, 0.3), "rotation": 270}),
        ((500, 360), BENT, {"viewport": (0, 0, 0.625, 1), "blend": (0, 0, 0.25, 0)}),
    ],
)
def test_warp_viewport_and_blend_put_things_where_the_cpu_puts_them(gpu, size, warp, display):
    errors = difference(*(blurred(picture.draw(DRY)) for picture in both(gpu, size, warp, **display)))
    assert errors.mean() < 2
    assert (errors > 40).mean() < 0.008  # the CPU keeps discs round, and warps only a sprite's corners


def test_overlapping_viewports_add_up_to_one_picture_in_light(gpu, pictures):
    light = np.zeros((360, 640, 4))
    for columns, display in (
        (np.s_[:400], DisplaySettings(viewport=(0, 0, 0.625, 1), blend=(0, 0, 0.25, 0))),
        (np.s_[240:], DisplaySettings(viewport=(0.375, 0, 1, 1), blend=(0.25, 0, 0, 0))),
    ):
        light[:, columns] += Picture(LAYOUT, (400, 360), RenderSettings(), display, gpu=gpu).draw(WET) ** 2.2
    assert difference(light ** (1 / 2.2), pictures[1].draw(WET)).mean() < 1.5


def test_same_view_gives_the_same_pixels_whatever_came_before(pictures):
    first = pictures[1].draw(WET)
    pictures[1].draw(View(water=pool(0.1, 3.0, 0.9, vx=3.0, foam=1.0), ghost=ghost_at(4.0)))
    assert (pictures[1].draw(WET) == first).all()


@pytest.mark.parametrize(
    "warp", [None, ProjectorWarp(0.04 + 0.92 * SQUARE + [(0.03, 0), (0, 0), (0, 0), (0, 0)])]
)
def test_real_code_reads_from_the_projector_and_leaves_no_trace_elsewhere(gpu, warp):
    picture = Picture(Layout(), (1280, 720), RenderSettings(), warp=warp, gpu=gpu)
    codes = ["WW" + letters * 60 for letters in ("A7", "K2")]
    elsewhere = []
    for code in codes:
        view = View(coupons=[CouponCard(code, 888, False, 2)])
        assert read_codes(picture.draw(view, for_projector=True)) == {code}
        elsewhere.append(picture.draw(view))
    assert not difference(*elsewhere).any()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e30])
def test_nonsense_spoils_nothing_else(pictures, bad):
    water = pool()
    for index, column in enumerate(water[:5]):
        column[1000 + 300 * index] = bad
    place = (bad, 1.0, 0.0)
    view = View(
        water=water,
        strokes=[Stroke(1, np.array([[0.1, 1.7], [bad, 1.7]], np.float32), 0.01, 9.0)],
        packets=[Packet(1, PacketState.HELD, place, place, 0.0, 0.1, bad)],
    )
    errors = difference(pictures[1].draw(view), pictures[1].draw(View(water=pool())))
    assert (errors[200:] > 60).mean() < 0.002


@pytest.mark.parametrize(
    ("wall", "size"), [((0.1, 0.1), (200, 64)), ((100.0, 0.5), (333, 187)), ((1.8, 3.2), (17, 31))]
)
def test_everything_can_be_drawn_on_walls_and_frames_of_odd_shapes(gpu, wall, size):
    picture = Picture(Layout(wall, obstacles=SHAPES), size, RenderSettings(), gpu=gpu)
    image = picture.draw(replace(WET, ghost=ghost_at(14.4)))
    assert image.shape == (size[1], size[0], 4)
    assert image[..., :3].any()


def test_textures_of_sprites_that_have_gone_are_freed(gpu):
    def textures():
        return sum(type(item).__name__ == "Texture" for item in gc.get_objects())

    canvas = Picture(Layout(), (64, 36), RenderSettings(), gpu=gpu).canvas
    before = textures()
    for frame in range(1000):
        canvas.sprite(np.full((2, 2), frame, np.uint32), (1.0, 1.0))
        canvas.finish()
    assert textures() - before < 300
