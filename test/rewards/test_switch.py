import shutil
from pathlib import Path

import pytest
from support.rewards import DAMAGES

from water_wall_ros.errors import WallError
from water_wall_ros.rewards.switch import LIFTED, PRIZES_OFF_FILE, SETTLE_S, PrizeSwitch, write_order


@pytest.fixture
def folders(tmp_path):
    return tmp_path / "rewards", tmp_path / "console"


@pytest.mark.parametrize("which", [0, 1])
@pytest.mark.parametrize("damage", DAMAGES)
def test_prizes_stay_off_whatever_happens_to_one_file(folders, which, damage):
    PrizeSwitch(*folders).turn_off()
    DAMAGES[damage](path := folders[which] / PRIZES_OFF_FILE)
    switch = PrizeSwitch(*folders)
    assert switch.is_off
    assert switch.damaged_files() == ([] if damage == "missing" else [path])
    switch.turn_on(0.0)
    assert not PrizeSwitch(*folders).is_off


@pytest.mark.parametrize("which", [0, 1])
def test_a_released_file_means_off_in_either_folder(folders, which):
    folders[which].mkdir()
    shutil.copy(Path(__file__).parents[1] / "released/release_1" / PRIZES_OFF_FILE, folders[which])
    switch = PrizeSwitch(*folders)
    assert (switch.is_off, switch.damaged_files()) == (True, [])


def test_files_that_are_deleted_under_a_running_node_come_back(folders):
    (switch := PrizeSwitch(*folders)).turn_off()
    for folder in folders:
        shutil.rmtree(folder)
    switch.poll(0.0)
    assert PrizeSwitch(*folders).is_off


def test_a_folder_that_cannot_be_looked_into_means_off(folders):
    folders[1].symlink_to(folders[1])
    switch = PrizeSwitch(*folders)
    with pytest.raises(WallError, match="prizes stay off"):
        switch.turn_on(0.0)
    assert switch.is_off


def test_requests_to_switch_on_that_have_waited_do_not_undo_a_later_off(folders):
    switch = PrizeSwitch(*folders)
    switch.obey(write_order(folders[1] / PRIZES_OFF_FILE))
    write_order(folders[1] / PRIZES_OFF_FILE)
    for _ in range(2):
        with pytest.raises(WallError, match="just been switched off"):
            switch.turn_on(0.0)
    assert switch.is_off
    switch.turn_on(SETTLE_S)
    assert not switch.is_off


def test_only_an_order_that_was_obeyed_is_lifted(folders):
    switch = PrizeSwitch(*folders)
    switch.obey("first")
    switch.turn_on(0.0)
    with pytest.raises(WallError, match=LIFTED):
        switch.obey("first")
    assert not switch.is_off
    switch.obey("second")
    assert switch.is_off


def test_a_switch_that_cannot_be_stored_holds_says_so_and_is_stored_when_it_can_be(folders):
    for folder in folders:
        folder.touch()
    (switch := PrizeSwitch(*folders)).turn_off()
    switch.poll(0.0)
    assert (switch.is_off, "cannot be written" in switch.problem) == (True, True)
    folders[0].unlink()
    switch.poll(0.0)
    assert (switch.problem, PrizeSwitch(*folders).is_off) == ("", True)
