"""Starts real node processes, and talks to them through a node of its own. Tests use it too:

def test_something(wall):
    wall.start_node("physics", scene="curtain")      # or wall.start(camera="sim") for the whole graph
    water = wall.listen(topics.WATER)
    wall.until(lambda: water and water[-1].width > 1000, "the water flows")
"""

import signal
import subprocess
import sys
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import psutil
import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from water_wall_ros.app.graph import topics
from water_wall_ros.app.supervision.run_folder import parameter_text
from water_wall_ros.app.supervision.runner import node_command
from water_wall_ros.nodes.shell.base import qos_profile

# Long enough for a first compilation on a busy machine. Only a failing test waits this long.
TIMEOUT_S = 180

T = TypeVar("T")
Process = subprocess.Popen[bytes]
Environment = Mapping[str, str] | None


class Wall:
    def __init__(self, folder: Path, namespace: str | None = None) -> None:
        self.folder = folder
        self.namespace = namespace or f"/wall_{uuid.uuid4().hex[:8]}"
        self.processes: list[Process] = []
        self._log = folder / f"{self.namespace.strip('/')}.log"
        self._log.touch()
        self._publishers: dict[topics.Topic, Any] = {}
        self._diagnostics: deque[Any] | None = None
        self._context = rclpy.Context()
        rclpy.init(args=["--ros-args", "--disable-external-lib-logs"], context=self._context)
        self.probe = rclpy.create_node("probe", namespace=self.namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.probe)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self) -> "Wall":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()
        self._closing = True
        self._executor.wake()
        self._thread.join()
        self._executor.shutdown()
        self.probe.destroy_node()
        self._context.try_shutdown()

    @property
    def log(self) -> str:
        """All that the processes have printed, but for Fast DDS's line on a port that another wall has."""
        lines = self._log.read_text(errors="replace").splitlines(keepends=True)
        return "".join(line for line in lines if "Failed init_port fastrtps_port" not in line)

    def spawn(self, command: Iterable[object], **options: Any) -> Process:
        with self._log.open("ab") as log:
            usual: dict[str, Any] = {
                "stdout": log,
                "stderr": log,
                "stdin": subprocess.DEVNULL,
                "cwd": self.folder,
            }
            self.processes.append(subprocess.Popen([str(word) for word in command], **usual | options))
        return self.processes[-1]

    def start_node(self, name: str, /, env: Environment = None, **parameters: object) -> Process:
        """One node, which nothing restarts."""
        path = self.folder / f"{name}_{len(self.processes)}.yaml"
        path.write_text(parameter_text({"use_sim_time": False} | parameters), encoding="utf-8")
        return self.spawn(node_command(name, self.namespace, path), env=env)

    def command(self, *words: object, **options: Any) -> Process:
        """A `water-wall` command."""
        return self.spawn([sys.executable, "-m", "water_wall_ros.cli.main", *words], **options)

    def start(self, env: Environment = None, **arguments: object) -> Process:
        """The whole graph, through `water-wall start`. It is headless and has no camera unless told."""
        arguments = {"namespace": self.namespace, "camera": "none", "display": "none"} | arguments
        return self.command("start", *(f"{name}:={value}" for name, value in arguments.items()), env=env)

    def stop(self, process: Process) -> int:
        """Like Ctrl-C. Returns the exit status."""
        process.send_signal(signal.SIGINT)
        return process.wait(30)

    def children(self, launcher: Process) -> dict[str, psutil.Process]:
        """A launcher's live node processes, by name. It may be `ros2 launch`."""
        found: dict[str, psutil.Process] = {}
        for child in psutil.Process(launcher.pid).children(recursive=True):
            with suppress(psutil.Error):
                words = " ".join(child.cmdline()).split()
                if "water_wall_ros.nodes" in words:  # a node comes before any copy that it makes of itself
                    found.setdefault(Path(words[-1]).stem, child)  # its parameter file has its label
        return found

    def run_folder(self, launcher: Process) -> Path:
        """Where its nodes' parameter files are."""
        return Path(" ".join(self.children(launcher)["physics"].cmdline()).split()[-1]).parent

    def family(self, launcher: Process) -> dict[str, psutil.Process]:
        """Its nodes, and the launcher itself."""
        return self.children(launcher) | {"runner": psutil.Process(launcher.pid)}

    def listen(self, topic: topics.Topic, keep: int = 1000) -> deque[Any]:
        """The latest messages on a topic, kept up to date in the background. Iterate over `list(...)`."""
        received: deque[Any] = deque(maxlen=keep)
        self.probe.create_subscription(
            topic.type, topic.name, lambda message: received.append(message), qos_profile(topic, True)
        )
        return received

    def publisher(self, topic: topics.Topic, subscribers: int = 1) -> Any:
        """Waits until that many have subscribed."""
        if topic not in self._publishers:
            self._publishers[topic] = self.probe.create_publisher(topic.type, topic.name, qos_profile(topic))
        publisher = self._publishers[topic]
        self.until(lambda: publisher.get_subscription_count() >= subscribers, f"{topic.name} is subscribed")
        return publisher

    def call(self, service: topics.Interface, request: Any = None) -> Any:
        client = self.probe.create_client(service.type, service.name)
        self.until(client.service_is_ready, f"{service.name} is offered")
        future = client.call_async(request or service.type.Request())
        self.until(future.done, f"{service.name} answers")
        self.probe.destroy_client(client)
        return future.result()

    def set_parameter(self, node: str, name: str, value: object) -> Any:
        """Returns the `SetParametersResult`."""
        service = topics.Interface(f"{node}/set_parameters", "rcl_interfaces/srv/SetParameters", "")
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self.call(service, request).results[0]

    def health(self, node: str) -> tuple[Any, dict[str, str]]:
        """The node's next diagnostic status, and its values as a dictionary of text."""
        (status,) = self.reports(node)
        return status, {item.key: item.value for item in status.values}

    def reports(self, *nodes: str) -> list[Any]:
        """Each node's next diagnostic status. The waits overlap, which those of `health` do not."""
        if self._diagnostics is None:
            self._diagnostics = self.listen(topics.DIAGNOSTICS)
        self._diagnostics.clear()

        def reported(node: str) -> Any:
            statuses = (status for message in list(self._diagnostics or ()) for status in message.status)
            return next(
                (item for item in statuses if item.name.startswith(f"{self.namespace}/{node}:")), None
            )

        return [self.until(partial(reported, node), f"{node} reports its health") for node in nodes]

    def until(self, condition: Callable[[], T], what: str, timeout: float = TIMEOUT_S) -> T:
        """Returns the condition's first true value. Fails early on a traceback in any process."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            assert "Traceback" not in self.log, f"a process crashed before {what}"
            assert time.monotonic() < deadline, f"timed out before {what}"
            time.sleep(0.02)
        return value

    def _spin(self) -> None:
        while not self._closing:
            with suppress(InvalidHandle):  # the test has just destroyed a subscription or a client
                self._executor.spin_once(0.1)
