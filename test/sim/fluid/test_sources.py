import numpy as np
import pytest
import shapely
from support.fluid import make, run

from water_wall_ros.scene.scene import Block, Emitter, Fountain, Scene
from water_wall_ros.sim.fluid.sources import starting_water

SPACINGS = [0.032, 0.023, 0.016, 0.011, 0.008]
POND = {"size": (0.8, 1.2), "solid_edges": ("left", "right", "bottom")}


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize(("width", "speed"), [(0.03, 1.2), (0.05, 1.2), (0.1, 0.6), (0.048, 5.4)])
def test_emitter_and_fountain_pour_the_same_area_at_any_spacing(spacing, width, speed):
    for source in (
        {"emitters": (Emitter(0.1, 0.1 + width, speed),)},
        {"fountains": (Fountain((0.15, 0.1), width, 1.7, speed),)},
    ):
        born = run(make(Scene(size=(0.3, 0.2), spacing=spacing, **source)), 1.5).id.max() + 1
        assert born * spacing**2 == pytest.approx(0.965 * width * speed * 1.5, rel=0.025)


@pytest.mark.parametrize("detail", [0.5, 1, 2])
def test_stream_narrows_and_sheet_does_not_at_any_detail(detail):
    scene = Scene(size=(1.0, 0.6), emitters=(Emitter(0.1, 0.3, 1.2), Emitter(0.5, 0.9, 1.2)))
    water = run(make(scene, detail=detail), 0.4)
    low = water.x[water.y < 0.2]
    assert np.ptp(low[low < 0.4]) < 0.8 * 0.2
    assert np.ptp(low[low > 0.4]) > 0.9 * 0.4


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0, 1.2, 0.05)],
        [(0.1, 0, 0.21, 0.7)],
        [(0, 0, 1, 0.2), (0, 0.2, 1, 0.4)],
        [(0, 0, 0.5, 0.3), (0.5, 0, 0.7, 0.3), (0.3, 0.1, 0.9, 0.45)],
    ],
    ids=["puddle", "column", "layers", "overlapping"],
)
def test_blocks_hold_their_area_at_any_spacing(spacing, corners):
    points = starting_water(Scene(spacing=spacing, water=tuple(Block(c[:2], c[2:]) for c in corners)))[0]
    area = shapely.union_all([shapely.box(*each) for each in corners]).area
    assert len(points) * spacing**2 == pytest.approx(area, rel=0.04)
    drops = shapely.points(points)
    assert shapely.STRtree(drops).query(drops, "dwithin", 0.85 * spacing).shape[1] == len(points)


@pytest.mark.parametrize(("speed", "breaks_the_surface"), [(1.0, False), (5.0, True)])
def test_fountain_under_water_pours_its_own_amount_and_colour(speed, breaks_the_surface):
    spring = Fountain((0.4, 0.05), 0.05, speed=speed, dye="#ff0000")
    fluid = make(Scene(**POND, water=(Block((0, 0), (0.8, 0.3), "#0000ff"),), fountains=(spring,)))
    water = run(fluid, 0.8)
    assert water.dye()[:, 0].sum() / 255 * Scene.spacing**2 == pytest.approx(0.05 * speed * 0.8, rel=0.12)
    assert (water.y.max() > 0.55) == breaks_the_surface
    assert np.hypot(water.vx, water.vy).max() < 1.6 * speed


def test_fountain_in_a_sealed_tank_stops_and_builds_up_no_blast():
    sealed = ("left", "right", "bottom", "top")
    fluid = make(
        Scene(size=(0.3, 0.3), solid_edges=sealed, fountains=(Fountain((0.15, 0.1), 0.05, speed=2),))
    )
    water = run(fluid, 4)
    assert len(water.x) * Scene.spacing**2 < 1.15 * 0.3 * 0.3
    assert np.percentile(np.hypot(water.vx, water.vy), 90) < 0.3
