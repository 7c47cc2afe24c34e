import pytest
from support.proofs import TALL, USUAL, WIDEST, assert_works

from water_wall_ros.scene.file import shipped_scenes
from water_wall_ros.sim.fluid.settings import DETAIL_RANGE


@pytest.mark.slow
@pytest.mark.parametrize("size", [USUAL, WIDEST, TALL], ids=str)
@pytest.mark.parametrize("name", shipped_scenes())
def test_shipped_scene_works_at_the_lowest_detail(name, size):
    assert_works(name, size, DETAIL_RANGE[0])
