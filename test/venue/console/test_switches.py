from water_wall_ros.venue.console.switches import HeldSwitches


def test_all_switches_outlast_the_console_and_only_prizes_off_outlasts_the_launch(tmp_path):
    held = HeldSwitches(tmp_path, tmp_path / "run")
    held.hold("blank", True)
    held.hold("prizes", False)
    assert HeldSwitches(tmp_path, tmp_path / "run").values == {"blank": True, "prizes": False}
    assert HeldSwitches(tmp_path, tmp_path / "next_run").values == {"prizes": False}
    held.hold("prizes", True)
    assert HeldSwitches(tmp_path, tmp_path / "next_run").values == {}


def test_a_switch_that_cannot_be_stored_still_holds_and_says_so(tmp_path):
    (tmp_path / "file").touch()
    held = HeldSwitches(tmp_path / "file", None)
    held.hold("prizes", False)
    assert held.of("rewards") == {"prizes": False}
    assert "forgotten" in held.problems["prizes-off"]


def test_prizes_on_is_never_set_again_and_a_damaged_file_is_named(tmp_path):
    (path := tmp_path / "switches.json").write_text('{"version": 1, "switches": {"prizes": true}}')
    assert HeldSwitches(tmp_path, tmp_path).values == {}
    path.write_text('{"version": 1, "swi')
    held = HeldSwitches(tmp_path, tmp_path)
    assert str(path) in held.problems["switches.json"]
    held.hold("blank", False)
    assert not held.problems
