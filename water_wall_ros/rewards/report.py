"""One printable page for a campaign's client. It needs no other file, and holds no code or voucher."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_skeleton

from water_wall_ros.base.languages.catalogues import Catalogue
from water_wall_ros.base.languages.money import money
from water_wall_ros.base.languages.pages import translate_page
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.rewards.dates import days_between
from water_wall_ros.rewards.results import Results, Tally
from water_wall_ros.rewards.shelves import Shelf

# Up to this many days, each has its own figures. More are only drawn.
MAX_NUMBERED_DAYS = 7

_PAGE = Path(__file__).with_name("report.html")
_NONE = "\N{EN DASH}"


@dataclass(frozen=True)
class Report:
    results: Results
    catalogue: Catalogue
    today: date
    title: str = ""
    currency: str = ""
    first: date = date.min
    last: date = date.max

    def page(self) -> str:
        plays = {day: count for day, count in self.results.plays.items() if self.first <= day <= self.last}
        tallies = [tally for tally in self.results.tallies if self.first <= tally.day <= self.last]
        days = sorted({*plays, *(tally.day for tally in tallies)})
        won, redeemed = _by_day(tallies, days)
        shelves = {shelf.name: shelf for shelf in self.results.shelves}
        prizes: dict[str, list[Tally]] = {key: [] for key in shelves}
        for tally in tallies:
            prizes.setdefault(tally.prize, []).append(tally)
        ends = (format_date(day, "long", self._locale) for day in dict.fromkeys(days[:1] + days[-1:]))
        slots = {
            "title": escape(self.title or self.catalogue.say(Phrase("Campaign report"))),
            "period": f" {_NONE} ".join(ends) or escape(self.catalogue.say(Phrase("Nobody has played yet."))),
            "plays": f"{sum(plays.values()):,}",
            "won": f"{sum(won):,}",
            "redeemed": f"{sum(redeemed):,}",
            "share": f"{sum(redeemed) / sum(won):.0%}" if sum(won) else _NONE,
            "plays-chart": self._chart(days, plays=[plays.get(day, 0) for day in days]),
            "wins-chart": self._chart(days, won=won, redeemed=redeemed),
            "days": self._day_headings(days),
            "rows": "".join(self._row(own, shelves.get(key), days) for key, own in prizes.items()),
            "today": format_date(self.today, "long", self._locale),
        }
        page = translate_page(_PAGE.read_text("utf-8"), self.catalogue.language, self.catalogue.translate)
        style = f":root {{ --rows: {max(len(prizes), 1)}; }}\n{_PAGE.with_suffix('.css').read_text('utf-8')}"
        head = f"<title>{slots['title']}</title><style>{style}</style>"
        # A template is the one element that may stand anywhere, in a table too.
        return re.sub(r'<template id="(.*?)"></template>', lambda slot: slots.get(slot[1], head), page)

    @property
    def _locale(self) -> Locale:
        try:
            return Locale.parse(self.catalogue.language, sep="-")
        except (UnknownLocaleError, ValueError):
            return Locale("en")

    def _day(self, day: date, among: Sequence[date]) -> str:
        form = "MMMEd" if len(among) <= 4 else "MMMd" if (among[-1] - among[0]).days < 300 else "yMMMd"
        return format_skeleton(form, day, locale=self._locale)

    def _chart(self, days: list[date], **series: list[int]) -> str:
        most = max((max(counts, default=0) for counts in series.values()), default=0)
        if len(days) > MAX_NUMBERED_DAYS:
            marks = _each("span", (self._day(days[step * (len(days) - 1) // 2], days) for step in range(3)))
            return (
                f'<div class="plot"><em>{most:,}</em>{_bars(series, most)}</div><p class="ends">{marks}</p>'
            )
        columns = (
            "".join(
                f'<b class="{kind}" style="height:{counts[index] / (most or 1):.1%}"><i>{counts[index]:,}</i></b>'
                for kind, counts in series.items()
            )
            for index in range(len(days))
        )
        marks = _each("span", (self._day(day, days) for day in days))
        return f'<div class="plot few">{_each("div", columns)}</div><p>{marks}</p>'

    def _day_headings(self, days: list[date]) -> str:
        if len(days) > MAX_NUMBERED_DAYS:
            return f'<th class="wide">{self._day(days[0], days)} {_NONE} {self._day(days[-1], days)}</th>'
        return _each("th", (self._day(day, days) for day in days))

    def _row(self, tallies: list[Tally], shelf: Shelf | None, days: list[date]) -> str:
        won, redeemed = _by_day(tallies, days)
        name = (shelf or tallies[0]).names.pick(self.catalogue.language)
        if not name and tallies[0].prize:
            name = Phrase("Won on another computer")
        elif not name:
            name = Phrase(
                "Money: {won} won, {redeemed} redeemed",
                won=money(sum(tally.won_cents for tally in tallies), self.currency),
                redeemed=money(sum(tally.redeemed_cents for tally in tallies), self.currency),
            )
        if len(days) > MAX_NUMBERED_DAYS:
            cells = [_bars({"won": won, "redeemed": redeemed}, max(won + redeemed))]
        else:
            cells = [f"<b>{wins:,}</b> / <i>{paid:,}</i>" for wins, paid in zip(won, redeemed, strict=True)]
        left = self._stock_left(shelf) if shelf else None
        whole = max(sum(won) + (left or 0), sum(redeemed), 1)
        bar = (f'<s style="width:{sum(counts) / whole:.1%}"></s>' for counts in (won, redeemed))
        figures = (sum(won), sum(redeemed), left, shelf.left_in_all if shelf else None)
        cells += [*(_NONE if count is None else f"{count:,}" for count in figures), f"<p>{''.join(bar)}</p>"]
        return f"<tr><th>{escape(self.catalogue.say(name))}</th>{_each('td', cells)}</tr>"

    def _stock_left(self, shelf: Shelf) -> int | None:
        """Of the stock of all its days, if it has a first and a last."""
        if not (shelf.schedule.first and shelf.schedule.last):
            return shelf.left_in_all
        first, last = date.fromisoformat(shelf.schedule.first), date.fromisoformat(shelf.schedule.last)
        won = (
            each.won
            for each in self.results.tallies
            if each.prize == shelf.name and first <= each.day <= last
        )
        left = max(sum(map(shelf.schedule.on, days_between(first, last))) - sum(won), 0)
        return left if shelf.left_in_all is None else min(left, shelf.left_in_all)


def _by_day(tallies: list[Tally], days: list[date]) -> tuple[list[int], list[int]]:
    won, redeemed = Counter[date](), Counter[date]()
    for tally in tallies:
        won[tally.day] += tally.won
        redeemed[tally.day] += tally.redeemed
    return [won[day] for day in days], [redeemed[day] for day in days]


def _bars(series: dict[str, list[int]], most: int) -> str:
    """A bar for each day, with each series in front of the last. Bars too thin for a gap have none."""
    days, paths = max(map(len, series.values())), ""
    for index, (kind, counts) in enumerate(series.items()):
        outline = "".join(f"M{day}.5 0v-{count}" for day, count in enumerate(counts) if count)
        width = 1 if days > 100 else 0.8 - 0.35 * index
        paths += f'<path class="{kind}" stroke-width="{width}" d="{outline}"/>'
    return f'<svg viewBox="0 -{most or 1} {days} {most or 1}" preserveAspectRatio="none">{paths}</svg>'


def _each(tag: str, contents: Iterable[str]) -> str:
    return "".join(f"<{tag}>{content}</{tag}>" for content in contents)
