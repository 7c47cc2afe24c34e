import numpy as np
import pytest
from support.figures import person, seen

from water_wall_ros.base.inputs.crowd import Crowd
from water_wall_ros.base.model.figures import SHOWN_LEVEL, Silhouette
from water_wall_ros.base.model.limits import MAX_SILHOUETTES

SIZE = (3.2, 1.8)


def at(figures, grid, x, y):
    return getattr(figures, grid)[int(y / figures.cell_height), int(x / figures.cell_width)]


def disc(x, y=1.2, **options):
    return seen(SIZE, ((x, y), (x, y), 0.25), **options)


@pytest.mark.parametrize("pixels_a_metre", [60, 100, 600])
def test_distance_is_to_the_outline_whatever_the_masks_size(pixels_a_metre):
    crowd = Crowd(SIZE)
    crowd.report(disc(1.0, pixels_a_metre=pixels_a_metre), 0)
    figures = crowd.figures(0)
    rows, columns = np.indices(figures.distance.shape) + 0.5
    true = np.hypot(columns * figures.cell_width - 1.0, rows * figures.cell_height - 1.2) - 0.25
    assert np.abs(figures.distance - true)[np.abs(true) < 0.1].max() < 0.03


def test_figure_glides_at_its_own_speed_and_a_neighbour_stands_still():
    crowd, places = Crowd(SIZE), []
    for step in range(20):
        if step % 5 == 0:
            x = 0.6 + 1.2 * step / 60
            crowd.report(seen(SIZE, ((x, 0), (x, 1.8), 0.1), *person(2.5)), step / 60)
        figures = crowd.figures(step / 60)
        places.append(np.flatnonzero(figures.distance[50, :100] < 0).mean() * figures.cell_width)
    assert np.diff(places[5:]) == pytest.approx(np.full(14, 1.2 / 60), abs=0.02)
    assert at(figures, "vx", x + 0.1, 0.9) == pytest.approx(1.2, rel=0.25)
    assert abs(at(figures, "vx", 2.5, 0.9)) < 0.01


def test_cameras_unite_and_a_silent_one_lets_go():
    crowd = Crowd(SIZE)
    crowd.report(disc(1.0, source="left"), 0.0)
    crowd.report(disc(2.0, source="right", pixels_a_metre=30), 0.2)
    assert [at(crowd.figures(0.2), "distance", x, 1.2) < 0 for x in (1.0, 1.5, 2.0)] == [True, False, True]
    crowd.expire(0.4)
    assert [at(crowd.figures(0.4), "distance", x, 1.2) < 0 for x in (1.0, 2.0)] == [False, True]
    crowd.report(Silhouette("right", np.zeros((0, 0), np.uint8)), 0.4)
    assert not len(crowd.figures(0.4).distance)


def test_faint_figure_is_shown_but_is_not_solid():
    solid, shown = Crowd(SIZE), Crowd(SIZE, SHOWN_LEVEL)
    for crowd in (solid, shown):
        crowd.report(disc(1.0, level=127), 0)
    assert not len(solid.figures(0).distance)
    assert at(shown.figures(0), "distance", 1.0, 1.2) < 0


def test_sources_have_a_limit():
    crowd = Crowd(SIZE)
    for source in range(MAX_SILHOUETTES):
        crowd.report(disc(1.0, source=str(source)), 0)
    with pytest.raises(ValueError, match="limit"):
        crowd.report(disc(1.0), 0)
