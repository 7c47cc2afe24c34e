import pytest
from support.proofs import TALL, WIDE, WIDEST, assert_works

from water_wall_ros.scene.file import shipped_scenes


@pytest.mark.parametrize(
    ("name", "size", "detail"),
    [("puzzle_6", WIDEST, 1), ("puzzle_6", TALL, 1), ("lesson_power", TALL, 1), ("mill", WIDE, 0.5)],
    ids=str,
)
def test_mechanism_works_on_a_wall_of_another_shape(name, size, detail):
    assert_works(name, size, detail)


@pytest.mark.slow
@pytest.mark.parametrize("size", [WIDEST, TALL], ids=str)
@pytest.mark.parametrize("name", [name for name in shipped_scenes() if "_" in name or name == "mill"])
def test_mechanism_works_with_no_layout_for_the_wall(name, size):
    assert_works(name, size, layouts=False)
