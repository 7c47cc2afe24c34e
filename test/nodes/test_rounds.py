import os
import time
from datetime import datetime, timedelta, timezone

import pytest
from support.console import start_console
from support.osc import free_port, message, udp_socket
from support.phones import write_prizes
from support.player import Player
from support.render import read_codes, virtual_desktop

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.rounds import Phase


def test_round_starts_from_ros_http_osc_and_the_timetable_and_a_refusal_says_why(wall, tmp_path):
    (tmp_path / "dry.yaml").write_text("size: [3.2, 1.8]")
    wall.start_node("physics", scene=str(tmp_path / "dry.yaml"), round_length=600.0)
    (_, staff), rounds = start_console(wall), wall.listen(topics.ROUND, 1)
    notices = wall.listen(topics.NEXT_ROUND_IN, 1)

    def end_the_round_that_starts():
        wall.until(lambda: rounds and rounds[-1].phase, "a round starts")
        assert "under way" in wall.call(topics.START_ROUND).message
        assert wall.set_parameter("physics", "packets", False).successful
        wall.until(lambda: rounds[-1].phase == Phase.IDLE, "it ends")
        assert wall.set_parameter("physics", "packets", True).successful

    assert wall.call(topics.START_ROUND).success
    ahead_s = -int(time.time()) % 60  # in this time zone a minute has just begun
    wall.start_node("show", env=os.environ | {"TZ": f"XXX-0:00:{ahead_s:02}"}, osc_port=(port := free_port()))
    wall.until(lambda: staff.ask("/api/round").json["phase"] != "idle", "the console sees it")
    end_the_round_that_starts()
    wall.until(lambda: staff.ask("/api/command/start_round", {}).status == 200, "the console starts one")
    end_the_round_that_starts()
    assert wall.set_parameter("show", "round_every", 1).successful
    wall.until(lambda: rounds[-1].phase, "the timetable starts one")
    assert wall.set_parameter("show", "round_every", 0).successful
    end_the_round_that_starts()
    later = datetime.now(timezone(timedelta(seconds=ahead_s))) + timedelta(minutes=30)
    assert wall.set_parameter("show", "round_times", [f"{later:%H:%M}"]).successful
    wall.until(lambda: notices and 1500 < notices[-1].data <= 1800, "the next is announced")
    with udp_socket() as desk:
        desk.sendto(message("/water_wall/start_round").dgram, ("127.0.0.1", port))
    wall.until(lambda: rounds[-1].phase, "OSC starts one")
    wall.set_parameter("physics", "paused", True)
    refusal = staff.ask("/api/command/start_round", {}, {"Accept-Language": "zh"})
    assert (refusal.status, "已暂停" in refusal.body.decode()) == (409, True)


@pytest.mark.slow
def test_coupon_outlasts_the_renderer_until_it_has_been_shown(wall, tmp_path):
    player, awards = Player(wall), wall.listen(topics.AWARDS, 1)
    wall.start_node("rewards", prize_sources=["camera"], prize_list=write_prizes(tmp_path))
    code = player.win().code  # with no renderer at all
    with virtual_desktop(tmp_path) as desktop:
        renderer = wall.start_node("renderer", env=desktop.env, coupon_seconds=600)
        wall.until(lambda: code in read_codes(desktop.screenshot()), "it is shown")
        renderer.kill()
        wall.until(lambda: not read_codes(desktop.screenshot()), "the window has gone")
        wall.start_node("renderer", env=desktop.env, coupon_seconds=8)
        wall.until(lambda: code in read_codes(desktop.screenshot()), "it is shown again")
        wall.until(lambda: not awards[-1].awards, "it has had its time")
