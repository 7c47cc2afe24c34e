"""Reads opening hours as they are written on a door: "Tue-Sun 9:30-17:00, Fri 7pm-1am"."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from water_wall_ros.errors import WallError
from water_wall_ros.venue.show.hours import DAY_MINUTES, OpeningHours, Span

MAX_LENGTH = 4000

_WEEK = range(7)
_ENGLISH = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CHINESE = ("一", "二", "三", "四", "五", "六", "日天")
_DAYS = {f"{name}s"[:length]: day for day, name in enumerate(_ENGLISH) for length in range(2, 11)} | {
    word + number: day for day in _WEEK for number in _CHINESE[day] for word in ("周", "星期")
}
_GROUPS = {
    **dict.fromkeys(("daily", "every day", "everyday", "每天", "每日"), _WEEK),
    **dict.fromkeys(("weekdays", "weekday", "工作日"), _WEEK[:5]),
    **dict.fromkeys(("weekends", "weekend", "周末"), _WEEK[5:]),
}
_NAMED_TIMES = {"noon": "12pm", "midnight": "12am", "all day": "00:00-24:00", "全天": "00:00-24:00"}


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})(?:(?<![a-z])|(?![a-z]))"


_TO = r"\s*(?:[-~\u2010-\u2015\u2212\u301c]|to|until|till|through|至|到)\s*"
_TIME = r"(\d\d?)(?:[:.]?(\d\d))?(?::00)?\s*(?:([ap])\.?m\.?)?"
_PIECE = re.compile(
    rf"(?P<group>{_any_of(_GROUPS)})"
    rf"|(?P<first>{_any_of(_DAYS)})\.?(?:{_TO}(?P<last>{_any_of(_DAYS)}))?"
    rf"|(?P<times>(?P<start>{_TIME}){_TO}(?P<end>{_TIME}))(?!\d)"
    rf"|(?P<closed>{_any_of(('closed', 'off', '闭馆', '休息', '关闭'))})"
    rf"|[\s,;:.&/、。]|{_any_of(('and', 'from'))}"
)
_MOMENT = re.compile(rf"{_TIME}(?!\d)")


@dataclass
class _Rule:
    days: set[int] = field(default_factory=set)
    times: list[tuple[int, int]] = field(default_factory=list)
    closed: bool = False

    @property
    def complete(self) -> bool:
        return self.closed or bool(self.times)


def parse_hours(entries: Iterable[str]) -> OpeningHours:
    """The entries are read as one text, because a YAML list splits "Sat, Sun 10:00-18:00" at its comma.

    A rule for fewer days replaces the hours that it overlaps, and otherwise adds to them.
    """
    text = unicodedata.normalize("NFKC", ", ".join(entries)).lower()
    if len(text) > MAX_LENGTH:
        raise _mistake(f"is longer than the limit of {MAX_LENGTH:,} characters", "shorten it")
    spans: list[Span] = []
    for rule in sorted(_rules(text), key=lambda rule: -len(rule.days)):
        for day in rule.days:
            new = [Span(day, start, end) for start, end in rule.times]
            replaced = [Span(day, 0, DAY_MINUTES)] if rule.closed else new
            spans = [span for span in spans if not any(map(span.overlaps, replaced))] + new
    if text and not spans:
        raise _mistake("never opens the wall", "give some day its hours, or leave it out to stay open")
    return OpeningHours(tuple(sorted(spans)))


def parse_moments(entries: Iterable[str]) -> set[tuple[int, int]]:
    """Weekdays and minutes, from text like "12:00, Sat-Sun 11am, 15:30". Days hold for the times after them.

    Raises `ValueError` with the part that cannot be read.
    """
    text = unicodedata.normalize("NFKC", ", ".join(entries)).lower().replace("noon", "12pm")
    moments: set[tuple[int, int]] = set()
    days, used = set(_WEEK), True
    while text:
        if piece := _MOMENT.match(text):
            if (minute := _minutes_if_any(piece[0].strip())) is None:
                raise ValueError(text[:40])
            moments |= {(day, minute % DAY_MINUTES) for day in days}
            used = True
        elif not (piece := _PIECE.match(text)) or piece["closed"]:
            raise ValueError(text[:40])
        elif named := _days(piece):
            days, used = named | (set() if used else days), False
            unused = text
        text = text[piece.end() :]
    if not used:
        raise ValueError(unused[:40])
    return moments


def _rules(text: str) -> list[_Rule]:
    for name, time in _NAMED_TIMES.items():
        text = text.replace(name, time)
    rules: list[_Rule] = []
    while text:
        piece = _PIECE.match(text)
        if not piece:
            raise _mistake(f"cannot be read at '{text[:40]}'")
        text = text[piece.end() :]
        if days := _days(piece):
            if not rules or rules[-1].complete:
                rules.append(_Rule())
            rules[-1].days |= days
        elif piece["times"] or piece["closed"]:
            rules = rules or [_Rule(set(_WEEK))]
            _add_hours(rules[-1], piece)
    if rules and not rules[-1].complete:
        raise _mistake("ends with days that have no hours")
    return rules


def _days(piece: re.Match[str]) -> set[int]:
    if piece["group"]:
        return set(_GROUPS[piece["group"]])
    if not piece["first"]:
        return set()
    first, last = _DAYS[piece["first"]], _DAYS[piece["last"] or piece["first"]]
    return {(first + later) % 7 for later in range((last - first) % 7 + 1)}


def _add_hours(rule: _Rule, piece: re.Match[str]) -> None:
    if rule.closed or (piece["closed"] and rule.times):
        raise _mistake(f"has no days before '{piece[0].strip()}'")
    if piece["closed"]:
        rule.closed = True
    else:
        rule.times.append(_times(piece["start"].strip(), piece["end"].strip()))


def _times(start_text: str, end_text: str) -> tuple[int, int]:
    start, end = _minutes(start_text) % DAY_MINUTES, _minutes(end_text)
    noon = DAY_MINUTES // 2
    if "p" in end_text and "m" not in start_text and start + noon < end:  # as in 1-5pm
        start += noon
    if end > start:
        return start, end
    if 0 < start < noon + 60 and "m" not in end_text and not end_text.startswith("0"):
        raise _mistake(
            f"has '{start_text}-{end_text}', which may end by day or by night",
            "use am and pm, or two digits on the 24-hour clock, as in 09:00-17:00 or 10:00-02:00",
        )
    return start, end + DAY_MINUTES


def _minutes(text: str) -> int:
    if (minutes := _minutes_if_any(text)) is None:
        raise _mistake(f"has '{text}', which is not a time of day")
    return minutes


def _minutes_if_any(text: str) -> int | None:
    match = re.fullmatch(_TIME, text)
    assert match
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    if minute > 59 or hour * 60 + minute > DAY_MINUTES or (half and hour > 12):
        return None
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    return hour * 60 + minute


def _mistake(
    cause: str, fix: str = 'write days and then hours, as in ["Tue-Sun 9:30-17:00", "Mon closed"]'
) -> WallError:
    return WallError(f"parameter 'opening_hours' {cause}; {fix}")
