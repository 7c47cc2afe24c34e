"""How functions are compiled, and cached on disk."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

from water_wall_ros.base.imports import emptied
from water_wall_ros.base.kernels.cache import MendingCache

# numba looks for a BLAS before it loads a first kernel: 0.3 s and 20 MB, for routines that none here calls.
with emptied("scipy.linalg"):
    import numba.np.arraymath  # noqa: F401

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[2]
# Besides its own folder, compiled code may take functions and constants from these alone.
_SHARED = ("base/kernels/*.py", "geometry/*.py", "base/model/state.py")

# Code that never allocates need not count references (`_nrt`), which costs an atomic operation an array.
_LEAN: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _LEAN | {"no_cpython_wrapper": True}


def inlined(function: Function) -> Function:
    """A small helper that only kernels call. It dissolves into them."""
    return cast(Function, njit(forceinline=True, **_INNER)(function))


def stage(function: Function) -> Function:
    """A loop over many items that only kernels call."""
    return cast(Function, njit(**_INNER)(function))


def kernel(function: Function, *, parallel: bool = False) -> Function:
    """A function that Python calls, and that does not allocate."""
    function.__qualname__ += "_parallel" * parallel
    return _cached(function, _LEAN | {"parallel": parallel, "_nrt": parallel})


def picture_kernel(function: Function) -> Function:
    """A kernel whose inputs are finite, and whose arithmetic may be reordered."""
    return _cached(function, _LEAN | {"fastmath": True})


def compiled(function: Function) -> Function:
    """For Python and kernels alike. It may allocate, and keeps exact IEEE arithmetic whoever calls it."""
    return _cached(function, {"fastmath": False, "error_model": "numpy"})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    """numba notices a change only in the function's own file, and would run old code after an upgrade.

    The name that it is cached under therefore holds a digest of every file that it may use.
    """
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    dispatcher = njit(nogil=True, **options)(function)
    dispatcher._cache = MendingCache(function)  # as `cache=True` would, which takes no class
    return cast(Function, dispatcher)


@cache
def _digest(folder: Path) -> str:
    shared = (path for pattern in _SHARED for path in sorted(_PACKAGE.glob(pattern)))
    sources = (*sorted(folder.glob("*.py")), *shared)
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
