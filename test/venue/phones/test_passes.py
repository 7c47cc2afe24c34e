import pytest

from water_wall_ros.errors import WallError
from water_wall_ros.venue.phones.passes import Passes
from water_wall_ros.venue.phones.settings import PhoneSettings

PASSES = Passes("secret", PhoneSettings())


def test_code_changes_and_is_good_for_three_of_its_turns():
    code = PASSES.code(0)
    assert PASSES.code(29) == code != PASSES.code(30)
    assert PASSES.admit(code.lower(), "", (), 89)
    for wrong, now in ((code, 90), (Passes("other", PhoneSettings()).code(0), 0), ("", 0), ("水\ud800", 0)):
        with pytest.raises(WallError, match="Scan the one on the wall"):
            PASSES.admit(wrong, "", (), now)


def test_pass_outlasts_a_restart_and_cannot_be_altered():
    text = PASSES.admit(PASSES.code(0), "", (), 0)
    assert Passes("secret", PhoneSettings()).read(text).expires == 20 * 60
    assert [PASSES.read(other) for other in (text.replace(".1200.", ".9200."), "", "a.b.c.d", "水")] == [
        None
    ] * 4


def test_phone_that_scans_again_is_the_same_player_and_is_renamed_only_if_it_must_be():
    text = PASSES.admit(PASSES.code(0), "", (), 0)
    phone = PASSES.read(text).phone
    same, renamed = (
        PASSES.read(PASSES.admit(PASSES.code(9000), text, taken, 9000)).phone
        for taken in ((), [phone.number])
    )
    assert same == phone
    assert (renamed.id, renamed.number == phone.number) == (phone.id, False)
