"""Keeps libraries from starting threads that the wall has no work for."""

import os

# No node has work for these thread pools, and their idle threads would spin on cores that the others need.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}

# Beside a busy thread, each kernel's return waits this long for the interpreter. Python's own is 5 ms.
BRISK_SWITCH_S = 0.0002


def forgo_thread_pools() -> None:
    """Call it before numpy or OpenCV is imported."""
    for variable, value in ONE_THREAD.items():
        os.environ.setdefault(variable, value)
