"""A node's main loop: all its callbacks, one at a time on the main thread.

Each wake-up of `SingleThreadedExecutor` rebuilds its wait set in Python: a timer of 60 Hz costs 0.037 of a
core there, and 0.013 here. So it is left only the rare work, services and parameters, and waits for that on a
thread of its own. Timers, subscriptions and guard conditions are served here, with a wait set as in rclpy's
`wait_for_message`.

`EventsExecutor` (rclpy 7.1.6) is as cheap, but has no guard conditions, and serves its events in order of
arrival. After 8 s behind a tracker that was slower than its camera, a service waited 1.6 s, against 0.06 s
here. `./run bench transport --only loops` repeats these trials.
"""

import math
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.subscription import Subscription

from water_wall_ros.base.threads import BRISK_SWITCH_S

T = TypeVar("T")


class Unscheduled(ReentrantCallbackGroup):
    """The executor leaves this group's members alone."""

    def can_execute(self, entity: Any) -> bool:
        return False


class Timer:
    """On the steady clock. Ticks that are missed are skipped."""

    def __init__(self, period_s: float, callback: Callable[[], None]) -> None:
        self.period_s, self._callback = period_s, callback
        self.reset()

    def reset(self) -> None:
        self.due = time.monotonic() + self.period_s

    def cancel(self) -> None:
        self.due = math.inf

    def tick(self, now: float) -> None:
        self.due += self.period_s * (1 + (now - self.due) // self.period_s)
        self._callback()


class _Waiter(threading.Thread):
    """Hands over one ready task at a time, or what went wrong, and waits again when that has been run."""

    def __init__(self, node: Node, group: Unscheduled) -> None:
        super().__init__(name="executor", daemon=True)
        self._task: Any = None
        self._no_task = threading.Lock()
        self._no_task.acquire()
        self._bell = node.create_guard_condition(self.run_task, group)
        self._turn = threading.Semaphore()
        self._closing = threading.Event()
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)

    def run(self) -> None:
        while self._turn.acquire() and not self._closing.is_set():
            try:
                self._task = self._executor.wait_for_ready_callbacks(None, None, self._closing.is_set)[0]
            except Exception as error:  # when closing, nobody reads it
                self._task = error
            self._no_task.release()
            self._bell.trigger()

    def close(self) -> None:
        self._closing.set()
        self._turn.release()
        self._executor.wake()
        self.join()
        if not self._no_task.locked() and not isinstance(self._task, Exception):
            self._task.cancel()  # or Python would warn of a coroutine that was never run
        self._executor.shutdown()

    def run_task(self, timeout_s: float = 0.0) -> None:
        if not self._no_task.acquire(timeout=timeout_s):
            return
        task = self._task
        if isinstance(task, Exception):
            raise task
        task()
        if task.exception():
            raise task.exception()
        self._turn.release()


def spin(node: Node, group: Unscheduled, timers: list[Timer], stopped: Callable[[], bool]) -> None:
    """Timers and `group`'s members take turns, so neither starves. One timer must always be running."""
    waiter = _Waiter(node, group)
    waiter.start()
    try:
        while not stopped():
            timeout_s = max(min(timer.due for timer in timers) - time.monotonic(), 0.0)
            if len(group.entities) > 1:
                _serve(node, group, timeout_s)
            else:  # it holds only the waiter's bell, and a lock is cheaper to wait on
                waiter.run_task(timeout_s)
            _tick_due(timers)
    finally:
        waiter.close()


def meanwhile(timers: list[Timer], work: Callable[[], T]) -> T:
    """For a service's or parameter's callback: does long work on another thread, while the timers go on."""
    usual_interval_s = sys.getswitchinterval()
    sys.setswitchinterval(BRISK_SWITCH_S)
    try:
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(work)
            while not wait([result], max(min(timer.due for timer in timers) - time.monotonic(), 0.002)).done:
                _tick_due(timers)
            return result.result()
    finally:
        sys.setswitchinterval(usual_interval_s)


def _tick_due(timers: list[Timer]) -> None:
    """Each once, the longest overdue first, so that a heartbeat never waits for more than one slow image."""
    now = time.monotonic()
    for timer in sorted(timers, key=lambda timer: timer.due):
        if now >= timer.due:
            timer.tick(time.monotonic())


def _serve(node: Node, group: Unscheduled, timeout_s: float) -> None:
    subscriptions: list[Subscription] = [item for item in node.subscriptions if item.callback_group is group]
    guards: list[GuardCondition] = [item for item in node.guards if item.callback_group is group]
    wait_set = rclpy_implementation.WaitSet(len(subscriptions), len(guards), 0, 0, 0, 0, node.context.handle)
    for subscription in subscriptions:
        wait_set.add_subscription(subscription.handle)
    for guard in guards:
        wait_set.add_guard_condition(guard.handle)
    wait_set.wait(math.ceil(timeout_s * 1e9))
    for index, subscription in enumerate(subscriptions):
        # An earlier callback may have destroyed it.
        ready = wait_set.is_ready("subscription", index) and subscription in node.subscriptions
        if ready and (taken := subscription.handle.take_message(subscription.msg_type, False)):
            subscription.callback(*taken)
    for index, guard in enumerate(guards):
        if wait_set.is_ready("guard_condition", index):
            guard.callback()
