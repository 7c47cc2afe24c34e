"""What `show` sees of the wall and its visitors."""

from contextlib import suppress

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.figures import SHOWN_LEVEL, Mask
from water_wall_ros.base.model.limits import MAX_SILHOUETTES, are_lengths
from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S
from water_wall_ros.base.model.state import Layout
from water_wall_ros.nodes.convert.figures import silhouette_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.inbox import Inbox


class Onlooker:
    """Bad messages are passed over, since `physics` reports them."""

    def __init__(self, node: WallNode) -> None:
        self.size = Layout.size
        self.basins: list[str] = []
        self.held = False  # paused or blank
        self.has_hands = False  # since the last look
        self._node = node
        self._scene, self._state = node.inbox(topics.SCENE), node.inbox(topics.WALL_STATE)
        self._visitors: tuple[Inbox, Inbox] | None = None
        self._seen: dict[str, tuple[float, Mask]] = {}

    @property
    def masks(self) -> list[Mask]:
        """Of each source that sees somebody."""
        return [mask for _, mask in self._seen.values()]

    def look(self, now: float, at_visitors: bool) -> None:
        if (scene := self._scene.newest()) and are_lengths(scene.width, scene.height):
            self.size, self.basins = (scene.width, scene.height), [basin.name for basin in scene.basins]
        if state := self._state.newest():
            self.held = state.paused or state.blank
        if at_visitors and not self._visitors:
            self._visitors = self._node.inbox(topics.POINTERS), self._node.inbox(topics.SILHOUETTES)
        if self._visitors:
            pointers, silhouettes = self._visitors
            self.has_hands = any(message.pointers for message in pointers.take())
            self._note_people(silhouettes, now)

    def _note_people(self, silhouettes: Inbox, now: float) -> None:
        for message in silhouettes.take():
            with suppress(ValueError):
                mask = silhouette_from_message(message).mask
                self._seen.pop(message.source, None)
                if mask.max(initial=0) >= SHOWN_LEVEL and len(self._seen) < MAX_SILHOUETTES:
                    self._seen[message.source] = now, mask
        self._seen = {
            source: seen for source, seen in self._seen.items() if now - seen[0] <= SOURCE_TIMEOUT_S
        }
