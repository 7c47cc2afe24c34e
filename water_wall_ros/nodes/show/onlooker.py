"""What `show` sees of the wall and its visitors. Bad messages are passed over: `physics` reports them."""

from contextlib import suppress
from dataclasses import replace

from rclpy.exceptions import InvalidTopicNameException

from water_wall_ros.app.graph import topics
from water_wall_ros.base.inputs.sources import Sources
from water_wall_ros.base.model.figures import SHOWN_LEVEL, Mask
from water_wall_ros.base.model.limits import MAX_SILHOUETTES, are_lengths
from water_wall_ros.base.model.state import Layout
from water_wall_ros.base.model.toys import MAX_TOYS
from water_wall_ros.nodes.convert.figures import silhouette_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.inbox import Inbox
from water_wall_ros.venue.show.announcer import Announcer, count_people
from water_wall_ros.venue.show.playlist import Playlist


class Onlooker:
    """It subscribes only to what the playlist or the announcer needs."""

    def __init__(self, node: WallNode, announcer: Announcer | None) -> None:
        self.size = Layout.size
        self.held = False  # paused or blank
        self._node, self._announcer = node, announcer
        self._scene, self._state = node.inbox(topics.SCENE), node.inbox(topics.WALL_STATE)
        self._visitors: tuple[Inbox, Inbox] | None = None
        self._people: Sources[Mask] = Sources(lambda _, newer, share: newer, MAX_SILHOUETTES)
        self._basins: dict[str, Inbox] = {}
        self._fills: dict[str, float] = {}
        if announcer:
            self._toys = node.inbox(topics.TOYS)
            node.subscribe(topics.CATCHES, lambda _: announcer.send("catch"))

    def look(self, playlist: Playlist, now: float) -> None:
        if (scene := self._scene.newest()) and are_lengths(scene.width, scene.height):
            self.size = scene.width, scene.height
            self._follow_basins({basin.name for basin in scene.basins if self._announcer})
        if state := self._state.newest():
            self.held = state.paused or state.blank
        if not self._visitors and (playlist.turns or self._announcer):
            self._visitors = self._node.inbox(topics.POINTERS), self._node.inbox(topics.SILHOUETTES)
        if self._visitors:
            self._watch(*self._visitors, playlist, now)
        if self._announcer:
            self._fills |= {
                name: fill.data for name, inbox in self._basins.items() if (fill := inbox.newest())
            }
            toys = self._toys.newest()
            angles = {toy.name: toy.angle for toy in toys.toys[:MAX_TOYS]} if toys else {}
            self._announcer.announce(self._fills, angles, count_people(self._people.latest().values()), now)

    def _watch(self, pointers: Inbox, silhouettes: Inbox, playlist: Playlist, now: float) -> None:
        for message in silhouettes.take():
            with suppress(ValueError):
                mask = silhouette_from_message(message).mask
                self._people.report(message.source, {0: mask} if (mask >= SHOWN_LEVEL).any() else {}, now)
        self._people.expire(now)
        if self._people.latest():
            playlist.note_people()
        if any(message.pointers for message in pointers.take()):
            playlist.note_hands()

    def _follow_basins(self, names: set[str]) -> None:
        for name in self._basins.keys() - names:
            self._node.destroy_subscription(self._basins.pop(name).subscription)
            self._fills.pop(name, None)
        for name in names - self._basins.keys():
            with suppress(InvalidTopicNameException):  # from a program other than `physics`
                self._basins[name] = self._node.inbox(replace(topics.BASIN, name=f"basins/{name}"))
