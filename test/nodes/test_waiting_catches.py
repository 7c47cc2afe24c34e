"""A catch outlasts whatever happens to `rewards`."""

import signal
import sys
import time

import pytest
from support.player import GENEROUS, catch

from water_wall_ros.app.graph import topics
from water_wall_ros.app.supervision.run_folder import parameter_text
from water_wall_ros.rewards.desk import Desk, Status
from water_wall_ros.rewards.issuer import NONCE_LIFE_S
from water_wall_ros.rewards.settings import KeySettings

DIES_BEFORE_ANSWERING = """
import os
from water_wall_ros.nodes import rewards
rewards.RewardsNode._announce = lambda *_: os.kill(os.getpid(), 9)
rewards.main()
"""


@pytest.mark.slow
def test_a_catch_waits_for_a_node_that_is_late_killed_or_hung_and_wins_once(wall):
    catches, coupons, pulses = map(wall.listen, (topics.CATCHES, topics.COUPONS, topics.FEEDBACK))
    repeats, desk = wall.listen(topics.WAITING_CATCHES), Desk(KeySettings().folder(wall.namespace))
    (scene := wall.folder / "dry.yaml").write_text("size: [3.2, 1.8]")
    wall.start_node("physics", showers=False, scene=str(scene))
    send = wall.publisher(topics.POINTERS).publish

    def paid():
        return sum(day.get("coupons", 0) for day in desk.daily_counts().values())

    def all_are_answered():
        wall.until(lambda: len(coupons) >= len(catches), "the catch is answered", 15)
        assert len(coupons) == len(catches)

    catch(wall, catches, send)
    node = wall.start_node("rewards", **GENEROUS)
    all_are_answered()

    node.send_signal(signal.SIGSTOP)
    stopped = time.monotonic()
    catch(wall, catches, send)
    time.sleep(max(stopped + NONCE_LIFE_S + 0.5 - time.monotonic(), 0))
    node.send_signal(signal.SIGCONT)
    all_are_answered()

    node.kill()
    catch(wall, catches, send)
    (parameters := wall.folder / "dying.yaml").write_text(parameter_text(GENEROUS))
    words = ["--ros-args", "-r", f"__ns:={wall.namespace}", "--params-file", parameters]
    assert wall.spawn([sys.executable, "-c", DIES_BEFORE_ANSWERING, *words]).wait(30) == -signal.SIGKILL
    assert paid() == len(catches) == len(coupons) + 1
    wall.start_node("rewards", **GENEROUS)
    all_are_answered()

    for message in (*list(catches), *list(repeats)):
        wall.publisher(topics.WAITING_CATCHES).publish(message)
    repeats.clear()
    wall.until(lambda: "refused_replayed" in wall.health("rewards")[1], "the copies are refused", 10)
    assert [coupon.packet_id for coupon in coupons] == [item.packet_id for item in catches]
    assert all(desk.verify(coupon.code).status is Status.VALID for coupon in coupons)
    assert paid() == len(catches) == sum(pulse.intensity for pulse in pulses)
    assert not any("refused" in day for day in desk.daily_counts().values())
    repeats.clear()
    time.sleep(1.5)
    assert not repeats
