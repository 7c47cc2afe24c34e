from support.pointing import pointer

from water_wall_ros.base.inputs.overlap import Overlap


def test_two_hands_of_one_camera_are_never_merged():
    overlap = Overlap()
    hands = {("a", 1): pointer(1, 1), ("a", 2): pointer(1.01, 1), ("b", 1): pointer(3, 1)}
    overlap.update(hands)
    assert not any(map(overlap.follows, hands))


def test_two_close_hands_that_both_cameras_see_stay_two():
    overlap = Overlap()
    hands = {("a", 1): pointer(1, 1), ("a", 2): pointer(1.1, 1)}
    hands |= {("b", 1): pointer(1.11, 1), ("b", 2): pointer(1.01, 1)}
    overlap.update(hands)
    assert [key for key in hands if overlap.follows(key)] == [("b", 1), ("b", 2)]
    del hands["a", 2]
    assert overlap.update(hands) == [(("a", 2), ("b", 1))]


def test_hands_that_only_met_part_again():
    overlap = Overlap()
    overlap.update({("a", 1): pointer(1, 1), ("b", 1): pointer(1.1, 1)})
    overlap.update({("a", 1): pointer(1, 1), ("b", 1): pointer(1.7, 1)})
    assert not overlap.follows(("b", 1))
