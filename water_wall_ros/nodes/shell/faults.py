"""What a node says of itself: its state, and any number of standing faults."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum

from diagnostic_msgs.msg import DiagnosticStatus

from water_wall_ros.base.phrase import Phrase, then


class Level(Enum):
    OK = DiagnosticStatus.OK
    WARN = DiagnosticStatus.WARN
    ERROR = DiagnosticStatus.ERROR


@dataclass(frozen=True)
class Health:
    message: str = Phrase("Running")  # plain words, for the staff; a line for each fault
    values: dict[str, float | int | str] = field(default_factory=dict)
    level: Level = Level.OK
    code: str = "state"  # for programs, which must not depend on the wording


class Faults:
    """Each stands until it is cleared, under a fixed key that is its code. Any thread may call."""

    def __init__(self, log: Callable[[str, str], None]) -> None:
        self._log = log
        self._standing: dict[str, Health] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._standing

    def set(self, key: str, cause: object, next_step: str = "", level: Level = Level.WARN) -> None:
        """`cause` is a `Phrase` or an error, and an empty one clears the fault.

        Only a cause that names its own fix, as a `WallError` does, goes without `next_step`.
        """
        if not cause:
            self.clear(key)
            return
        fault = Health(then(cause, next_step) if next_step else str(cause), level=level, code=key)
        if self._standing.get(key) != fault:
            self._standing[key] = fault
            self._log(key, _one_line(fault.message))

    def clear(self, key: str) -> None:
        self._standing.pop(key, None)

    def lines_with(self, health: Health) -> list[Health]:
        """Every complaint once, the worst first. With none, it is `health` alone."""
        complaints = [item for item in (health, *self._standing.copy().values()) if item.level != Level.OK]
        complaints.sort(key=lambda item: item.level != Level.ERROR)
        lines: dict[str, Health] = {}
        for item in complaints:
            lines.setdefault(item.message, item)
        return list(lines.values()) or [health]


def english(lines: Iterable[Health]) -> str:
    return "\n".join(_one_line(line.message) for line in lines)


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())
