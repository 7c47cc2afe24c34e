import pytest

from water_wall_ros.output.display.monitors import Monitor, choose_monitor, monitors_of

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
    sizes = {"eDP-1": (1920, 1080), "HDMI-1": (1920, 1080), "DP-2": (1280, 720)}
    listed = [Monitor((name,), (0, 0), size) for name, size in sizes.items()]

    def names(position, size):
        (monitor,) = monitors_of(Monitor(("model",), position, size), listed)
        return monitor.names

    assert names((0, 0), (1920, 1080)) == ("model", "eDP-1", "HDMI-1")
    assert names((0, 0), (1280, 720)) == ("model", "DP-2")
    assert names((1920, 0), (1280, 720)) == ("model",)


def test_divided_output_is_its_parts_from_left_to_right():
    right, left = (Monitor((name,), (x, 0), (1920, 1080), True) for name, x in (("right", 1920), ("left", 0)))
    assert monitors_of(Monitor(("splitter",), (0, 0), (3840, 1080)), [right, left]) == [left, right]
    laptop = Monitor(("laptop",), (3840, 0), (1920, 1080))
    assert monitors_of(laptop, [right, left]) == [laptop]
