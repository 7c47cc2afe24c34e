"""The measure in which a leak would show."""

import psutil


def own_bytes(process: psutil.Process) -> int:
    """Resident memory less mapped files and shared memory, which the kernel may drop and so hide growth."""
    memory = process.memory_info()
    return int(memory.rss - memory.shared)
