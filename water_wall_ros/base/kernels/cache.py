"""numba's cache on disk, made to outlast a power cut and a full disk."""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache

# The folders in which this process has found a damaged file.
damaged_folders: set[str] = set()


class MendingCache(FunctionCache):
    """numba would raise at every start on a file that is empty or cut short. This compiles afresh."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise anything
            damaged_folders.add(self.cache_path)
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # a damaged index that could not be replaced is read again here
            super().save_overload(sig, data)
