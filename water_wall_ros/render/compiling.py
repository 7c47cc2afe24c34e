"""How the picture's kernels are compiled and cached. Their helpers use the fluid's `inlined` and `stage`."""

import hashlib
from pathlib import Path
from typing import Any, cast

from numba import njit

from water_wall_ros.fluid.compiling import Function

# The files whose functions are compiled into kernels that live in other files.
_SHARED = ("../fluid/lanes.py", "pixel_lanes.py", "field.py", "lighting.py")
_DIGEST = hashlib.sha256(
    b"".join((Path(__file__).parent / name).read_bytes() for name in _SHARED)
).hexdigest()


def kernel(function: Function) -> Function:
    """A function that Python calls. It may not allocate, and is free to assume that its inputs are finite.

    numba notices a change only in the function's own file, so it is cached under a digest of the others.
    """
    function.__qualname__ = f"{function.__name__}_{_DIGEST[:12]}"
    options: dict[str, Any] = {
        "fastmath": True,
        "error_model": "numpy",
        "_nrt": False,
        "no_cfunc_wrapper": True,
    }
    return cast(Function, njit(cache=True, nogil=True, **options)(function))
