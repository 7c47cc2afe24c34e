"""Real nodes on a data folder that is restored, deleted or moved."""

import shutil

import pytest
from support.console import start_console
from support.phones import write_prizes
from support.player import Player

from water_wall_ros.app.graph import topics
from water_wall_ros.cli.main import main


@pytest.mark.slow
def test_nothing_is_given_or_redeemed_twice_and_every_winner_is_paid(
    wall, site_folder, tmp_path, monkeypatch
):
    player, won = Player(wall), []
    prizes = write_prizes(tmp_path, vouchers=5000)  # `resume` sets a day's stock of them aside
    settings = {"prize_sources": ["camera"], "prize_list": prizes, "wins_per_player": 0}

    def start():
        started = wall.start_node("rewards", **settings), *start_console(wall)
        wall.health("rewards")
        return started

    def desk(action, code):
        return client.ask(f"/api/coupon/{action}", {"code": code}).json

    def win():
        won.append(player.win().code)
        vouchers = [desk("verify", code)["voucher"] for code in won]
        assert all(vouchers) and len(set(vouchers)) == len(won)
        assert client.ask("/api/prizes").json[0]["given"] == len(won)

    *nodes, client = start()
    win()
    early = shutil.copytree(site_folder, tmp_path / "early")
    win()
    assert desk("redeem", won[0])["status"] == "redeemed"

    def restore():
        shutil.rmtree(site_folder)
        shutil.copytree(early, site_folder)

    for mishap in (restore, lambda: shutil.rmtree(player.folder)):
        for node in nodes:
            node.kill()
            node.wait()
        mishap()
        *nodes, client = start()
        win()
        assert [desk("redeem", code)["status"] for code in (won[0], won[-2])] == ["spent", "redeemed"]

    # The console's own backup goes to a spare computer, which lacks the mirror and the last winner.
    assert client.ask("/api/backup.zip").status == 401
    client.token = next(site_folder.rglob("staff.token")).read_text().strip()
    (backup := tmp_path / "backup.zip").write_bytes(client.ask("/api/backup.zip").body)
    win()
    assert [wall.stop(node) for node in nodes] == [0, 0]
    for variable in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "spare" / variable))
    assert main(["restore", str(backup)]) == 0
    *nodes, client = start()
    wall.until(lambda: "coupon resume" in wall.health("rewards")[0].message, "Health says what to do", 20)
    answers = wall.listen(topics.ANSWERED)
    player = Player(wall)
    wall.until(lambda: answers or wall.publisher(topics.CATCHES).publish(player.claim()), "an answer", 20)
    assert all(coupon.demo for coupon in list(player.coupons))
    statuses = [desk("redeem", code)["status"] for code in (won[0], won[-1], won[-1])]
    assert statuses == ["spent", "redeemed", "spent"]
    assert main(["coupon", "resume", "--namespace", wall.namespace]) == 0
    wall.until(lambda: wall.health("rewards")[0].message == "Giving prizes", "it gives prizes again", 20)
    won.append(player.win().code)
    assert desk("verify", won[-1])["voucher"] not in [f"{number:06d}" for number in range(1, len(won))]
