import pytest
from support.rewards import PRIZES

from benchmarks.rewards.cheats import Booth
from water_wall_ros.rewards.desk import Desk


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "rewards"


@pytest.fixture
def booth(folder):
    return Booth(folder, PRIZES)


@pytest.fixture
def desk(folder):
    return Desk(folder)
