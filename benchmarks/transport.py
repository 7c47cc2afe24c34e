"""Tries Fast DDS's transports and rclpy's executors with small processes, apart from the wall."""

import argparse
import array
import multiprocessing
import os
import re
import signal
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import rclpy
from rcl_interfaces.srv import ListParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import serialize_message
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image

from water_wall_ros.app.graph.network import PROFILE, join_network, shipped_profile
from water_wall_ros.app.supervision.shared_memory import fitted_profile, remove_dead_segments
from water_wall_ros.nodes.shell.loop import Timer, Unscheduled, spin

NAME = f"transport_{os.getpid()}"
# A stock kernel gives an unprivileged socket no more than this.
STOCK_BUFFERS = "<sendBufferSize>212992</sendBufferSize><receiveBufferSize>212992</receiveBufferSize>"
TCP = (
    f"<type>TCPv4</type>{STOCK_BUFFERS}<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"
    "<listening_ports><port>0</port></listening_ports><enable_tcp_nodelay>true</enable_tcp_nodelay>"
    "<calculate_crc>false</calculate_crc><check_crc>false</check_crc>"
)
TCP_LOCATOR = "<locator><tcpv4><address>127.0.0.1</address></tcpv4></locator>"
TRANSPORTS = ("shared memory", "UDP", "UDP, reliable", "TCP")
WATER_BYTES = 200_000
# One that has heard nothing for this long is deaf. Fast DDS's own repairs take up to 4 s.
DEAF_S = 8.0

FORK = multiprocessing.get_context("fork")
# In memory that the processes share, with no lock that a killed one could keep.
SENT, ANSWER_S = FORK.RawValue("d"), FORK.RawValue("d")
HEARD_AT, HEARD = FORK.RawArray("d", 8), FORK.RawArray("i", 8)
DELAYS = FORK.RawArray("d", 1000)
# Where a serialized image has its stamp. Here that holds the steady clock's time.
STAMP = struct.Struct("=4xd")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=TRIALS, help="one of the trials")
    parser.add_argument("--rounds", type=int, default=50, help="of kills, and of stalls")


def run(arguments: argparse.Namespace) -> int:
    join_network("localhost")
    for name in [arguments.only] if arguments.only else TRIALS:
        TRIALS[name](arguments.rounds)
    return 0


def profile_for(transport: str) -> str:
    profile = shipped_profile("localhost").read_text()
    if transport.startswith("UDP"):
        profile = re.sub(r"(<userTransports>)\s*<transport_id>shared_memory</transport_id>", r"\1", profile)
        return profile.replace("<type>UDPv4</type>", f"<type>UDPv4</type>{STOCK_BUFFERS}")
    if transport == "TCP":
        profile = re.sub(r"<type>SHM</type>\s*<segment_size>\d+</segment_size>", TCP, profile)
        locators = f"<defaultUnicastLocatorList>{TCP_LOCATOR}</defaultUnicastLocatorList>"
        return profile.replace("<builtin>", f"{locators}<builtin>")
    return profile


class Processes(ExitStack):
    """Forks them, which is far cheaper than a new Python, and ends them all."""

    def __init__(self, transport: str = "shared memory", own_ports: bool = True) -> None:
        super().__init__()
        self._profile = Path(self.enter_context(tempfile.TemporaryDirectory()), "profile.xml")
        self._profile.write_text(profile_for(transport))
        self._ports = fitted_profile if own_ports else nullcontext
        self.callback(remove_dead_segments)

    def fork(self, work: Callable[[], object]) -> Any:
        process = FORK.Process(target=work, daemon=True)
        process.start()
        self.callback(end, process)
        return process

    def node(self, work: Callable[..., None], *arguments: object) -> Any:
        def live() -> None:
            os.environ[PROFILE] = str(self._profile)
            words = ["--ros-args", "--disable-external-lib-logs"]
            rclpy.init(args=words, signal_handler_options=SignalHandlerOptions.NO)
            with self._ports():
                node = Node(work.__name__, namespace=NAME, enable_rosout=False)
            work(node, *arguments)

        return self.fork(live)

    def keep_busy(self, loops: int) -> None:
        for _ in range(loops):
            self.fork(lambda: all(iter(lambda: True, False)))


def end(process: Any) -> None:
    process.kill()
    process.join()


def publish(node: Node, size: int, rate: float) -> None:
    publisher = node.create_publisher(Image, "image", 1)
    data, due = bytearray(serialize_message(Image(data=array.array("B", bytes(size))))), time.monotonic()
    while True:
        struct.pack_into("d", data, 4, time.monotonic())
        publisher.publish(bytes(data))
        SENT.value += 1
        due = max(due + 1 / rate, time.monotonic() - 1 / rate)
        time.sleep(max(due - time.monotonic(), 0))


def listen(node: Node, number: int, reliable: bool = False) -> None:
    def note(data: bytes) -> None:
        HEARD_AT[number] = STAMP.unpack_from(data)[0]
        if number == 0:
            DELAYS[HEARD[0] % len(DELAYS)] = time.monotonic() - HEARD_AT[0]
        HEARD[number] += 1

    policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
    node.create_subscription(Image, "image", note, QoSProfile(depth=1, reliability=policy), raw=True)
    rclpy.spin(node)


def deaf_among(listeners: int) -> list[int]:
    """Those that hear nothing that is sent from now on."""
    start = time.monotonic()
    while min(HEARD_AT[:listeners]) < start and time.monotonic() < start + DEAF_S:
        time.sleep(0.01)
    return [number for number in range(listeners) if HEARD_AT[number] < start]


