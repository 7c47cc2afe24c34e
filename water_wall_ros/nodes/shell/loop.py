"""A node's main loop: its timers, and the callbacks of rclpy's executor, one at a time on the main thread.

Each wake-up of the executor rebuilds its wait set in Python, which takes about half a millisecond. So timers
are kept here, and the executor does its waiting on a thread of its own, where a timer does not disturb it.
"""

import math
import threading
import time
from collections.abc import Callable
from queue import Empty, Queue
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node


class Timer:
    """On the steady clock. Ticks that are missed are skipped."""

    def __init__(self, period_s: float, callback: Callable[[], None]) -> None:
        self._period_s, self._callback = period_s, callback
        self.reset()

    def reset(self) -> None:
        self.due = time.monotonic() + self._period_s

    def cancel(self) -> None:
        self.due = math.inf

    def tick(self, now: float) -> None:
        self.due += self._period_s * (1 + (now - self.due) // self._period_s)
        self._callback()


class _Waiter(threading.Thread):
    """Hands over one ready task at a time, or what went wrong, and waits again when that has been run."""

    def __init__(self, node: Node) -> None:
        super().__init__(name="executor", daemon=True)
        # Not a SimpleQueue: on Python 3.10 and 3.11, its `get` can wait for ever when the timeout is tiny.
        self.ready: Queue[Any] = Queue()
        self.turn = threading.Semaphore()
        self._closing = threading.Event()
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)

    def run(self) -> None:
        while self.turn.acquire() and not self._closing.is_set():
            try:
                self.ready.put(self._executor.wait_for_ready_callbacks(None, None, self._closing.is_set)[0])
            except Exception as error:  # when closing, nobody reads it
                self.ready.put(error)

    def close(self) -> None:
        self._closing.set()
        self.turn.release()
        self._executor.wake()
        self.join()
        if not self.ready.empty() and not isinstance(task := self.ready.get(), Exception):
            task.cancel()  # or Python would warn of a coroutine that was never run
        self._executor.shutdown()


def spin(node: Node, timers: list[Timer], stopped: Callable[[], bool]) -> None:
    """Timers and callbacks take turns, so neither can starve the other. One timer must always be running."""
    waiter = _Waiter(node)
    waiter.start()
    try:
        while not stopped():
            try:
                task = waiter.ready.get(timeout=max(min(timer.due for timer in timers) - time.monotonic(), 0))
            except Empty:
                pass
            else:
                _run(task)
                waiter.turn.release()
            timer, now = min(timers, key=lambda timer: timer.due), time.monotonic()
            if now >= timer.due:
                timer.tick(now)
    finally:
        waiter.close()


def _run(task: Any) -> None:
    if isinstance(task, Exception):
        raise task
    task()
    if task.exception():
        raise task.exception()
