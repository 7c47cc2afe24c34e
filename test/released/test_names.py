import pytest
from released.surface import KINDS, ROOT


@pytest.mark.parametrize("kind", KINDS)
def test_every_name_in_the_released_manuals_is_still_there(kind):
    if kind == "command":
        pytest.importorskip("rclpy")
    lines = (
        line.split(": ", 1) for line in (ROOT / "test/released/names.txt").read_text("utf-8").splitlines()
    )
    promised = {line for of, line in lines if of == kind}
    assert promised
    assert promised - set(KINDS[kind]()) == set()
