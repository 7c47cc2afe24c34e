"""Starts one node: `python -m water_wall_ros.nodes NAME [--ros-args ...]`. Installed executables do too."""

import signal
import sys
from importlib import import_module

from water_wall_ros.base.threads import forgo_thread_pools


def start(name: str) -> int:
    # Imports take seconds, and a Ctrl-C in them would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    forgo_thread_pools()
    return int(import_module(f"water_wall_ros.nodes.{name}").main())


if __name__ == "__main__":
    sys.exit(start(sys.argv.pop(1)))
