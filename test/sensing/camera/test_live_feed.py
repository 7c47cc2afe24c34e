import threading
import time

import numpy as np
import pytest

from water_wall_ros.sensing.camera.live_feed import STUCK_S, LiveFeed, StuckReadError


class Device:
    """Its `state` is live, unplugged, blocked or frozen."""

    rate, is_recording, warnings = 30.0, False, ()

    def __init__(self, state):
        self.state = state
        self.opened = self.closed = self.level = 0
        self.unblocked = threading.Event()

    def open(self):
        if self.state == "unplugged":
            raise OSError("it is not plugged in")
        self.opened += 1
        return self

    def read(self):
        time.sleep(0.0005)
        if self.state == "blocked":
            self.unblocked.wait()
        self.level += self.state == "live"
        return None if self.state == "unplugged" else np.full((4, 4, 3), self.level % 256, np.uint8)

    def close(self):
        self.closed += 1


class Bench:
    """Supervises a feed on a clock that runs far faster than the real one."""

    def __init__(self):
        self.device, self.pictures, self.now = Device("live"), [], 0.0
        self.feed = LiveFeed(self.device.open, lambda picture, live: self.pictures.append(picture), 3.0)

    def until(self, condition, step=0.05):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self.now += step
            self.feed.supervise(self.now)
            time.sleep(0.002)

    def until_flowing(self):
        self.device.state = "live"
        self.pictures.clear()
        self.until(lambda: len(self.pictures) > 3 and not self.feed.problem)


@pytest.fixture
def bench():
    running = Bench()
    yield running
    running.device.unblocked.set()
    running.feed.close()


def test_late_device_is_waited_for(bench):
    bench.device.state = "unplugged"
    bench.until(lambda: bench.feed.problem == "it is not plugged in" and bench.now > 5)
    assert not bench.pictures
    bench.until_flowing()


def test_unplugged_device_is_closed_and_comes_back(bench):
    bench.until_flowing()
    bench.device.state = "unplugged"
    bench.until(lambda: bench.feed.problem == "it is not plugged in")
    bench.until(lambda: bench.device.closed == bench.device.opened)
    bench.until_flowing()


def test_blocked_read_is_left_behind_and_closed_when_it_returns(bench):
    bench.until_flowing()
    bench.device.state = "blocked"
    bench.until(lambda: bench.feed.problem == "it does not answer")
    bench.until_flowing()
    bench.device.unblocked.set()
    bench.until(lambda: bench.device.closed == bench.device.opened - 1)


def test_read_that_never_returns_asks_for_a_new_process(bench):
    bench.until_flowing()
    bench.device.state = "blocked"
    bench.until(lambda: bench.feed.problem == "it does not answer")
    with pytest.raises(StuckReadError):
        bench.feed.supervise(bench.now + STUCK_S + 1)


def test_repeated_frame_is_held_back_and_the_device_opened_again(bench):
    bench.device.state = "frozen"
    bench.until(lambda: "repeats one picture" in bench.feed.problem and bench.device.opened > 1)
    assert len(bench.pictures) <= bench.device.opened
    bench.until_flowing()


def test_dark_hall_is_not_opened_again_and_again(bench):
    bench.device.state = "frozen"
    bench.until(lambda: bench.now > 100, step=0.2)
    assert 2 <= bench.device.opened <= 10


def test_released_device_is_closed_and_opens_again_without_a_complaint(bench):
    bench.until_flowing()
    bench.feed.release(bench.now)
    deadline = time.monotonic() + 60
    while not bench.device.closed and time.monotonic() < deadline:
        time.sleep(0.002)
    assert (bench.device.opened, bench.device.closed, bench.feed.problem) == (1, 1, "")
    bench.now += 12 * 3600
    bench.until_flowing()
    assert bench.device.opened == 2
