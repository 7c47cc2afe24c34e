"""What `show` asks of `physics`, one thing at a time."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from water_wall_ros.app.graph import topics
from water_wall_ros.base.causes import suggestion
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import Calls, Reply, getter, service_reply, setter
from water_wall_ros.venue.folders import SceneFolderSettings
from water_wall_ros.venue.scenes import named_scene, note_shown, scene_choices
from water_wall_ros.venue.show.osc import Cue
from water_wall_ros.venue.show.playlist import Turn

TICK_S = 0.5
# What could not be done stays in the diagnostics for this long.
REPORT_S = 60.0


class Control:
    """Sets parameters as `ros2 param set` would, which the console follows."""

    def __init__(self, node: WallNode, on_scene: Callable[[str], None]) -> None:
        """`on_scene` gets each scene that the wall changes to, whoever chose it."""
        self.scene = ""
        self._faults, self._on_scene = node.faults, on_scene
        self._folder = node.settings(SceneFolderSettings).scenes
        self._calls = Calls(node)
        services = (getter("physics"), setter("physics"), *topics.COMMANDS.values())
        self._clients = [self._calls.prepare(service) for service in services]
        self._playlist: list[str] = []
        self._shown: tuple[str, ...] = ()
        self._failed_at = -math.inf
        node.every(TICK_S, self._tick)

    @property
    def ready(self) -> bool:
        return self._calls.idle and all(client.service_is_ready() for client in self._clients)

    def set_playlist(self, turns: Sequence[Turn]) -> list[Turn]:
        """Returns the turns, with their scenes named as `physics` takes them."""
        self._playlist = [named_scene(turn.scene, self._folder) for turn in turns]
        return [Turn(scene, turn.seconds) for scene, turn in zip(self._playlist, turns, strict=True)]

    def change_scene(self, scene: str) -> None:
        self._calls.write("physics", "scene", scene, self._on_reply)

    def start_round(self) -> None:
        self._calls.call(topics.START_ROUND, lambda response: self._on_reply(service_reply(response)))

    def obey(self, cue: Cue) -> None:
        if cue.name == topics.START_ROUND.name:
            self.start_round()
        elif cue.name in topics.COMMANDS:
            self._calls.call(topics.COMMANDS[cue.name], lambda _: None)
        elif cue.name != "scene":
            self._calls.write("physics", cue.name, cue.value, self._on_reply)
        elif scene := self._offered(str(cue.value)):
            self.change_scene(scene)

    def _offered(self, name: str) -> str | None:
        """OSC has no password, so it chooses as the staff do, or by a place in the playlist."""
        choices = scene_choices(self._folder, (*self._playlist, *self._shown))
        places = {str(place): scene for place, scene in enumerate(self._playlist, 1)}
        known = places | {scene: scene for scene in choices.values()} | choices
        if scene := known.get(name) or known.get(name.lower()):
            return scene
        hint = suggestion(name[:100], choices)
        self._fail(Phrase("there is no scene called '{name}'; {hint}", name=name[:100], hint=hint))
        return None

    def _on_reply(self, reply: Reply) -> None:
        if reply.refusal:
            self._fail(reply.refusal)

    def _fail(self, cause: str) -> None:
        self._failed_at = time.monotonic()
        self._faults.set("cue", Phrase("A cue was not carried out: {cause}", cause=cause))

    def _tick(self) -> None:
        self._calls.expire()
        if time.monotonic() - self._failed_at > REPORT_S:
            self._faults.clear("cue")
        if self.ready:
            self._calls.read("physics", ["scene"], self._on_read)

    def _on_read(self, values: dict[str, Any]) -> None:
        if values["scene"] != self.scene:
            self.scene = values["scene"]
            self._shown = note_shown(self._shown, self.scene)
            self._on_scene(self.scene)
