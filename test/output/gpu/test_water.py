import cv2
import numpy as np
import pytest
from support.render import SPACING, difference, pool, water_at

from water_wall_ros.base.model.state import Layout
from water_wall_ros.output.picture import COARSEST, Picture
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.output.stage.view import View

SIZE = (960, 540)
PIXELS_A_METRE = 300


@pytest.fixture(scope="module", params=["#141f45", "#ffffff"])
def picture(request, gpu, tmp_path_factory):
    """On a plain backdrop."""
    file = tmp_path_factory.mktemp("backdrop") / "plain.png"
    cv2.imwrite(str(file), np.full((9, 16, 3), list(bytes.fromhex(request.param[1:])[::-1]), np.uint8))
    return Picture(Layout(), SIZE, RenderSettings(backdrop=str(file)), gpu=gpu)


def change(picture, water):
    return difference(picture.draw(View(water=water)), picture.draw(View()))


def stream(width, speed=1.2):
    """In free fall from the top, with its particles in single file."""
    ages = np.arange(0, 0.49, SPACING**2 / (width * speed))
    return water_at(1.6, 1.8 - speed * ages - 4.905 * ages**2, vy=-speed - 9.81 * ages)


@pytest.mark.parametrize("coarseness", range(COARSEST, -1, -1))
def test_thin_stream_and_every_lone_drop_are_seen(picture, coarseness):
    picture.coarseness = coarseness
    for width in (0.03, 0.01):
        assert (change(picture, stream(width))[:525].max(axis=1) > 20).mean() > 0.95
    x, y = np.meshgrid(np.arange(16) * 0.2 + 0.1, np.arange(9) * 0.2 + 0.1)
    drops = water_at(x, y, vy=-3 * (1.7 - y))
    assert change(picture, drops).reshape(9, 60, 16, 60).max(axis=(1, 3)).min() > 20


def test_falling_water_has_streaks_that_move_with_it(picture):
    sheet = pool(1.2, 2.0, 1.5, vy=-3.0)
    first, second = (
        change(picture, sheet._replace(y=sheet.y - np.float32(fallen / PIXELS_A_METRE))) for fallen in (0, 15)
    )
    patch = first[150:400, 400:560]
    assert np.abs(np.diff(patch, axis=1)).mean() > 2 * np.abs(np.diff(patch, axis=0)).mean() > 1
    assert np.corrcoef(patch.ravel(), second[165:415, 400:560].ravel())[0, 1] > 0.8
    assert np.corrcoef(patch.ravel(), second[150:400, 400:560].ravel())[0, 1] < 0.5


def test_foam_throws_spray_much_finer_than_a_particle(picture):
    def specks_above(foam):
        air = change(picture, pool(foam=foam))[:345].astype(np.uint8)
        sharp = cv2.morphologyEx(air, cv2.MORPH_TOPHAT, np.ones((9, 9), np.uint8)) > 25
        return cv2.connectedComponentsWithStats(sharp.astype(np.uint8))[2][1:, cv2.CC_STAT_AREA]

    assert not len(specks_above(0.0))
    areas = specks_above(0.9)
    assert len(areas) > 20
    assert np.median(areas) < 0.25 * (SPACING * PIXELS_A_METRE) ** 2


def test_drop_on_a_six_metre_wall_is_no_wider_than_a_fingertip(gpu):
    picture = Picture(Layout((6.0, 1.0), 0.03), (1920, 320), RenderSettings(), gpu=gpu)
    seen = change(picture, water_at(np.arange(0.2, 6, 0.2), 0.5)) > 40
    sizes = cv2.connectedComponentsWithStats(seen.astype(np.uint8))[2][1:]
    assert len(sizes) >= 29
    assert np.percentile(sizes[:, cv2.CC_STAT_WIDTH], 90) / 320 < 0.02


def test_pattern_behind_a_pool_shows_through_it(gpu, tmp_path):
    stripes = np.zeros((540, 960, 3), np.uint8)
    stripes[:, np.arange(960) // 20 % 2 == 0] = 255
    cv2.imwrite(str(tmp_path / "stripes.png"), stripes)
    picture = Picture(Layout(), SIZE, RenderSettings(backdrop=str(tmp_path / "stripes.png")), gpu=gpu)
    green = picture.draw(View(water=pool()))[400:530, 280:680, 1]
    assert np.corrcoef(green.ravel(), stripes[400:530, 280:680, 1].ravel())[0, 1] > 0.85