@contextmanager
def cores_of(*processes: Any) -> Iterator[list[float]]:
    def used() -> float:
        return float(sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes))

    cores: list[float] = []
    before, start = used(), time.monotonic()
    yield cores
    cores.append((used() - before) / (time.monotonic() - start))


def try_frames(_: int) -> None:
    """A camera and two trackers. Last, one tracker hangs."""
    for height, loops, transport in product((720, 1080), (0, 3), TRANSPORTS):
        with Processes(transport) as processes:
            listeners = [processes.node(listen, number, "reliable" in transport) for number in range(2)]
            camera = processes.node(publish, 3 * height * height * 16 // 9, 30)
            deaf_among(2)
            processes.keep_busy(loops)
            HEARD[0] = SENT.value = 0
            with cores_of(camera, *listeners) as cores:
                time.sleep(3)
            heard, sent, delay_s = HEARD[0], SENT.value, np.median(DELAYS[: HEARD[0]] or np.nan)
            os.kill(listeners[1].pid, signal.SIGSTOP)
            time.sleep(1)
            print(
                f"{height}p, {loops} busy loops, {transport}: {heard} of {sent:.0f} frames, "
                f"{1e3 * delay_s:.0f} ms late, {cores[0]:.2f} cores; "
                f"{SENT.value - sent:.0f} of 30 sent while a subscriber hangs",
                flush=True,
            )


def try_kills(rounds: int) -> None:
    """A subscriber is killed and started again, and then its publisher."""
    for own_ports in (False, True):
        deaf, waits = {"subscriber": 0, "publisher": 0}, []
        with Processes(own_ports=own_ports) as processes:
            starts: dict[str, Any] = {"subscriber": (listen, 0), "publisher": (publish, WATER_BYTES, 500)}
            running = {name: processes.node(*start) for name, start in starts.items()}
            for _, name in product(range(rounds), starts):
                deaf_among(1)
                end(running[name])
                remove_dead_segments()
                running[name], started = processes.node(*starts[name]), time.monotonic()
                if deaf_among(1):
                    deaf[name] += 1
                    for process in running.values():
                        end(process)
                    running = {name: processes.node(*start) for name, start in starts.items()}
                elif name == "subscriber":
                    waits.append(time.monotonic() - started)
        print(
            f"{'own' if own_ports else 'usual'} ports, {rounds} rounds: deaf after {deaf['subscriber']} of "
            f"its restarts and {deaf['publisher']} of the publisher's; it hears in {np.median(waits):.1f} s",
            flush=True,
        )


def try_stalls(rounds: int) -> None:
    """Subscribers stand still for so long that Fast DDS gives up their ports, and they make new ones."""
    deaf, count = 0, len(HEARD)
    with Processes() as processes:
        listeners = [processes.node(listen, number) for number in range(count)]
        for _ in range(3):
            processes.node(publish, WATER_BYTES, 100)
        processes.keep_busy(2)
        deaf_among(count)
        for _ in range(rounds):
            for number, seconds in ((signal.SIGSTOP, 3.2), (signal.SIGCONT, 0.5)):
                for listener in listeners:
                    os.kill(listener.pid, number)
                time.sleep(seconds)
            for index in deaf_among(count):
                deaf += 1
                end(listeners[index])
                listeners[index] = processes.node(listen, index)
    print(f"deaf after {deaf} of {rounds * count} stalls", flush=True)


def serve(node: Node, loop: str, work_s: float | None) -> None:
    """Has a timer of 60 Hz, or a subscription whose callback takes `work_s`."""
    group = Unscheduled()
    if work_s is not None:
        members = group if loop == "own loop" else None
        node.create_subscription(Image, "image", lambda _: time.sleep(work_s), 1, callback_group=members)
    timer = Timer(1 / 60 if work_s is None else 1.0, lambda: None)
    if loop == "own loop":
        spin(node, group, [timer], lambda: False)
    executor = SingleThreadedExecutor() if loop == "SingleThreadedExecutor" else EventsExecutor()
    executor.add_node(node)
    while True:
        executor.spin_once(max(timer.due - time.monotonic(), 0.0))
        if time.monotonic() >= timer.due:
            timer.tick(time.monotonic())


def ask(node: Node) -> None:
    client = node.create_client(ListParameters, "serve/list_parameters")
    while client.wait_for_service():
        time.sleep(0.5)
        start = time.monotonic()
        rclpy.spin_until_future_complete(node, client.call_async(ListParameters.Request()), timeout_sec=5)
        ANSWER_S.value = time.monotonic() - start


def try_loops(_: int) -> None:
    """What each costs, and how long a service waits behind a tracker that is slower than its camera."""
    for loop in ("own loop", "SingleThreadedExecutor", "EventsExecutor"):
        costs = []
        for work_s in (None, 0.0, 0.05):
            with Processes() as processes:
                processes.node(publish, 0, 30)
                server = processes.node(serve, loop, work_s)
                if work_s:
                    processes.node(ask)
                time.sleep(2)
                with cores_of(server) as cores:
                    time.sleep(6)
                costs.append(cores[0])
        print(
            f"{loop}: {costs[0]:.3f} cores for the timer and {costs[1]:.3f} for the subscription; "
            f"a service waits {ANSWER_S.value:.2f} s",
            flush=True,
        )


TRIALS = {"frames": try_frames, "kills": try_kills, "stalls": try_stalls, "loops": try_loops}
