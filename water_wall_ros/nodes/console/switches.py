"""Sets the staff's switches on `physics` and `rewards`, and again whenever one of those restarts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.parameter import parameter_value_to_python

from water_wall_ros.app.graph import topics
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import NO_ANSWER, Calls, Reply, getter, setter
from water_wall_ros.rewards.switch import PRIZES_OFF_FILE
from water_wall_ros.venue.console.scenes import note_shown
from water_wall_ros.venue.console.switches import OWNERS, HeldSwitches

_READ = {"physics": ("paused", "blank", "scene"), "rewards": ("prizes", "prize_sources", "rewards_folder")}
_EVENTS = topics.Topic("/parameter_events", "rcl_interfaces/msg/ParameterEvent", "", depth=50)


class Switches:
    """A parameter that somebody sets is announced as changed, and one that a restart resets is not.

    So the console follows `ros2 param set`, and undoes only what a restart did. Prizes go off whether or not
    `rewards` answers, and come on only if it does.
    """

    def __init__(self, node: WallNode, calls: Calls, held: HeldSwitches) -> None:
        self.values: dict[str, dict[str, Any]] = {owner: {} for owner in _READ}
        self.scenes_shown: tuple[str, ...] = ()
        self._node, self._calls, self._held = node, calls, held
        self._events = node.inbox(_EVENTS)
        self._writing: list[str] = []
        # Until `rewards` has confirmed that prizes are off, news that they came on may be from before.
        self.off_unconfirmed = False
        for owner in _READ:
            calls.prepare(getter(owner))
            calls.prepare(setter(owner))

    def tick(self, watched: bool) -> None:
        self._follow_changes()
        for owner, names in _READ.items():
            if watched or self._held.of(owner) or not self.values[owner]:
                self._calls.read(owner, names, partial(self._on_read, owner))

    def set(self, name: str, value: Any, done: Callable[[Reply], None]) -> None:
        self._follow_changes()
        self._node.faults.clear(f"restoring_{name}")
        if name != "prizes":
            self._write(name, value, done)
        elif not value:
            self._hold_off()
            self._write(name, value, partial(self._on_switched_off, done))
        elif name in self._writing or self.off_unconfirmed:
            done(NO_ANSWER)
        else:
            was_off = name in self._held.values or self.values["rewards"].get(name) is False
            self._held.release(name)
            self._write(name, value, partial(self._on_switched_on, was_off, done))

    def _hold_off(self) -> None:
        self._held.hold("prizes", False)
        self.off_unconfirmed = True

    def _on_switched_off(self, done: Callable[[Reply], None], reply: Reply) -> None:
        done(reply if PRIZES_OFF_FILE in self._held.problems else Reply(""))

    def _on_switched_on(self, was_off: bool, done: Callable[[Reply], None], reply: Reply) -> None:
        if reply.refusal and was_off:
            self._hold_off()
        done(reply)

    def _write(self, name: str, value: Any, done: Callable[[Reply], None]) -> None:
        def finish(reply: Reply) -> None:
            self._writing.remove(name)
            if not reply.refusal:
                if name != "prizes":
                    self._held.hold(name, value)
                elif not value:
                    self._follow_changes()
                    self.off_unconfirmed = False
                self.values[OWNERS[name]] = self.values[OWNERS[name]] | {name: value}
            done(reply)

        self._writing.append(name)
        self._calls.write(OWNERS[name], name, value, finish)

    def _on_read(self, owner: str, values: dict[str, Any]) -> None:
        self._follow_changes()
        before, self.values[owner] = self.values[owner], values
        if "scene" in values:
            self.scenes_shown = note_shown(self.scenes_shown, values["scene"])
        for name, value in self._held.of(owner).items():
            unsure = name == "prizes" and self.off_unconfirmed
            # An answer can overtake the announcement of a change, so one reading does not prove a restart.
            differs = values[name] != value and (name == "prizes" or before.get(name) == values[name])
            if (differs or unsure) and name not in self._writing:
                self._write(name, value, partial(self._on_restored, name, value))

    def _on_restored(self, name: str, value: Any, reply: Reply) -> None:
        if not reply.refusal:
            self._node.get_logger().info(f"Set {name} to {value} again, as the staff left it")
        elif reply.answered and name != "prizes":
            self._held.release(name)
            cause = Phrase(
                "The {name} cannot be set as the staff left it: {cause}", name=name, cause=reply.refusal
            )
            self._node.faults.set(f"restoring_{name}", cause, Phrase("Set it again under Controls."))

    def _follow_changes(self) -> None:
        for event in self._events.take():
            for parameter in event.changed_parameters:
                owner = f"{self._node.get_namespace().rstrip('/')}/{OWNERS.get(parameter.name)}"
                if event.node != owner or parameter.name not in self._held.values:
                    continue
                value = parameter_value_to_python(parameter.value)
                if parameter.name != "prizes" or (value and not self.off_unconfirmed):
                    self._held.hold(parameter.name, value)
