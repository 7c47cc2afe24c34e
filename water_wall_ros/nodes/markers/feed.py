"""The subscriptions of the `markers` node, which last only while it has an audience."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from visualization_msgs.msg import Marker

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.inputs.blending import shape_between
from water_wall_ros.base.inputs.presence import Presence
from water_wall_ros.base.inputs.sources import Sources
from water_wall_ros.base.model.figures import Mask
from water_wall_ros.base.model.limits import MAX_OBSTACLES, MAX_SILHOUETTES, check_coordinates
from water_wall_ros.base.model.state import Layout, Packet
from water_wall_ros.base.model.toys import ToyState
from water_wall_ros.nodes.convert import markers
from water_wall_ros.nodes.convert.figures import silhouette_from_message
from water_wall_ros.nodes.convert.frames import Frames, UnknownFrameError
from water_wall_ros.nodes.convert.packets import packets_from_message
from water_wall_ros.nodes.convert.scenery import Layouts
from water_wall_ros.nodes.convert.state import ink_from_message
from water_wall_ros.nodes.convert.toys import toys_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.mailbox import Mailbox

# Packets go when `physics` has not listed them for this long, unless the wall is paused.
PACKETS_TIMEOUT_S = 1.5


@contextmanager
def _awaiting_tf() -> Iterator[None]:
    try:
        yield
    except UnknownFrameError as error:
        if not error.may_come:
            raise


class MarkerFeed:
    def __init__(self, node: WallNode, frames: Frames) -> None:
        self._node, self._frames = node, frames
        self._now = self._packets_at = node.seconds()
        self._paused = False
        self._layouts = Layouts()
        self._layout: list[Marker] = []
        # By width and points, so that only the stroke that is being drawn is built anew.
        self._strokes: dict[tuple[float, bytes], list[Marker]] = {}
        self._packets: list[Packet] = []
        self._shown_layout = Layout()
        self._toys: dict[str, ToyState] = {}
        self._pointers = Presence()
        self._movers = Sources(shape_between, MAX_OBSTACLES)
        self._people: Sources[Mask] = Sources(lambda _, newer, share: newer, MAX_SILHOUETTES)
        self._wall_size = Layout.size
        handlers: dict[topics.Topic, Callable[[Any], None]] = {
            topics.SCENERY: self._on_scenery,
            topics.SCENE: self._on_scene,
            topics.WALL_STATE: self._on_wall_state,
            topics.TOYS: self._on_toys,
            topics.INK: self._on_ink,
            topics.PACKETS: self._on_packets,
            topics.POINTERS: self._on_pointers,
            topics.OBSTACLES: self._on_obstacles,
            topics.SILHOUETTES: self._on_silhouette,
        }
        self._mailbox = Mailbox(node, handlers)

    def markers(self) -> list[Marker]:
        """All that is on the wall now."""
        self._expire(self._node.seconds())
        self._mailbox.deliver()
        pointers = self._pointers.latest().values()
        people = (
            markers.silhouette_markers(mask, self._wall_size) for mask in self._people.latest().values()
        )
        layout = self._shown_layout
        toys = (markers.toy_markers(toy, self._toys[toy.name], layout.spacing) for toy in layout.scenery.toys)
        return [
            *markers.numbered(self._layout),
            *markers.numbered(chain.from_iterable(toys)),
            *markers.numbered(chain.from_iterable(people)),
            *markers.numbered(chain.from_iterable(self._strokes.values())),
            *markers.numbered(map(markers.packet_marker, self._packets)),
            *markers.numbered(
                chain.from_iterable(map(markers.mover_markers, self._movers.latest().values()))
            ),
            *markers.numbered(marker for item in pointers for marker in markers.pointer_markers(item)),
        ]

    def close(self) -> None:
        self._mailbox.close()

    def _expire(self, now: float) -> None:
        """What was heard before the clock jumped back is gone at once."""
        deadline = math.inf if now < self._now else now
        self._now = now
        self._pointers.expire(deadline)
        self._movers.expire(deadline)
        self._people.expire(deadline)
        if self._paused:
            self._packets_at = now
        elif deadline - self._packets_at > PACKETS_TIMEOUT_S:
            self._packets = []

    def _on_scene(self, message: msg.Scene) -> None:
        check_coordinates((message.width, message.height))
        self._wall_size = (message.width, message.height)
        self._show(self._layouts.add_scene(message))

    def _on_scenery(self, message: msg.Scenery) -> None:
        if layout := self._layouts.add_scenery(message):
            self._show(layout)

    def _show(self, layout: Layout) -> None:
        self._shown_layout, self._layout = layout, list(markers.layout_markers(layout))
        self._toys = {toy.name: ToyState(toy.name, *toy.centre) for toy in layout.scenery.toys}

    def _on_toys(self, message: msg.ToyArray) -> None:
        self._toys |= {state.name: state for state in toys_from_message(message) if state.name in self._toys}

    def _on_wall_state(self, message: msg.WallState) -> None:
        self._paused = message.paused

    def _on_ink(self, message: msg.Ink) -> None:
        strokes = {(stroke.radius, stroke.points.tobytes()): stroke for stroke in ink_from_message(message)}
        self._strokes = {
            key: self._strokes.get(key) or markers.stroke_markers(stroke) for key, stroke in strokes.items()
        }

    def _on_packets(self, message: msg.PacketArray) -> None:
        packets = packets_from_message(message)
        self._packets = [p for p in packets if math.isfinite(sum((*p.position, p.angle, p.radius)))]
        self._packets_at = self._now

    def _on_pointers(self, message: msg.PointerArray) -> None:
        with _awaiting_tf():
            self._pointers.report(self._frames.pointers(message), self._now)

    def _on_obstacles(self, message: msg.ObstacleArray) -> None:
        with _awaiting_tf():
            self._movers.report(message.source, self._frames.obstacles(message), self._now)

    def _on_silhouette(self, message: msg.Silhouette) -> None:
        self._people.report(message.source, {0: silhouette_from_message(message).mask}, self._now)
