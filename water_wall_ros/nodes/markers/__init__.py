"""The `markers` node."""

import time

from visualization_msgs.msg import MarkerArray

from water_wall_ros.app.graph import topics
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.convert.frames import Frames
from water_wall_ros.nodes.convert.markers import deletion, numbered
from water_wall_ros.nodes.markers.feed import MarkerFeed
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.process import run_node

PERIOD_S = 1 / 15
AUDIENCE_PERIOD_S = 1.0
# A crowded wall is shown less often, so that looking at it takes no more than this share of a core.
MAX_BUSY_SHARE = 0.2


class MarkersNode(WallNode):
    """Shows the wall in rviz. Each message lists all that is there, and deletes what has just gone."""

    def __init__(self) -> None:
        super().__init__("markers")
        self._publisher = self.publisher(topics.MARKERS)
        self._frames = Frames(self)
        self._feed: MarkerFeed | None = None
        self._shown: set[tuple[str, int]] = set()
        self._rest_until = 0.0
        self._timer = self.every(PERIOD_S, self._publish)
        self._timer.cancel()
        self.every(AUDIENCE_PERIOD_S, self._follow_audience)

    def health(self) -> Health:
        state = Phrase("Showing the wall") if self._feed else Phrase("Idle")
        return Health(state, {"markers": len(self._shown)})

    def _follow_audience(self) -> None:
        watched = self._publisher.get_subscription_count() > 0
        if watched and not self._feed:
            self._feed = MarkerFeed(self, self._frames)
            self._timer.reset()
        elif self._feed and not watched:
            self._timer.cancel()
            self._feed.mailbox.close()
            self._feed, self._shown = None, set()

    def _publish(self) -> None:
        now, cpu_before = time.monotonic(), time.thread_time()
        if not self._feed or now < self._rest_until:
            return
        markers = numbered(self._feed.markers(self.seconds()))
        before, self._shown = self._shown, {(marker.ns, marker.id) for marker in markers}
        gone = [deletion(*key) for key in sorted(before - self._shown)]
        self._publisher.publish(MarkerArray(markers=[*gone, *markers]))
        self._rest_until = now + (time.thread_time() - cpu_before) / MAX_BUSY_SHARE


def main() -> int:
    return run_node(MarkersNode)
