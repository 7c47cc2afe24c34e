import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.pointing import pointer

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sim.ink.settings import InkSettings
from water_wall_ros.sim.ink.slate import MAX_PIECES
from water_wall_ros.sim.ink.tools import InkTools

KEY = ("test", 1)


@pytest.fixture
def ink():
    return InkTools((3.2, 1.8), InkSettings())


def drag(ink, points, grip=Grip.PINCH, now=0.0, key=KEY, lift=True):
    for x, y in points:
        ink.move(key, pointer(x, y, grip), now)
    if lift:
        ink.lift(key)


def lengths(ink):
    capsules = ink.slate.capsules()
    return np.hypot(*(capsules[:, 2:4] - capsules[:, :2]).T)


def test_slow_stroke_is_stored_as_segments_of_a_fingers_width_and_ends_where_the_pen_lifted(ink):
    drag(ink, [(x, 1.0) for x in np.linspace(1, 1.51, 500)])
    (stroke,) = ink.slate.strokes(0)
    assert lengths(ink).min() >= 0.02 - 1e-6
    assert stroke.points[[0, -1]] == pytest.approx(np.array([(1, 1), (1.51, 1)]))


def test_trembling_pinch_leaves_no_ink(ink):
    drag(ink, 1 + np.random.default_rng(0).uniform(-0.005, 0.005, (200, 2)), lift=False)
    assert len(ink.slate) == 0
    assert not ink.busy


def test_fast_eraser_cuts_a_line_that_it_crossed_between_two_reports(ink):
    drag(ink, [(0.5, 1), (2.5, 1)])
    drag(ink, [(1.5, 1.7), (1.5, 0.1)], Grip.FIST)
    left, right = ink.slate.strokes(0)
    assert left.points[-1, 0] == pytest.approx(1.38, abs=0.03)
    assert right.points[0, 0] == pytest.approx(1.62, abs=0.03)
    assert left.colour == right.colour
    assert left.id != right.id


def test_one_eraser_pass_over_two_strokes_is_one_step(ink):
    drag(ink, [(0.5, 1), (2.5, 1)])
    drag(ink, [(0.5, 0.5), (2.5, 0.5)])
    whole = ink.slate.capsules()
    drag(ink, [(1.5, y) for y in np.linspace(1.5, 0.1, 20)], Grip.FIST)
    cut = ink.slate.capsules()
    assert len(ink.slate.strokes(0)) == 4
    assert ink.history.undo(0)
    assert np.array_equal(ink.slate.capsules(), whole)
    assert len(ink.slate.strokes(0)) == 2
    assert ink.history.redo(0)
    assert np.array_equal(ink.slate.capsules(), cut)
    assert not ink.history.redo(0)


def test_eraser_pass_that_touched_nothing_is_no_step(ink):
    drag(ink, [(0.5, 1), (1, 1)])
    drag(ink, [(3, 0.2), (3, 0.3)], Grip.FIST)
    assert ink.history.undo(0)
    assert len(ink.slate) == 0


def test_new_stroke_ends_redo(ink):
    drag(ink, [(0.5, 1), (1, 1)])
    ink.history.undo(0)
    drag(ink, [(2, 1), (2.5, 1)])
    assert not ink.history.redo(0)


def test_pen_that_is_down_during_undo_starts_afresh(ink):
    drag(ink, [(0.5, 1), (1, 1)], lift=False)
    ink.history.undo(0)
    drag(ink, [(1.2, 1), (1.5, 1)])
    (stroke,) = ink.slate.strokes(0)
    assert stroke.points[0, 0] == pytest.approx(1.2)


def test_ink_goes_a_minute_after_its_stroke_ended_and_undo_does_not_revive_it(ink):
    drag(ink, [(0.5, 1), (1, 1)], lift=False)
    drag(ink, [(1.5, 1)], now=10.0)
    ink.slate.fade(69.0)
    assert ink.slate.strokes(69.0)[0].seconds_left == pytest.approx(1)
    ink.clear(69.0)
    assert not ink.history.undo(200.0)
    drag(ink, [(0.5, 1), (1, 1)], now=200.0)
    ink.slate.fade(260.0)
    assert len(ink.slate) == 0


def test_oldest_ink_goes_at_the_cap():
    ink = InkTools((3.2, 1.8), InkSettings(max_segments=100))
    for row in range(5):
        drag(ink, [(0, row / 4), (1, row / 4)], now=row)
    assert len(ink.slate) == 100
    assert [stroke.points[0, 1] for stroke in ink.slate.strokes(5)] == [0.75, 1.0]


def test_pieces_are_capped(ink):
    for index in range(MAX_PIECES + 20):
        drag(ink, [(index / 200, 0), (index / 200, 0.03)])
    ink.slate.fade(0)
    assert len(ink.slate.strokes(0)) == MAX_PIECES


def test_pointer_far_off_the_wall_draws_no_long_line(ink):
    drag(ink, [(3, 1), (90, 1)])
    assert lengths(ink).sum() < 0.4


paths = st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=2, max_size=5)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from([Grip.PINCH, Grip.FIST, None]), paths), max_size=8))
def test_undo_and_redo_retrace_every_state(edits):
    ink = InkTools((3.2, 1.8), InkSettings())
    states = [ink.slate.capsules().tobytes()]
    for grip, path in edits:
        drag(ink, path, grip) if grip else ink.clear(0)
        if (state := ink.slate.capsules().tobytes()) != states[-1]:
            states.append(state)
    assert (lengths(ink) >= 0.02 - 1e-6).all()
    for move, expected in ((ink.history.undo, states[-2::-1]), (ink.history.redo, states[1:])):
        for state in expected:
            assert move(0)
            assert ink.slate.capsules().tobytes() == state
        assert not move(0)
