"""Imports moderngl, which has no wheel for Arm Linux. Where it is missing, the CPU draws."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING or find_spec("moderngl"):
    import moderngl

    # What OpenGL raises, whether from the driver or from `Gpu.check`.
    GpuError = moderngl.Error
else:
    moderngl = None

    class GpuError(Exception):
        pass


__all__ = ["GpuError", "moderngl"]
