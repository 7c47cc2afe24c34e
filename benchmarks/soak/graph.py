"""The whole graph, under visitors and faults.

Damage to files comes before the clock starts. Kills and hangs come before and after the middle stretch.
Through that stretch every process lives on, under the milder faults, and so its memory can be followed.
Scenes differ in size and in the code that they load, so it is read in one, after all were looked at.
"""

import math
import os
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import numpy as np
from geometry_msgs.msg import Point
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from benchmarks.harness import TIMEOUT_S, Process, Wall
from benchmarks.recovery import FAULTS, NODES, WholeWall
from benchmarks.scratch import scratch_wall
from benchmarks.soak import room
from benchmarks.soak.crowd import Crowd
from benchmarks.soak.memory import own_bytes
from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.state import Layout
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.convert.shapes import shape_to_message
from water_wall_ros.nodes.convert.water import water_from_message
from water_wall_ros.nodes.shell.base import qos_profile
from water_wall_ros.nodes.shell.inbox import Inbox
from water_wall_ros.scene.file import DEFAULT_SCENE, scene_path, shipped_scenes

HOME_SCENE = "mill"
TICK_S = 1 / 30
FAULT_PERIOD_S = 10.0
# Shares of the run: the end of the first kills, the end of the warm-up, and the start of the last kills.
CALM_FROM, WARM_FROM, CALM_UNTIL = 0.1, 0.3, 0.9


def soak_graph(seconds: float, seed: int) -> tuple[dict[str, list[int]], list[str]]:
    """Returns each process's memory after warm-up, in bytes, and what went wrong."""
    rng = np.random.default_rng(seed)
    memory: dict[str, list[int]] = defaultdict(list)
    pids: dict[str, set[int]] = defaultdict(set)
    problems = []
    with (
        patch.dict(os.environ, SDL_AUDIODRIVER="dummy"),
        room.Projector() as projector,
        scratch_wall() as wall,
    ):
        readers = room.make_site(wall, scene_path(DEFAULT_SCENE).read_text())
        environment = os.environ | {"DISPLAY": projector.display}
        projector.switch_on()
        launcher = wall.start(environment, camera="sim", params="site.yaml", display="auto")
        faults, crowd = _Faults(wall, launcher, readers, rng), Crowd(Layout().size, rng)
        problems += faults.strike_from_outside()
        faults.lose_screen(projector)
        water = Inbox(wall.probe, topics.WATER.type, topics.WATER.name, qos_profile(topics.WATER, True), None)
        pointers, obstacles = wall.publisher(topics.POINTERS), wall.publisher(topics.OBSTACLES)
        started = next_fault = next_look = time.monotonic()
        while (share := (time.monotonic() - started) / seconds) < 1:
            pointers.publish(pointers_to_message(crowd.pointers(TICK_S), Header()))
            shapes = [shape_to_message(shape, number) for number, shape in crowd.obstacles().items()]
            obstacles.publish(msg.ObstacleArray(source="robot", obstacles=shapes))
            if time.monotonic() >= next_fault:
                faults.strike(mild=CALM_FROM <= share < CALM_UNTIL)
                next_fault = time.monotonic() + FAULT_PERIOD_S
            if time.monotonic() >= next_look:
                next_look = time.monotonic() + 1
                if (cloud := water.newest()) and not np.isfinite(water_from_message(cloud)[:5]).all():
                    problems.append(f"the water had a NaN after {share * seconds:.0f} s")
                if WARM_FROM <= share < CALM_UNTIL and faults.scene == HOME_SCENE:
                    for name, process in wall.family(launcher).items():
                        memory[name].append(own_bytes(process))
                        pids[name].add(process.pid)
            time.sleep(TICK_S)
        faults.whole.wait(NODES)
        print("Faults:", ", ".join(f"{count} {name}" for name, count in faults.counts.items()))
        print(f"The slowest recovery from a kill or a hang took {faults.slowest_s:.1f} s.", flush=True)
        problems += [f"{name} restarted by itself" for name, seen in pids.items() if len(seen) > 1]
        if wall.stop(launcher) != 0:
            problems.append("the runner failed")
    return dict(memory), problems


