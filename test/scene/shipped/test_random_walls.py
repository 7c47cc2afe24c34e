import math

import numpy as np
import pytest
from support.proofs import assert_works

from water_wall_ros.scene.file import shipped_scenes


def random_walls(seed=27):
    """For each scene, one wall from 9:16 to 3:2 and one from there to 4:1, of 0.7 to 30 square metres."""
    rng = np.random.default_rng(seed)
    for name in shipped_scenes():
        for shapes in ((9 / 16, 3 / 2), (3 / 2, 4)):
            shape, area = (math.exp(rng.uniform(*np.log(limits))) for limits in (shapes, (0.7, 30)))
            yield name, (round(math.sqrt(area * shape), 2), round(math.sqrt(area / shape), 2))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "size"), list(random_walls()), ids=str)
def test_shipped_scene_works_on_a_wall_of_any_size(name, size):
    assert_works(name, size)
