import pytest
from support.figures import person, seen

from water_wall_ros.base.model.state import Layout
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.stage import Stage
from water_wall_ros.output.stage.view import View


def brightening(level, display, places):
    stage = Stage(RenderSettings(), display)
    stage.set_silhouette(seen(Layout.size, *person(0.8), level=level))
    picture = Picture(Layout(), (645, 363), RenderSettings(), display)
    added = picture.draw(stage.show(0)).astype(int) - picture.draw(View())
    return [added[int(y), int(x), :3].sum() for x, y in picture.projection.to_pixels(places)]


@pytest.mark.parametrize("display", [DisplaySettings(), DisplaySettings(rear_projection=True, rotation=180)])
def test_figure_is_lit_where_the_person_stands_and_fainter_when_water_passes_through(display):
    places = [(0.8, 0.8), (0.8, 1.2), (2.4, 0.8), (0.8, 1.6)]
    solid, faint = (brightening(level, display, places) for level in (255, 127))
    assert min(solid[:2]) > 150
    assert 30 < faint[0] < solid[0] / 2
    assert solid[2:] == faint[2:] == [0, 0]
