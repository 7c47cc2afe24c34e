import numpy as np
from support.clips import FPS, joints

from water_wall_ros.sensing.hands.identity import Identities, same_hand
from water_wall_ros.sensing.hands.sighting import Sighting


def at(x, y=0.3, size=0.06, handedness="", **pose):
    return Sighting(joints(x, y, size, (1, 1), **pose), handedness)


def name_all(frames):
    identities = Identities()
    return [identities.name(hands, number / FPS) for number, hands in enumerate(frames)]


def test_six_hands_keep_their_ids_whatever_their_order_and_handedness():
    random = np.random.default_rng(0)
    orders = [np.arange(6)] + [random.permutation(6) for _ in range(40)]
    frames = [
        [at(0.1 + 0.13 * who + 0.004 * step, handedness=random.choice(["left", "right"])) for who in order]
        for step, order in enumerate(orders)
    ]
    assert name_all(frames) == [list(order + 1) for order in orders]


def test_like_hands_keep_their_ids_when_one_passes_behind_the_other():
    steps = np.linspace(-0.2, 0.2, 60)
    frames = [[at(0.5 + step), at(0.5 - step)][: 1 if abs(step) < 0.05 else 2] for step in steps]
    assert {tuple(ids) for ids in name_all(frames)} == {(1, 2), (1,)}


def test_id_outlasts_a_few_lost_frames_but_not_many():
    assert name_all([[at(0.5)]] + [[]] * 5 + [[at(0.53)]])[-1] == [1]
    assert name_all([[at(0.5)]] + [[]] * 20 + [[at(0.5)]])[-1] == [2]


def test_hand_elsewhere_or_of_another_size_is_new():
    assert name_all([[at(0.3)], [at(0.5)]])[-1] == [2]
    assert name_all([[at(0.3)], [], [], [], [at(0.3, size=0.025)]])[-1] == [2]


def test_skeleton_that_collapses_for_one_frame_keeps_its_id():
    assert name_all([[at(0.3)], [at(0.3, size=0.025)], [at(0.3)]]) == [[1]] * 3


def test_quick_hand_keeps_its_id():
    assert name_all([[at(0.1 + 0.004 * step**2)] for step in range(14)]) == [[1]] * 14


def test_duplicate_is_told_from_a_neighbour():
    assert same_hand(at(0.5), at(0.505, roll=0.1))
    assert not same_hand(at(0.5), at(0.55))
    assert not same_hand(at(0.5), at(0.5, left=True))
