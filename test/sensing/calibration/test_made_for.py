import pytest

from water_wall_ros.sensing.calibration.made_for import MadeFor

POINTS = [[0.1, 0.1, 0.3, 0.2], [0.9, 0.9, 2.9, 1.6]]


@pytest.mark.parametrize(
    ("document", "wall_size", "words"),
    [
        ({"wall_size": [6, 2.5], "points": POINTS}, (6.0000001, 2.5), ""),
        ({"wall_size": [6, 2.5]}, (3.2, 1.8), "for a wall of 6 x 2.5 m, but the wall is now 3.2 x 1.8 m"),
        ({"points": POINTS}, (3.2, 1.8), ""),
        ({"points": POINTS}, (6.0, 1.8), ""),  # the left one of two cameras
        ({"points": POINTS}, (6.0, 2.5), "its points reach 2.9 x 1.6 m"),
        ({"points": POINTS}, (0.68, 1.21), "its points reach 2.9 x 1.6 m"),
        ({"wall_size": "wide", "points": [[1], 2]}, (6.0, 2.5), ""),
        ({}, (6.0, 2.5), ""),
    ],
)
def test_calibration_for_another_wall_is_reported(document, wall_size, words):
    mismatch = MadeFor.noted_in(document).mismatch("camera", wall_size)
    assert words in mismatch and bool(mismatch) == bool(words)
