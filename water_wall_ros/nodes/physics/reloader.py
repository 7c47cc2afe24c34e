"""Reloads the scene that is shown, when it or a file that it names is saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.loop import meanwhile
from water_wall_ros.scene.watch import SceneWatch

PERIOD_S = 0.3


class Reloader:
    """Make it before the first scene is read. `reload` raises `WallError` for a mistake."""

    def __init__(self, node: WallNode, path: Path, reload: Callable[[], None]) -> None:
        self._node, self._reload = node, reload
        self._path, self._watch = path, SceneWatch(path)
        self.is_loading = False
        node.every(PERIOD_S, self._look)

    @contextmanager
    def loading(self, path: Path) -> Iterator[None]:
        """Goes round every later reading of a scene, during which timers go on."""
        self.is_loading = True
        try:
            watch = meanwhile(self._node.steady_timers, partial(SceneWatch, path))
            if path == self._path:  # even with a mistake in it, it may name other files now
                self._watch = watch
            yield
            self._path, self._watch = path, watch
        finally:
            self.is_loading = False

    def _look(self) -> None:
        if not self.is_loading and self._watch.saved():
            try:
                self._reload()
            except WallError as error:
                self._node.faults.set("scene", Phrase("The scene stays as it was: {cause}", cause=error))
