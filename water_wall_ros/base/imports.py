"""Keeps a library from loading another that it would load for nothing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


@contextmanager
def emptied(package: str, *submodules: str) -> Iterator[None]:
    """Imports within find these modules empty, unless `package` is loaded already."""
    names = [] if package in sys.modules else [package, *(f"{package}.{name}" for name in submodules)]
    sys.modules.update({name: ModuleType(name) for name in names})
    try:
        yield
    finally:
        for name in names:
            del sys.modules[name]
