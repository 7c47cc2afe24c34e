import pytest
from support.rewards import OVER, PRIZES

from benchmarks.rewards.cheats import Booth
from water_wall_ros.rewards.desk import Desk


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "rewards"


@pytest.fixture
def booth(folder):
    booth = Booth(folder, PRIZES)
    booth.hours = OVER
    return booth


@pytest.fixture
def desk(folder):
    return Desk(folder)
