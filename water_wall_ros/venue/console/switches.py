"""The staff's switches, which are parameters of `physics` and `rewards`."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from water_wall_ros.base.files import stored
from water_wall_ros.base.phrase import Phrase, then
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.switch import (
    CONSOLE_MARK_FILE,
    LIFTED,
    PRIZES_OFF_FILE,
    order_in,
    remove_order,
    write_order,
)
from water_wall_ros.venue.console.link import Done, Link, Reply
from water_wall_ros.venue.scenes import note_shown

WATER_SWITCHES = ("paused", "blank", "scene")
SWITCHES_FILE = "switches.json"


class WaterSwitches:
    """Sets them again when `physics` restarts, and follows whoever else sets them.

    They last for one launch, so that a wall which is switched on again never stays dark.
    """

    def __init__(self, link: Link, run_folder: Path | None) -> None:
        self.values: dict[str, Any] = {}  # as last read
        self.scenes_shown: tuple[str, ...] = ()
        self.problems: dict[str, str] = {}
        self._link, self._path = link, run_folder and run_folder / SWITCHES_FILE
        self._held: dict[str, Any] = {}
        self._writing: list[str] = []
        try:
            kept = stored.load(self._path, "switches")["switches"] if self._path else {}
            self._held = {name: value for name, value in kept.items() if name in WATER_SWITCHES}
        except WallError:
            self.problems[SWITCHES_FILE] = Phrase(
                "Pause, Blank and Scene are forgotten, since {path} is damaged. Set one of them again.",
                path=self._path,
            )

    def tick(self, watched: bool) -> None:
        self._follow_changes()
        if watched or self._held or not self.values:
            self._link.read("physics", WATER_SWITCHES, self._on_read)

    def set(self, name: str, value: Any, done: Done) -> None:
        def finish(reply: Reply) -> None:
            self._writing.remove(name)
            if not reply[0]:
                self.values = self.values | {name: value}
                self._hold(self._held | {name: value})
            done(reply)

        self._follow_changes()
        self.problems[f"restoring_{name}"] = ""
        self._writing.append(name)
        self._link.write("physics", name, value, finish)

    def _on_read(self, values: dict[str, Any]) -> None:
        self._follow_changes()
        before, self.values = self.values, values
        self.scenes_shown = note_shown(self.scenes_shown, values["scene"])
        for name, value in self._held.items():
            # An answer can overtake the announcement of a change, so one reading does not prove a restart.
            if before.get(name) == values[name] != value and name not in self._writing:
                self.set(name, value, partial(self._on_restored, name, value))

    def _on_restored(self, name: str, value: Any, reply: Reply) -> None:
        refusal, answered = reply
        if not refusal:
            self._link.log(f"Set {name} to {value} again, as the staff left it")
        elif answered:
            self._hold({other: held for other, held in self._held.items() if other != name})
            cause = Phrase("The {name} cannot be set as the staff left it: {cause}", name=name, cause=refusal)
            self.problems[f"restoring_{name}"] = then(cause, Phrase("Set it again under Controls."))

    def _follow_changes(self) -> None:
        if changes := {name: value for name, value in self._link.changes().items() if name in self._held}:
            self._hold(self._held | changes)

    def _hold(self, held: dict[str, Any]) -> None:
        self._held, self.problems[SWITCHES_FILE] = held, ""
        try:
            if self._path:
                stored.save(self._path, "switches", held)
        except WallError as error:
            self.problems[SWITCHES_FILE] = _forgetful(error)


class PrizeOrders:
    """`rewards` owns the switch. An order to be off is kept, and repeated, until it says that it is lifted.

    A request to be on is made once, and is never kept.
    """

    def __init__(self, link: Link, folder: Path) -> None:
        self.values: dict[str, Any] = {}  # as last read
        self.problem = ""
        self._link, self._path = link, folder / PRIZES_OFF_FILE
        self.order = self.confirmed = order_in(self._path)
        self._mark = folder / CONSOLE_MARK_FILE
        with suppress(OSError):  # then it is taken for a console on another machine, which is the safe side
            write_order(self._mark, b"")

    def report(self) -> None:
        """Call it after `tick`, so that `rewards` hears any order before it hears that it has missed none."""
        self._link.write("rewards", "console_mark", order_in(self._mark) or "none", lambda reply: None)

    def tick(self, watched: bool) -> None:
        self._send_order()
        if watched or not self.values:
            self._link.read(
                "rewards", ("prizes", "rehearsal", "prize_sources", "rewards_folder"), self.values.update
            )

    def switch_off(self, done: Done) -> None:
        """An order that is on the disk needs no answer."""
        self._make_order()
        self._send_order(lambda reply: done(reply if self.problem else ("", True)))

    def switch_on(self, done: Done) -> None:
        def finish(reply: Reply) -> None:
            refusal, answered = reply
            if not refusal:
                self.values["prizes"] = True
                self._withdraw(order)
                reply = self.problem, True
            elif was_off and not answered:  # the staff are told that it failed, but it may yet arrive
                self._make_order()
            done(reply)

        order, was_off = self.order, self.order or self.values.get("prizes") is False
        self._send_order()  # only an order that has been heard can be lifted
        self._link.write("rewards", "prizes", True, finish)

    def _make_order(self) -> None:
        try:
            self.order, self.problem = write_order(self._path), ""
        except OSError as error:
            self.order, self.problem = secrets.token_hex(), _forgetful(error)

    def _send_order(self, done: Callable[[Reply], None] = lambda reply: None) -> None:
        def finish(reply: Reply) -> None:
            if reply[0] == LIFTED:
                self._withdraw(order)
            elif not reply[0]:
                self.confirmed = order
            done(reply)

        if order := self.order:
            self._link.write("rewards", "off_order", order, finish)

    def _withdraw(self, order: str) -> None:
        if order != self.order:  # a later one stands
            return
        try:
            remove_order(self._path)
            self.order = self.problem = ""
        except WallError as error:
            self.order, self.problem = secrets.token_hex(), str(error)


def _forgetful(cause: Exception) -> Phrase:
    return Phrase(
        "A switch may be forgotten at a restart: {cause}. Call the technician to check the disk.", cause=cause
    )
