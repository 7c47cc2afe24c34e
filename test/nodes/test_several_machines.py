"""One wall on four hosts: network namespaces on a bridge of their own, each with its own /dev/shm."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
from support.cameras import write_video
from support.clips import real_clip
from support.player import GENEROUS

from benchmarks.recovery import has_ended
from water_wall_ros.app.graph.network import join_network
from water_wall_ros.app.supervision.run_folder import parameter_text
from water_wall_ros.app.supervision.runner import node_command
from water_wall_ros.rewards.switch import CONSOLE_SILENT_S, FAR_CONSOLE_FILE

pytestmark = pytest.mark.slow

HOSTS = ("sensing", "physics", "left", "right")
WATCHER = Path(__file__).parents[1] / "support" / "watch_projector.py"
HOST_WATCHER = WATCHER.with_name("watch_host.py")
VISITOR = WATCHER.with_name("visit_host.py")


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


class Network:
    def __init__(self, wall):
        self._wall = wall
        self._prefix = f"wall{uuid.uuid4().hex[:6]}"
        self.switch = f"{self._prefix}-switch"

    def make(self):
        ip("netns", "add", self.switch)
        ip("-n", self.switch, "link", "add", "bridge0", "up", "type", "bridge", "mcast_snooping", "0")
        for number, name in enumerate(HOSTS, 1):
            host = f"{self._prefix}-{name}"
            ip("netns", "add", host)
            ip("-n", self.switch, "link", "add", f"to-{name}", "type", "veth", "peer", "eth0", "netns", host)
            ip("-n", self.switch, "link", "set", f"to-{name}", "master", "bridge0", "up")
            ip("-n", host, "link", "set", "lo", "up")
            ip("-n", host, "link", "set", "eth0", "up")
            self.set_address(name, number)

    def set_address(self, name, number):
        host = f"{self._prefix}-{name}"
        ip("-n", host, "address", "flush", "dev", "eth0")
        if number:
            ip("-n", host, "address", "add", f"192.0.2.{number}/24", "dev", "eth0")
            ip("-n", host, "route", "replace", "default", "dev", "eth0")

    def remove(self):
        for name in ("switch", *HOSTS):
            subprocess.run(["ip", "netns", "delete", f"{self._prefix}-{name}"], capture_output=True)

    def plug(self, name, plugged):
        ip("-n", self.switch, "link", "set", f"to-{name}", "up" if plugged else "down")

    def run(self, name, *command, **options):
        """Hosts share no memory, so each gets its own /dev/shm; otherwise DDS would skip the network."""
        memory = self._wall.folder / f"shm-{name}"
        memory.mkdir(exist_ok=True)
        script = 'mount --bind "$0" /dev/shm && exec "$@"'
        host = ["ip", "netns", "exec", f"{self._prefix}-{name}", "sh", "-c", script, memory]
        return self._wall.spawn([*host, sys.executable, *command], **options)

    def start(self, name, **arguments):
        words = [f"{key}:={value}" for key, value in ({"network": "subnet"} | arguments).items()]
        return self.run(name, "-m", "water_wall_ros.cli.main", "start", *words)


@pytest.fixture
def network(wall):
    if os.geteuid() != 0 or not shutil.which("ip"):
        pytest.skip("needs root and iproute2, to make network namespaces")
    network = Network(wall)
    try:
        try:
            network.make()
        except subprocess.CalledProcessError as error:
            pytest.skip(f"cannot make network namespaces: {error.stderr.decode().strip()}")
        yield network
    finally:
        network.remove()


@pytest.mark.alone
def test_clip_draws_on_both_projectors_and_one_that_was_cut_off_catches_up(wall, network):
    (wall.folder / "dry.yaml").write_text("spacing: 0.03\nemitters: [{from: 0.1, to: 0.2, speed: 1}]\n")
    (wall.folder / "site.yaml").write_text(
        """
        physics: {ink_lifetime: 600}
        renderer: {ink_colours: ["#00ff00"], idle_seconds: 0}
        /**/left/renderer: {viewport: [0, 0, 0.7, 1]}
        /**/right/renderer: {viewport: [0.3, 0, 1, 1]}
        """
    )
    network.start("physics", parts="physics", scene="dry.yaml", packets="false", params="site.yaml")
    for side in ("left", "right"):
        network.start(
            side, parts="projector", station=side, display="none", resolution="448x360", params="site.yaml"
        )
        network.run(side, WATCHER, side, wall.folder / f"{side}.json")

    def ink_pixels(side):
        path = wall.folder / f"{side}.json"
        return json.loads(path.read_text())["ink_pixels"] if path.exists() else None

    wall.until(lambda: ink_pixels("left") == 0 == ink_pixels("right"), "both projectors draw")
    clip = real_clip("pinch_drag_b").path.absolute()
    sensing = network.start("sensing", parts="sensing", station="door", camera=clip)
    wall.until(lambda: min(ink_pixels("left"), ink_pixels("right")) > 100, "both show the clip's ink")
    wall.stop(sensing)

    network.plug("right", False)
    cut = time.monotonic()
    assert network.run("left", WATCHER, "clear").wait(120) == 0
    wall.until(lambda: ink_pixels("left") == 0, "the left projector is cleared")
    time.sleep(max(cut + 10 - time.monotonic(), 0))
    assert ink_pixels("right") > 100, "it was not really cut off"
    network.plug("right", True)
    wall.until(lambda: ink_pixels("right") == 0, "the right projector catches up")
    assert network.run("left", WATCHER, "undo").wait(120) == 0
    wall.until(lambda: min(ink_pixels("left"), ink_pixels("right")) > 100, "both follow again")
    assert "starting it again" not in wall.log


def test_hosts_that_start_before_their_addresses_find_each_other_and_a_change_loses_no_frames(wall, network):
    (wall.folder / "drip.yaml").write_text("spacing: 0.03\nemitters: [{from: 0.1, to: 0.2, speed: 1}]\n")
    video = write_video(wall.folder / "door.avi", rate=8, size=(1280, 720))
    for name in HOSTS:
        network.set_address(name, None)
    launchers = [
        network.start("physics", parts="physics", scene="drip.yaml", packets="false"),
        network.start("left", parts="projector", station="left", display="none", resolution="320x180"),
        network.start("sensing", parts="sensing", station="door", camera=video, network="localhost"),
    ]

    def happens(host, what, reach):
        watcher = network.run(host, HOST_WATCHER, what, reach)
        wall.until(lambda: watcher.poll() is not None, f"{host} has {what}")
        assert watcher.returncode == 0

    happens("sensing", "frames", "localhost")
    wall.until(lambda: "Waiting for water" in wall.log, "the projector runs, and finds nobody")
    for first in (1, 11):
        nodes = [node for launcher in launchers for node in wall.children(launcher).values()]
        # One that is still loading will read the new addresses, and has no need to start again.
        before = [
            node for node in nodes if any("/dev/shm/fastrtps" in part.path for part in node.memory_maps())
        ]
        assert len(before) >= 3
        changed = time.monotonic()
        for number, name in enumerate(HOSTS, first):
            network.set_address(name, number)
        wall.until(lambda before=before: all(map(has_ended, before)), "every node starts again")
        happens("left", "water", "subnet")
        print(f"water {time.monotonic() - changed:.0f} s after the addresses came")
        happens("sensing", "frames", "localhost")
    assert "ended" not in wall.log


def test_rewards_that_is_cut_off_from_the_console_stops_paying_through_a_restart(wall, network):
    def on(host, *command, **options):
        home = {f"XDG_{kind}_HOME": str(wall.folder / host / kind) for kind in ("DATA", "STATE")}
        return network.run(host, *command, env=os.environ | home, **options)

    def start(host, node, **parameters):
        (path := wall.folder / f"{node}.yaml").write_text(parameter_text(parameters))
        return on(host, *node_command(node, "/water_wall", path)[1:])

    def ask(visitor, word):
        print(word, file=visitor.stdin, flush=True)
        return visitor.stdout.readline().strip()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ))
        join_network("subnet")
        rewards, console = (
            start("physics", "rewards", console_patience=4, **GENEROUS),
            start("left", "console"),
        )
        visitor, staff = (
            stack.enter_context(on(h, VISITOR, wall.folder, **pipes)) for h in ("physics", "left")
        )
        wall.until(lambda: list(wall.folder.rglob(FAR_CONSOLE_FILE)) and "8080" in wall.log, "they meet", 40)
        assert ask(visitor, "win") == "real"

        network.plug("left", False)
        assert ask(staff, "off") == "200"
        time.sleep(CONSOLE_SILENT_S)
        assert ask(visitor, "win") == "demo"
        assert "Coupons are demos, since the console cannot be heard" in ask(visitor, "health")
        rewards.kill()
        start("physics", "rewards", console_patience=4, **GENEROUS)
        assert ask(visitor, "win") == "demo"

        network.plug("left", True)
        wall.until(lambda: "cannot be heard" not in ask(visitor, "health"), "they meet again", 60)
        assert ask(visitor, "win") == "demo"
        wall.until(lambda: ask(staff, "on") == "200", "prizes come on", 30)
        assert ask(visitor, "win") == "real"
        assert console.poll() is None
