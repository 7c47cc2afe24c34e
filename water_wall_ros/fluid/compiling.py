"""How the fluid's kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# No kernel allocates, so none counts references (`_nrt`), which would cost an atomic operation an array.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}


def _source_digest() -> str:
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *(here.parent / "geometry").glob("*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


_DIGEST = _source_digest()


def inlined(function: Function) -> Function:
    """A small helper that only kernels call. It dissolves into them."""
    return cast(Function, njit(forceinline=True, **_INNER)(function))


def stage(function: Function) -> Function:
    """A loop over many particles that only kernels call."""
    return cast(Function, njit(**_INNER)(function))


def kernel(function: Function, *, parallel: bool = False) -> Function:
    """A function that Python calls. It is cached on disk with all that it calls.

    numba notices a change only in the function's own file. The name that it is cached under therefore
    holds a digest of every file that it may call into, so that an upgrade never runs old code.
    """
    function.__qualname__ = f"{function.__name__}_{'parallel_' * parallel}{_DIGEST}"
    options: dict[str, Any] = {**_OPTIONS, "_nrt": parallel}
    return cast(Function, njit(cache=True, nogil=True, parallel=parallel, **options)(function))
