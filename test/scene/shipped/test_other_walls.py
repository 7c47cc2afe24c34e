import pytest
from support.proofs import SQUAT, TALL, USUAL, assert_works

from water_wall_ros.scene.file import shipped_scenes


@pytest.mark.slow
@pytest.mark.parametrize("size", [SQUAT, TALL, USUAL], ids=str)
@pytest.mark.parametrize("name", shipped_scenes())
def test_shipped_scene_works_on_a_usual_or_tall_wall(name, size):
    assert_works(name, size)
