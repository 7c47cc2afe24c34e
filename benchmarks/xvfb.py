"""A virtual screen. Tests use it too."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path


def unused_display() -> int:
    """Far above the numbers that X servers pick for themselves, so that none takes it meanwhile."""
    return next(n for n in count(900 + os.getpid() % 400) if not Path(f"/tmp/.X11-unix/X{n}").exists())


@contextmanager
def x_server(size: tuple[int, int], number: int | None, *options: str) -> Iterator[int]:
    """Yields its display's number, which it chooses if none is given."""
    command = ["Xvfb", *([] if number is None else [f":{number}"]), "-displayfd", "1", *options]
    command += ["-screen", "0", f"{size[0]}x{size[1]}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield int(server.stdout.readline())
        finally:
            server.terminate()