class _Faults:
    def __init__(
        self, wall: Wall, launcher: Process, readers: dict[Path, str], rng: np.random.Generator
    ) -> None:
        self._wall, self._launcher, self._rng = wall, launcher, rng
        self.whole = WholeWall(wall, launcher)
        self.whole.wait(NODES)
        self.counts: Counter[str] = Counter()
        self.slowest_s, self.scene = 0.0, ""
        self._readers, self._commands = readers, cycle(reversed(topics.COMMANDS.values()))
        self._mild = (
            self._stall,
            self._bad_messages,
            self._flood,
            self._command,
            self._new_scene,
            self._look,
            self._home_scene,
            self._costly_input,
        )

    def strike(self, mild: bool) -> None:
        if mild and not self.scene:
            for name in (*shipped_scenes(), HOME_SCENE):
                self._show(name)
                self._look()
        elif mild:
            fault = self._mild[sum(self.counts.values()) % len(self._mild)]
            fault()
            self.counts[fault.__name__.strip("_").replace("_", " ")] += 1
        else:
            name, number = FAULTS[self._rng.integers(len(FAULTS))]
            self.slowest_s = max(self.slowest_s, self.whole.recover_from(name, number))
            self.counts[number.name] += 1

    def strike_from_outside(self) -> list[str]:
        """Each fault that would disturb the memory's figures, once. Returns what went wrong."""
        wall, problems = self._wall, []
        for path, reader in self._readers.items():
            damage = str(self._rng.choice(list(room.DAMAGES)))
            with room.damaged(path, damage):
                self._kill(reader)
                if path.name not in wall.health(reader)[0].message:
                    problems.append(f"{reader} did not say that {path.name} was {damage}")
            self.counts["damaged file"] += 1
        room.remove_in_use(wall.run_folder(self._launcher))
        self._kill("physics")
        if wall.start().wait(TIMEOUT_S) != 1:
            problems.append("a second start was not refused")
        wall.set_parameter("rewards", "prizes", False)
        self._kill("console")
        self._kill("rewards")
        service = topics.Interface("rewards/get_parameters", "rcl_interfaces/srv/GetParameters", "")
        if wall.call(service, service.type.Request(names=["prizes"])).values[0].bool_value:
            problems.append("prizes came on again")
        before = wall.children(self._launcher)
        for number, text in enumerate((room.scene_of_many_points(), room.scene_of_many_blocks())):
            (path := wall.folder / f"large{number}.yaml").write_text(text)
            wall.set_parameter("physics", "scene", str(path))
            self.whole.wait(NODES)
        wall.set_parameter("physics", "scene", DEFAULT_SCENE)
        if wall.children(self._launcher) != before:
            problems.append("a large scene ended a node")
        self.counts.update(["lost run folder", "second start", "prizes off", "large scene", "large scene"])
        return problems

    def lose_screen(self, projector: room.Projector) -> None:
        projector.close()
        self._await_renderer(lambda message: "Waiting for a screen" in message)
        projector.switch_on()
        self._await_renderer(lambda message: "screen" not in message)
        self.whole.wait(NODES)
        self.counts["lost screen"] += 1

    def _await_renderer(self, condition: Callable[[str], bool]) -> None:
        self._wall.until(lambda: condition(self._wall.health("renderer")[0].message), "the screen is noticed")

    def _kill(self, name: str) -> None:
        self.slowest_s = max(self.slowest_s, self.whole.recover_from(name, signal.SIGKILL))

    def _costly_input(self) -> None:
        (path := self._wall.folder / "costly.yaml").write_text(room.COSTLY_SCENE)
        for scene in (str(path), "~nobody/scene.yaml"):
            assert not self._wall.set_parameter("physics", "scene", scene).successful
        room.send_costly_messages(self._wall)

    def _stall(self) -> None:
        process = self._wall.children(self._launcher)[self._rng.choice(NODES)]
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.0)
        process.send_signal(signal.SIGCONT)

    def _bad_messages(self) -> None:
        lost = msg.Pointer(grip=msg.Pointer.PINCH, tip=Point(x=math.nan))
        for topic, message in (
            (topics.POINTERS, msg.PointerArray(source="bad", pointers=[lost])),
            (topics.OBSTACLES, msg.ObstacleArray(obstacles=[msg.Obstacle(points=[Point()], radius=1e9)])),
            (topics.IMAGE, Image(width=640, height=480, encoding="rgb8")),
            (topics.CATCHES, msg.Catch(source="camera", live=True)),
        ):
            self._wall.publisher(topic).publish(message)

    def _flood(self) -> None:
        for number in range(300):
            pointer = msg.Pointer(grip=number % 3, tip=Point(x=self._rng.uniform(0, 3), y=1.0))
            self._wall.publisher(topics.POINTERS).publish(
                msg.PointerArray(source=f"s{number}", pointers=[pointer])
            )

    def _command(self) -> None:
        self._wall.call(next(self._commands))

    def _new_scene(self) -> None:
        self._show(str(self._rng.choice(shipped_scenes())))

    def _home_scene(self) -> None:
        self._show(HOME_SCENE)

    def _show(self, name: str) -> None:
        assert self._wall.set_parameter("physics", "scene", name).successful
        self.scene = name

    def _look(self) -> None:
        """As when someone opens rviz for a moment."""
        probe = self._wall.probe
        shown = [replace(topic, depth=1) for topic in (topics.MARKERS, topics.PREVIEW, topics.ANNOTATED)]
        inboxes = [Inbox(probe, topic.type, topic.name, qos_profile(topic), None) for topic in shown]
        time.sleep(2.0)
        for inbox in inboxes:
            probe.destroy_subscription(inbox.subscription)
