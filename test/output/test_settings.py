import pytest

from water_wall_ros.errors import WallError
from water_wall_ros.output.settings import DisplaySettings, RenderSettings


@pytest.mark.parametrize("text", ["1920x1080", " 1920 X 1080 ", "1920\u00d71080"])
def test_resolution_reads_as_people_write_it(text):
    assert DisplaySettings(resolution=text).size == (1920, 1080)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (DisplaySettings, "resolution", "720p"),
        (DisplaySettings, "resolution", "99999x720"),
        (DisplaySettings, "display", " "),
        (DisplaySettings, "rotation", 45),
        (DisplaySettings, "viewport", (0.5, 0, 0.5, 1)),
        (DisplaySettings, "viewport", (0, 0, 3.2, 1.8)),
        (DisplaySettings, "blend", (0.1, 0.1)),
        (RenderSettings, "water_colour", "blue"),
        (RenderSettings, "ink_colours", ()),
    ],
)
def test_mistake_is_refused_by_name(kind, name, value):
    with pytest.raises(WallError, match=name):
        kind(**{name: value})
