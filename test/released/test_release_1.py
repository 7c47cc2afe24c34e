"""Files that release 1 wrote or read, and what it made of them. Its keys were made for this test alone."""

import json
import math
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest
import yaml
from support.rewards import PRIZES, reach

from benchmarks.rewards.cheats import Booth
from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.plan import processes_for
from water_wall_ros.base.model.shapes import Box, Circle, Line, Polygon
from water_wall_ros.base.model.state import Basin
from water_wall_ros.base.model.text import Text
from water_wall_ros.base.settings import as_parameter
from water_wall_ros.cli.main import main
from water_wall_ros.output.warp import load_warp
from water_wall_ros.rewards.desk import Desk, Status
from water_wall_ros.rewards.prize_list import Listed
from water_wall_ros.rewards.switch import PrizeSwitch
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import Block, Emitter, Scene
from water_wall_ros.sensing.calibration.camera_map import load_map
from water_wall_ros.venue.console.counts import DailyCounts

POINTS = np.array([(0.1, 0.2), (0.5, 0.5), (0.8, 0.7)])


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(Path(__file__).with_name("release_1"), tmp_path / "release_1")


def test_scene_means_what_it_meant(files):
    assert load_scene(str(files / "scene.yaml")) == Scene(
        size=(2.0, 1.5),
        gravity=9.0,
        spacing=0.02,
        substeps=12,
        solid_edges=("left", "bottom"),
        emitters=(Emitter(0.9, 1.1, 1.5),),
        water=(Block((0, 0), (0.4, 0.2)),),
        obstacles=(
            Line(((0.5, 1.0), (0.8, 0.9)), 0.012),
            Circle((1.0, 0.7), 0.1),
            Box((1.5, 0.5), (0.3, 0.1), math.pi / 2),
            Polygon(((1.6, 0.0), (1.9, 0.0), (1.75, 0.2))),
        ),
        basins=(Basin("jar", (0.1, 0.0), (0.4, 0.3)),),
        name="scene",
    )


def test_every_parameter_reaches_its_node(files):
    processes = {item.name: item for item in processes_for(Arguments(params=str(files / "site.yaml")))}
    for node, section in yaml.safe_load((files / "site.yaml").read_text("utf-8")).items():
        for name, value in section["ros__parameters"].items():
            assert as_parameter(processes[node].parameters[name]) == value


def test_calibration_and_warp_map_as_they_did(files):
    on_wall = [(2.96057, 1.47413), (1.6, 0.9), (0.60844, 0.52807)]
    assert np.allclose(load_map(files / "calibration.yaml").to_wall(POINTS), on_wall, atol=1e-5)
    warped = [(0.12429, 0.19753), (0.54108, 0.46758), (0.81433, 0.66653)]
    assert np.allclose(load_warp(files / "warp.yaml").apply(POINTS), warped, atol=1e-5)


def test_coupons_keep_their_worth_and_the_ledger_goes_on(files):
    unspent, spent, demo = (files / "codes.txt").read_text().split()
    new = Booth(files / "rewards", PRIZES).play(reach(9)).code
    desk = Desk(files / "rewards")
    assert desk.daily_counts()["2030-05-17"].items() >= {"coupons": 3, "demos": 1, "redeemed": 1}.items()
    answers = [desk.redeem(code, datetime(2030, 5, 17, 14)) for code in (unspent, spent, demo, new)]
    assert [item.status for item in answers] == [Status.REDEEMED, Status.SPENT, Status.DEMO, Status.REDEEMED]
    prize = answers[0].prize
    assert (prize.serial, prize.value_cents, prize.day) == ("69C61B84CC", 100, date(2030, 5, 17))


def test_ledger_is_migrated_with_every_row_and_can_then_give_named_prizes(files):
    def rows():
        with closing(sqlite3.connect(files / "rewards/ledger.sqlite")) as database:
            widths = {"coupons": 10, "traces": 3, "refusals": 5, "counts": 3, "stock": 2}
            return [
                row[: widths[name]] for name in widths for row in database.execute(f"SELECT * FROM {name}")
            ]

    before, desk = rows(), Desk(files / "rewards")
    assert desk.check((files / "codes.txt").read_text().split()[0]).status is Status.VALID
    assert rows() == before
    booth = Booth(files / "rewards", replace(PRIZES, prize_list="prizes.yaml"))
    booth.issuer.books.restock([Listed(Text((("", "Tea"),)), 1.0, 5, vouchers=("007",))])
    assert desk.redeem(booth.play(reach(9)).code, booth.now).prize.voucher == "007"


def test_counts_and_switches_are_kept(files):
    days = DailyCounts(files / "counts.json").days()
    assert days == {"2030-05-17": {"strokes": 12}, "2030-05-18": {"catches": 3}}
    assert PrizeSwitch(files / "rewards", files).is_off


@pytest.mark.slow
def test_bag_replays_with_the_same_ink_and_catches(files, site_folder):
    pytest.importorskip("rclpy")
    assert main(["replay", str(files / "bag"), "--seconds", "22", "--json", str(files / "new.json")]) == 0
    old, new = (json.loads((files / name).read_text()) for name in ("replay.json", "new.json"))
    assert new.keys() >= old.keys()
    assert (new["version"], new["strokes_drawn"], len(new["catches"])) == (1, 2, 1)
    assert new["catches"][0]["position"] == pytest.approx(old["catches"][0]["position"], abs=0.01)
    assert new["catches"][0].keys() >= old["catches"][0].keys()
