import pytest
from support.pointing import frame, pointer

from water_wall_ros.base.budget import PICTURE, Load
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.errors import WallError
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.ink.settings import InkSettings
from water_wall_ros.sim.live import LiveSimulation
from water_wall_ros.sim.simulation import NO_PACKETS, Rules
from water_wall_ros.sim.world import Inputs

VENUE = VenueSettings()


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "foyer.yaml").write_text("size: [1.0, 1.0]\ngravity: 9.5\n")
    return path


def start(file, launched=True, **options):
    run_folder = file.parent / "run" if launched else None
    return LiveSimulation(str(file), VENUE, Rules(packets=NO_PACKETS), run_folder, **options)


def save(simulation, file, text):
    file.write_text(text)
    for _ in range(2):
        simulation.follow_files()


def draw(simulation):
    return [simulation.tick(Inputs([frame(pointer(x, 0.5))])) for x in (0.2, 0.4, 0.6)][-1]


def test_ticks_follow_the_clock_and_a_pause_is_not_made_up(file):
    simulation = start(file)
    assert [len(list(simulation.due(steps * STEP_S))) for steps in (0, 1, 3, 3)] == [1, 1, 2, 0]
    simulation.switch(paused=True, blank=False)
    assert not list(simulation.due(5 * STEP_S))
    simulation.switch(paused=False, blank=False)
    assert len(list(simulation.due(6 * STEP_S))) == 1
    assert simulation.figures()["simulated_seconds"] == pytest.approx(5 * STEP_S)


def test_blank_wall_ignores_visitors_and_ink_is_in_a_snapshot_only_when_it_has_changed(file):
    simulation = start(file)
    simulation.switch(paused=False, blank=True)
    assert draw(simulation).strokes is None
    simulation.switch(paused=False, blank=False)
    assert len(draw(simulation).strokes) == 1
    assert simulation.tick().strokes is None


def test_saved_scene_is_shown_with_the_live_settings_and_a_mistake_leaves_the_old_one(file):
    simulation = start(file)
    simulation.configure_ink(InkSettings(ink_radius=0.03))
    save(simulation, file, "sise: [2.0, 1.0]\n")
    assert simulation.layout.size == (1.0, 1.0)
    assert "stays as it was" in simulation.problems()["scene"]
    save(simulation, file, "size: [2.0, 1.0]\n")
    assert (simulation.tick().layout.size, any(simulation.problems().values())) == ((2.0, 1.0), False)
    assert draw(simulation).strokes[0].radius == pytest.approx(0.03)


def test_refused_scene_changes_nothing_and_no_copy_stands_in_for_it(file):
    simulation = start(file)
    simulation.change_scene("curtain", VENUE)
    file.write_text("size: [")
    with pytest.raises(WallError, match="foyer"):
        simulation.change_scene(str(file), VENUE)
    assert (simulation.scene, simulation.layout.name) == ("curtain", "curtain")
    assert "was not changed" in simulation.problems()["next_scene"]
    file.write_text("size: [1.0, 1.0]\n")  # its designer has taken the last line out
    simulation.change_scene(str(file), VENUE)
    assert not any(simulation.problems().values())


def test_damaged_scene_stops_only_a_start_by_hand(file):
    start(file)
    file.write_text("size: [")
    restarted = start(file)
    assert (restarted.layout.size, "last good copy" in restarted.problems()["scene"]) == ((1.0, 1.0), True)
    with pytest.raises(WallError, match="foyer"):
        start(file, launched=False)
    never_good = start(file.rename(file.with_name("hall.yaml")))
    assert (never_good.layout.name, "default scene" in never_good.problems()["scene"]) == ("garden", True)


def test_old_scene_goes_on_while_the_next_is_read(file):
    def meanwhile(work):
        simulation.follow_files()
        shown.append(simulation.tick().layout.name)
        return work()

    shown, simulation = [], start(file, meanwhile=meanwhile)
    simulation.change_scene("curtain", VENUE)
    assert [*shown, simulation.tick().layout.name] == ["foyer", "curtain"]


def test_detail_follows_a_starved_picture_unless_the_site_has_chosen(file, tmp_path, monkeypatch):
    def starve(simulation):
        for second in range(13):
            simulation.chooser.hear("renderer", PICTURE, Load(0.8, 1.2, 0.8))
            list(simulation.due(float(second)))
        return simulation.world.detail

    monkeypatch.setattr("water_wall_ros.sim.detail.user_state_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("water_wall_ros.sim.live.Gauge.take", lambda *_: Load(busy=0.3))
    simulation = start(file)
    strokes = draw(simulation).strokes
    assert starve(simulation) == start(file).world.detail == 0.7
    assert (simulation.tick().layout.spacing, len(simulation.world.strokes())) == (0.016 / 0.7, len(strokes))
    assert starve(start(file, sheds=False)) == 1
    simulation.configure_fluid(FluidSettings(detail=1.5))
    assert starve(simulation) == 1.5
