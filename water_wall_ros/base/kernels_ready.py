"""Importing this loads all of numba that a first kernel would."""

from numba.core.registry import cpu_target

import water_wall_ros.base.kernels.compiling  # noqa: F401

cpu_target.target_context.refresh()
