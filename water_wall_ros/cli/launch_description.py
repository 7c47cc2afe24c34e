"""The graph as `ros2 launch` runs it. The files in launch/ are each one call of `describe`."""

import atexit
import sys
import time
from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    LogInfo,
    OpaqueFunction,
    Shutdown,
    TimerAction,
)
from launch_ros.actions import Node

from water_wall_ros.app.graph.arguments import Arguments, default_text, parse_arguments, split_words
from water_wall_ros.app.graph.companions import companions
from water_wall_ros.app.graph.plan import Process, plan
from water_wall_ros.app.supervision.claims import claim_nodes
from water_wall_ros.app.supervision.restarts import STOP_TIMEOUT_S, Backoff, describe_exit, show_is_over
from water_wall_ros.app.supervision.run_folder import RunFolder
from water_wall_ros.base.files.paths import PACKAGE


def describe(launch_file: str, **defaults: str) -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(
            name, default_value=defaults.get(name, default_text(name)), description=definition.description
        )
        for name, definition in Arguments.definitions().items()
    ]
    # A file that includes this one may have arguments of its own, so only then are unknown ones let pass.
    named_by_user = Path(launch_file).name in (Path(word).name for word in sys.argv)
    return LaunchDescription([*declarations, OpaqueFunction(function=_actions, args=[named_by_user])])


def _actions(context: LaunchContext, named_by_user: bool) -> list[Any]:
    given = split_words(context.argv) if named_by_user else {}
    arguments = parse_arguments(
        given | {name: context.launch_configurations[name] for name in Arguments.definitions()}
    )
    processes = plan(arguments)
    extras = companions(arguments)
    atexit.register(claim_nodes(processes).close)
    folder = RunFolder(arguments.network, arguments.params)
    atexit.register(folder.remove)
    return [
        *(
            _after(process.role.start_delay_s, process, folder, Backoff(process.role.start_delay_s))
            for process in processes
        ),
        *(
            ExecuteProcess(cmd=words, name=name, additional_env=folder.environment(), output="screen")
            for name, words in extras.items()
        ),
    ]


def _after(delay_s: float, process: Process, folder: RunFolder, backoff: Backoff) -> TimerAction:
    return TimerAction(
        period=delay_s, actions=[OpaqueFunction(function=lambda _: [_node(process, folder, backoff)])]
    )


def _node(process: Process, folder: RunFolder, backoff: Backoff) -> Node:
    """`respawn` has no back-off, and cannot tell a crash from the end of the show."""
    started = time.monotonic()

    def on_exit(event: Any, context: LaunchContext) -> list[Any]:
        if context.is_shutdown:
            return []
        if show_is_over(folder.path):
            return [Shutdown(reason="the show is over")]
        delay_s = backoff.delay(time.monotonic() - started, event.returncode)
        notice = LogInfo(msg=describe_exit(process.name, event.returncode, delay_s))
        return [notice, _after(delay_s, process, folder, backoff)]

    return Node(
        package=PACKAGE,
        executable=process.name,
        namespace=process.namespace,
        parameters=[str(folder.parameter_file(process))],
        remappings=list(process.remappings.items()),
        ros_arguments=["--disable-external-lib-logs"],  # no log file that grows for months
        additional_env=folder.environment(process),
        output="screen",
        sigterm_timeout=str(STOP_TIMEOUT_S),
        on_exit=on_exit,
    )
