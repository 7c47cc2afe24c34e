from water_wall_ros.venue.show.playlist import LONGEST_WAIT_FOR_PEOPLE_S, Playlist
from water_wall_ros.venue.show.settings import ShowSettings


def playlist(*entries, start="a"):
    made = Playlist(ShowSettings(playlist=entries, scene_seconds=10).turns, guest_s=10, quiet_s=3)
    made.note_scene(start)
    return made


def play(made, seconds, each_second=lambda: None):
    """The changes, by second."""
    changes = {}
    for second in range(1, seconds + 1):
        each_second()
        if scene := made.advance(1.0):
            changes[second] = scene
            made.note_scene(scene)
    return changes


def test_scenes_take_turns_of_their_own_lengths_and_may_come_twice():
    changes = play(playlist("a", "my b 5 s", "a", "c 0.5min"), 60)
    assert changes == {10: "my b", 15: "a", 25: "c", 55: "a"}


def test_list_starts_at_once_or_goes_on_from_the_scene_that_is_shown():
    assert play(playlist("a", "b", "c", start="other"), 1) == {1: "a"}
    assert play(playlist("a", "b", "c", start="b"), 10) == {10: "c"}


def test_change_waits_until_hands_have_been_gone_for_a_while():
    made = playlist("a", "b")
    assert play(made, 1000, made.note_hands) == {}
    assert made.waiting
    assert play(made, 3) == {2: "b"}


def test_people_who_only_stand_there_delay_a_change_but_not_for_ever():
    made = playlist("a", "b")
    assert play(made, 140, made.note_people) == {10 + LONGEST_WAIT_FOR_PEOPLE_S: "b"}


def test_scene_that_the_staff_choose_gets_a_whole_turn():
    made = playlist("a", "b")
    play(made, 9)
    made.note_scene("guest")
    assert play(made, 10) == {10: "b"}
