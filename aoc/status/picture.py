"""The picture of a year's calendar, which also stores what has been published of that year.

A clone has no inputs and no account, but it does have the pictures that its README shows. So each
one carries its days' facts as metadata, and a later run adds to those.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core import records
from aoc.core.files import loose_text_of
from aoc.core.formatting import display_path, format_ns, pluralize
from aoc.errors import SetupError
from aoc.publish import svg
from aoc.site.account import OVER_A_DAY
from aoc.status.view import format_solve_time

_VERSION = 1
_TOP, _TILE_HEIGHT, _GAP, _PADDING = 40, 44, 5, 8
_CHARACTER_WIDTH = 5.6
_STAR = "M0-6L1.8-2.2 5.9-1.7 2.9 1.2 3.7 5.3 0 3.3-3.7 5.3-2.9 1.2-5.9-1.7-1.8-2.2z"


class Tile(NamedTuple):
    """The facts of one day that may be published. None of them is secret."""

    day: int
    title: str | None = None
    stars: int = 0
    part1_seconds: int | None = None
    part2_seconds: int | None = None
    run_ns: int | None = None
    measured_at: int | None = None
    """The Unix time at which `run_ns` was measured."""

    @property
    def solve_seconds(self) -> int | None:
        """The time from the unlock to the day's last star, which may be OVER_A_DAY."""
        return self.part2_seconds if self.stars == 2 else self.part1_seconds

    def added_to(self, old: "Tile") -> "Tile":
        """Return this tile, with the old one's facts wherever it knows less."""
        known = {name: value for name, value in self._asdict().items() if value is not None}
        if (self.measured_at or 0) < (old.measured_at or 0):
            known |= {"run_ns": old.run_ns, "measured_at": old.measured_at}
        return old._replace(**known)._replace(stars=max(self.stars, old.stars))


class CalendarPicture:
    """One year's picture. Making one reads the tiles that an earlier run stored in it."""

    def __init__(self, path: Path, year: int) -> None:
        self.path, self._year, self._picture = path, year, svg.Picture(path, "aoc status")
        self.published = self._read() if path.exists() else {}

    def take_over(self, path: Path) -> None:
        """Add what another picture of this year has stored."""
        for day, old in CalendarPicture(path, self._year).published.items():
            self.published[day] = self.published.get(day, old).added_to(old)

    def draw(self, tiles: Sequence[Tile]) -> bool:
        """Draw a tile for each day of the event, and return whether that changed the file."""
        columns = 5 if len(tiles) % 5 == 0 or len(tiles) > 20 else 4
        width = (svg.WIDTH - 2 * svg.MARGIN + _GAP) / columns - _GAP
        lengths, remark = _bars(tiles)
        # A year that was solved long afterwards would only say `>24h` on every tile.
        is_raced = any((tile.part1_seconds or OVER_A_DAY) < OVER_A_DAY for tile in tiles)
        stored = [tile._asdict() for tile in tiles if tile != Tile(tile.day)]
        shapes = [
            svg.element("metadata", svg.safe(json.dumps({"version": _VERSION, "days": stored}))),
            *svg.heading(0, self._year, summary_of(tiles), remark),
        ]
        for number, tile in enumerate(tiles):
            row, column = divmod(number, columns)
            x, y = svg.MARGIN + column * (width + _GAP), _TOP + row * (_TILE_HEIGHT + _GAP)
            content = "".join(_tile(tile, width, lengths.get(tile.day), is_raced))
            # An inner picture cuts off a title that turns out too wide in the reader's font.
            shapes.append(svg.element("svg", content, x=x, y=y, width=width, height=_TILE_HEIGHT))
        height = _TOP + math.ceil(len(tiles) / columns) * (_TILE_HEIGHT + _GAP) - _GAP + svg.MARGIN
        return self._picture.write(f"{self._year}: {summary_of(tiles)}", height, shapes)

    def _read(self) -> dict[int, Tile]:
        text, name = loose_text_of(self.path), display_path(self.path)
        try:
            [stored] = re.findall("<metadata>(.*?)</metadata>", text, re.S)
            record = json.loads(unescape(stored))
            if record["version"] <= _VERSION:
                return {tile.day: tile for tile in map(_tile_from, record["days"])}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            remedy = "Restore it from git. To start afresh, delete it and its line in the README."
            raise SetupError(f"{name} is damaged, and was left as it is.", remedy) from None
        raise SetupError(f"{name} was written by a newer aoc-runner.", "Upgrade aoc-runner.")


def summary_of(tiles: Sequence[Tile]) -> str:
    """Return a year's stars and its time to run, in words."""
    stars = f"{sum(tile.stars for tile in tiles)} of {2 * len(tiles)} stars"
    times = [tile.run_ns for tile in tiles if tile.run_ns]
    run = f" · {format_ns(sum(times))} to run {pluralize(len(times), 'day')}"
    return stars + run if times else stars


def _tile_from(row: dict[str, Any]) -> Tile:
    numbers: dict[str, Any] = {
        name: int(records.expect_number(value))
        for name, value in row.items()
        if name != "title" and value is not None
    }
    return Tile(title=row["title"] and records.expect(row["title"], str), **numbers)


def _bars(tiles: Sequence[Tile]) -> tuple[dict[int, float], str]:
    """Return the length of each day's bar as a fraction, and the words that explain the bars."""
    running = {tile.day: tile.run_ns for tile in tiles if tile.run_ns}
    solving = {t.day: s for t in tiles if (s := t.solve_seconds) and s < OVER_A_DAY}
    times = running if len(running) > 1 else solving
    if len(times) < 2:
        return {}, ""
    slowest = max(times, key=times.__getitem__)
    if times is running:
        share = times[slowest] / sum(times.values())
        remark = f"bars: time to run · day {slowest} takes {share:.0%}"
    else:
        remark = f"bars: time to solve, where under 24 hours · the longest is day {slowest}"
    return {day: time / times[slowest] for day, time in times.items()}, remark


def _tile(tile: Tile, width: float, bar: float | None, is_raced: bool) -> Iterator[str]:
    is_begun, is_slowest = bool(tile.stars or tile.title or tile.run_ns), bar == 1
    yield svg.box(0, 0, width, _TILE_HEIGHT, svg.TILE if is_begun else svg.EMPTY_TILE, rx=4)
    colour = svg.BRIGHT if is_begun else svg.FAINT
    yield svg.text(_PADDING, 17, str(tile.day), font_size=13, font_weight="bold", fill=colour)
    for star in range(2 if is_begun else 0):
        fill = svg.BORDER if star >= tile.stars else svg.GOLD if tile.stars == 2 else svg.SILVER
        yield svg.element("path", d=_STAR, fill=fill, transform=f"translate({35 + 14 * star} 12.5)")
    seconds = tile.solve_seconds
    solving = format_solve_time(seconds) if seconds is not None and is_raced else ""
    if tile.run_ns and solving:
        yield svg.text(59, 16, solving, font_size=10, fill=svg.FAINT)
    if time := format_ns(tile.run_ns) if tile.run_ns else solving:
        colour = svg.RED if is_slowest else svg.PLAIN
        yield svg.text(width - _PADDING, 16, time, font_size=10, text_anchor="end", fill=colour)
    if title := tile.title:
        room = int((width - 2 * _PADDING) / _CHARACTER_WIDTH)
        yield svg.text(_PADDING, 33, title if len(title) <= room else f"{title[: room - 1]}…")
    if bar is not None:
        length = max(1.0, bar * (width - 2 * _PADDING))
        yield svg.box(_PADDING, 38, length, 3, svg.RED if is_slowest else svg.GREEN)
