import pytest
from support.render import software_gpu


@pytest.fixture(scope="module")
def gpu():
    with software_gpu() as opened:
        yield opened
