"""Simulated phones, on real nodes."""

import asyncio
import time
from contextlib import suppress
from functools import partial

import aiohttp
import pytest
from support.osc import free_port
from support.phones import write_prizes

from benchmarks.phones.phone import SimulatedPhone, make_certificate, wandering
from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.rounds import Phase
from water_wall_ros.venue.phones.connection import REPLACED, TURN_OVER


class Crowd:
    def __init__(self, wall, folder, **parameters):
        self.wall, self.phones, self.tasks = wall, [], []
        self.links, tls = wall.listen(topics.JOIN_LINK, 1), make_certificate(folder)
        self.certificate = tls["certificate"]
        self.start_console = partial(
            wall.start_node, "console", phones=True, console_port=0, **tls, **parameters
        )
        self.console = self.start_console()
        wall.until(lambda: self.links, "there is a join code")

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, *(phone.close() for phone in self.phones), return_exceptions=True)

    async def join(self):
        self.phones.append(SimulatedPhone(self.links[-1].data, self.certificate))
        return await self.phones[-1].join()

    def play(self, phone, path=None):
        self.tasks.append(asyncio.create_task(phone.play(path)))
        return self.tasks[-1]

    async def until(self, condition, what):
        return await asyncio.to_thread(self.wall.until, condition, what)


def test_thirty_play_a_round_the_next_waits_and_bad_ones_lose_only_their_own_seats(wall, tmp_path):
    (tmp_path / "dry.yaml").write_text("size: [3.2, 1.8]")
    wall.start_node("physics", scene=str(tmp_path / "dry.yaml"), round_countdown=0.0, round_length=600.0)
    wall.start_node("gesture")
    wall.start_node("rewards", prize_sources=["phones"], prize_list=write_prizes(tmp_path))
    rounds = wall.listen(topics.ROUND, 1)
    shown = [wall.listen(topic) for topic in (topics.COUPONS, topics.AWARDS, topics.HANDS)]
    assert wall.call(topics.START_ROUND).success

    async def scenario():
        async with Crowd(wall, tmp_path, phone_port=0) as crowd:
            for seed in range(31):
                crowd.play(await crowd.join(), wandering(seed))
            *players, late = crowd.phones
            await crowd.until(lambda: late.state.get("waiting") == 1, "the thirty-first is told to wait")
            await crowd.until(lambda: len(rounds[-1].players) == 30, "thirty play")
            assert {item.name for item in rounds[-1].players} == {phone.state["name"] for phone in players}
            await crowd.until(lambda: sum(bool(phone.state["coupons"]) for phone in players) >= 3, "some win")
            won = [coupon["voucher"] for phone in players for coupon in await phone.coupons()]
            assert len(set(won)) == len(won) >= 3

            silent, flooding = players[:2]
            for task in crowd.tasks[:2]:
                task.cancel()
            crowd.play(later := await crowd.join())
            with suppress(ConnectionError):
                for _ in range(2000):
                    await flooding.socket.send_json({})
            await crowd.until(lambda: "phase" in late.state and "phase" in later.state, "both get a seat")
            async for _ in silent.socket:
                pass
            assert not any(task.done() for task in crowd.tasks[2:])

    asyncio.run(scenario())
    assert rounds[-1].phase == Phase.PLAYING
    assert not any(shown)


def test_pass_outlasts_the_console_but_not_its_turn_and_the_port_offers_nothing_of_the_staffs(wall, tmp_path):
    async def scenario():
        async with Crowd(wall, tmp_path, phone_port=free_port(), join_seconds=8.0, turn_minutes=0.6) as crowd:
            old_link, phone = crowd.links[-1].data, await crowd.join()
            began, playing = time.monotonic(), crowd.play(phone)
            name = await crowd.until(lambda: phone.state.get("name"), "it has a name")
            first_socket = phone.socket
            await phone.connect()
            await playing
            assert first_socket.close_code == REPLACED
            for path in ("state", "round", "prizes.csv", "picture/wall"):
                assert (await phone.session.get(f"{phone.site}/api/{path}")).status == 404

            crowd.console.kill()
            await asyncio.to_thread(crowd.console.wait)
            await asyncio.sleep(0.2)
            crowd.links.clear()
            crowd.start_console()
            await crowd.until(lambda: crowd.links, "the console is back")
            await crowd.play(await phone.connect())
            assert (phone.state["name"], phone.socket.close_code) == (name, TURN_OVER)
            assert time.monotonic() - began > 30
            wall.publisher(topics.ROUND).publish(msg.Round(phase=msg.Round.PLAYING, seconds_left=30.0))
            await asyncio.sleep(0.5)
            phone.state = {}
            await crowd.play(await phone.connect())
            assert (phone.state, phone.socket.close_code) == ({}, TURN_OVER)
            crowd.phones.append(at_home := SimulatedPhone(old_link, crowd.certificate))
            with pytest.raises(aiohttp.ClientResponseError, match="409"):
                await at_home.join()

    asyncio.run(scenario())
