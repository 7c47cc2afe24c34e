"""One printable page for a campaign's client. It needs no other file, and holds no code or voucher."""

import io
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape
from itertools import chain
from pathlib import Path
from statistics import fmean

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
# Past this many, a bar for each day would be too thin to print, so it shows the mean of seven.
MAX_DRAWN_DAYS = 100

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
        # A template is the one element that may stand anywhere, in a table too.
        page = re.sub(r'<template id="(.*?)"></template>', lambda slot: slots[slot[1]], page)
        numbered = len(days) if len(days) <= MAX_NUMBERED_DAYS else 0
        sizes = f":root {{ --rows: {max(len(prizes), 1)}; --days: {numbered}; }}"
        style = "\n".join([sizes, _PAGE.with_suffix(".css").read_text("utf-8"), _font_for(page)])
        return page.replace("</head>", f"<title>{slots['title']}</title><style>{style}</style></head>")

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
        if len(days) > MAX_NUMBERED_DAYS:
            bars, most = _bars(series)
            top = Phrase("{count} a day, as the mean of 7 days", count=f"{most:,.0f}")
            scale = escape(self.catalogue.say(top)) if len(days) > MAX_DRAWN_DAYS else f"{most:,.0f}"
            marks = _each("span", (self._day(days[step * (len(days) - 1) // 2], days) for step in range(3)))
            return f'<div class="plot"><em>{scale}</em>{bars}</div><p class="ends">{marks}</p>'
        most = max([1, *chain(*series.values())])
        column = '<b class="{0}" style="height:{1:.1%}"><i>{2:,}</i></b>'
        columns = (
            "".join(column.format(kind, counts[day] / most, counts[day]) for kind, counts in series.items())
            for day in range(len(days))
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
            cells = [_bars({"won": won, "redeemed": redeemed})[0]]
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


def _bars(series: dict[str, list[int]]) -> tuple[str, float]:
    """A picture with each series in front of the last, and the value at its top."""
    paths, most = "", 1.0
    for depth, (kind, counts) in enumerate(series.items()):
        step, width = 7 if len(counts) > MAX_DRAWN_DAYS else 1, 0.8 - 0.3 * depth
        bars = [fmean(counts[:end][-step:]) for end in range(step, len(counts) + step, step)]
        outline = "".join(f"M{x + (1 - width) / 2:g} 0v-{bar:g}h{width:g}V0" for x, bar in enumerate(bars))
        paths, most = paths + f'<path class="{kind}" d="{outline}"/>', max(most, *bars)
    return f'<svg viewBox="0 -{most:g} {len(bars)} {most:g}" preserveAspectRatio="none">{paths}</svg>', most


def _font_for(page: str) -> str:
    """The Chinese characters that the page uses, since the computer that prints it may have none."""
    if not (letters := "".join(re.findall("[\u2e80-\uffef]", page))):
        return ""
    from fontTools import subset  # takes a moment
    from pylopdf_fonts_zh_cn import sans_path

    font, subsetter, file = subset.load_font(sans_path(), subset.Options()), subset.Subsetter(), io.BytesIO()
    subsetter.populate(text=letters)
    subsetter.subset(font)
    font.save(file)
    data = b64encode(file.getvalue()).decode()
    return f"@font-face {{ font-family: chinese; src: url(data:font/otf;base64,{data}); }}"


def _each(tag: str, contents: Iterable[str]) -> str:
    return "".join(f"<{tag}>{content}</{tag}>" for content in contents)
