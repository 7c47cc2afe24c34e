import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from support.console import start_console
from support.player import GENEROUS, Player, catch

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.cli.main import main
from water_wall_ros.rewards.desk import Desk, Status
from water_wall_ros.rewards.evidence import SITE_KEY_FILE
from water_wall_ros.rewards.settings import KeySettings
from water_wall_ros.rewards.switch import order_in
from water_wall_ros.venue.folders import console_folder


def test_node_waits_for_its_folder_gives_coupons_refuses_the_rest_and_survives_a_kill(wall):
    player = Player(wall)
    folder, win = player.folder, player.win
    folder.parent.mkdir()
    folder.write_text("a file in the way")
    node = wall.start_node("rewards", **GENEROUS)
    status = wall.health("rewards")[0]
    assert (status.level, status.message.startswith("No coupons")) == (status.ERROR, True)
    folder.unlink()
    first = win()
    assert not first.demo

    uneven = player.claim()
    uneven.trace_x = [0.0]
    for message in (msg.Catch(), uneven):
        wall.publisher(topics.CATCHES).publish(message)
    wall.until(lambda: wall.health("rewards")[1]["refusals"] == "2", "both are refused")
    status, values = wall.health("rewards")
    assert ("site.key" in status.message, "No coupons" in status.message) == (True, False)
    assert int(values["stock_left_cents"]) <= GENEROUS["daily_stock_cents"] - first.value_cents

    assert wall.set_parameter("rewards", "prizes", False).successful
    assert win().demo

    node.kill()
    wall.start_node("rewards", **GENEROUS)
    assert win().demo
    assert wall.set_parameter("rewards", "prizes", True).successful
    assert not win().demo
    assert main(["coupon", "redeem", first.code, "--namespace", wall.namespace]) == 0
    assert Desk(folder).verify(first.code).status is Status.SPENT
    assert (folder / SITE_KEY_FILE).read_text().split()[1] not in wall.log


@pytest.mark.slow
def test_prizes_stay_off_through_kills_and_hangs(wall):
    player = Player(wall)
    start = partial(wall.start_node, "rewards", **GENEROUS)
    node, (console, client) = start(), start_console(wall)

    def switch(value):
        return client.ask("/api/switch/prizes", {"value": value}).status

    def real_coupons():
        days = Desk(player.folder).daily_counts().values()
        return sum(day.get("coupons", 0) for day in days)

    def switch_on():
        wall.until(lambda: switch(True) == 200, "prizes come on")
        assert not player.win().demo
        wall.health("rewards")
        return real_coupons()

    # Switched off while it hangs with a catch waiting, behind a request to switch on, by a console that dies.
    paid = switch_on()
    assert switch(False) == 200
    claim, file = player.claim(), console_folder(wall.namespace) / "prizes-off"
    setter, earlier = wall.probe.create_client(SetParameters, "rewards/set_parameters"), order_in(file)
    wall.until(setter.service_is_ready, "rewards can be asked")
    node.send_signal(signal.SIGSTOP)
    request = SetParameters.Request(parameters=[Parameter("prizes", value=True).to_parameter_msg()])
    switched_on = setter.call_async(request)
    with ThreadPoolExecutor() as staff:
        staff.submit(switch, False)
        wall.until(lambda: order_in(file) != earlier, "the console holds prizes off")
        wall.publisher(topics.CATCHES).publish(claim)
        console.kill()
    node.send_signal(signal.SIGCONT)
    wall.until(switched_on.done, "the request to switch on is answered")
    assert player.win().demo
    assert real_coupons() == paid

    # Switched off while it is dead, and started again with no console. That is also release 1's file.
    console, client = start_console(wall)
    paid = switch_on()
    node.kill()
    with ThreadPoolExecutor() as staff:
        staff.submit(switch, False)
        wall.until(file.exists, "the console holds prizes off")
        console.kill()
    node = start()
    assert player.win().demo

    node.kill()
    file.unlink()
    start()
    assert player.win().demo
    assert real_coupons() == paid


@pytest.mark.slow
def test_the_console_switches_a_node_that_has_a_disk_of_its_own(wall, tmp_path):
    player = Player(wall)
    _, client = start_console(wall, env=os.environ | {"XDG_DATA_HOME": str(tmp_path / "other")})

    def held_off():
        return client.ask("/api/state").json["prizes_held_off"]

    assert client.ask("/api/switch/prizes", {"value": False}).status == 200
    wall.start_node("rewards", **GENEROUS)
    wall.until(lambda: "Prizes are off, as the staff left them" in wall.log, "the order arrives")
    assert player.win().demo
    assert wall.health("rewards")[0].message == "Giving demo coupons only"
    assert wall.set_parameter("rewards", "prizes", True).successful
    wall.until(lambda: not held_off(), "the console follows the parameter")
    assert not player.win().demo
    for value in (False, True):
        assert client.ask("/api/switch/prizes", {"value": value}).status == 200
        assert player.win().demo == held_off() == (not value)


def test_catch_on_the_wall_becomes_a_coupon(wall):
    catches, coupons = wall.listen(topics.CATCHES), wall.listen(topics.COUPONS)
    wall.start_node("rewards", **GENEROUS)
    wall.start_node("physics", showers=False)
    catch(wall, catches, wall.publisher(topics.POINTERS).publish)
    coupon = wall.until(lambda: coupons, "the catch wins a coupon")[0]
    assert not coupon.demo
    assert coupon.packet_id in [item.packet_id for item in list(catches)]
    assert Desk(KeySettings().folder(wall.namespace)).verify(coupon.code).status is Status.VALID
