import pytest

from water_wall_ros.output.display.monitors import Monitor, choose_monitor, sockets_at

MONITORS = [
    Monitor(('Built-in 14"', "eDP-1"), (0, 0), (1920, 1200)),
    Monitor(("EPSON PJ", "HDMI-1"), (1920, 0), (1280, 720)),
]


@pytest.mark.parametrize(
    ("wanted", "index"),
    [("1", 1), ("2", None), ("hdmi-1", 1), ("epson", 1), ("eDP-1", 0), ("DP-1", None), ("(", None)],
)
def test_monitor_is_found_by_index_socket_or_model(wanted, index):
    assert choose_monitor(wanted, MONITORS) == index


def test_mirrored_outputs_keep_their_sockets():
    listing = """Monitors: 3
 0: +*eDP-1 1920/309x1080/174+0+0  eDP-1
 1: +HDMI-1 1920/1600x1080/900+0+0  HDMI-1
 2: +DP-2 1280/1600x720/900+0+0  DP-2
"""
    assert sockets_at((0, 0), (1920, 1080), listing) == ["eDP-1", "HDMI-1"]
    assert sockets_at((0, 0), (1280, 720), listing) == ["DP-2"]
    assert sockets_at((1920, 0), (1280, 720), listing) == []
