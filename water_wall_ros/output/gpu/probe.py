"""Tries OpenGL in a process of its own, so that a driver which crashes or hangs takes nothing with it."""

import signal
import subprocess
import sys

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.output.gpu.device import Gpu, GpuError

# A first start compiles every shader, which later ones find in the driver's cache.
PATIENCE_S = 20.0


def probe() -> str:
    """The name that OpenGL gives its device. Raises `GpuError` if it cannot draw."""
    try:
        trial = subprocess.run(
            [sys.executable, "-m", __name__], capture_output=True, errors="replace", timeout=PATIENCE_S
        )
    except subprocess.TimeoutExpired:
        raise GpuError(Phrase("no answer in {seconds} s", seconds=f"{PATIENCE_S:.0f}")) from None
    if trial.returncode < 0:
        raise GpuError(signal.strsignal(-trial.returncode))
    last_line = (trial.stdout.strip() or trial.stderr.strip()).rpartition("\n")[2]
    if trial.returncode:
        raise GpuError(last_line)
    return last_line


def main() -> int:
    try:
        gpu = Gpu.headless()
        target = gpu.target((16, 16), "f2", layers=2)
        target.clear()
        target.read()
        gpu.check()
    except GpuError as error:
        print(*str(error).split())
        return 1
    print(gpu.name)
    gpu.close()
    return 0


if __name__ == "__main__":
    sys.exit(main())
