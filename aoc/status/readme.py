"""The progress section of a README: all the stars, and a picture and a table for each year."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from aoc.core.formatting import display_path, format_ns, pluralize
from aoc.core.puzzle import Puzzle
from aoc.engine.context import Context
from aoc.errors import SetupError
from aoc.publish.markdown import Section, escaped, table_row
from aoc.status.picture import CalendarPicture, Tile, summary_of
from aoc.status.survey import DayState, active_years, survey
from aoc.status.view import LATE, format_solve_time

_PICTURES, _PICTURES_FOR_PAGES = ".aoc/progress", "aoc-progress"
_SITE = "https://adventofcode.com"
_MORE_THAN_A_TITLE = re.compile(r"\D\d\d|=|\b(?:part|answer)s?\W*(?:\d|$)", re.I)
"""A sign that a docstring's first line goes on after the title, perhaps with the answers."""
_RIGHT_ALIGNED = ("Day", "Part 1 solved", "Part 2 solved", "Runs in")


class ProgressPage:
    """A workspace's progress section. Making one checks its markers and its pictures."""

    def __init__(self, context: Context) -> None:
        root = context.require_workspace("--readme").root
        self._context, self._section = context, Section(root, "aoc-progress")
        site = self._section.site
        self._folder = site / _PICTURES_FOR_PAGES if site else root / _PICTURES
        folders = root / _PICTURES, root / _PICTURES_FOR_PAGES, root / "docs" / _PICTURES_FOR_PAGES
        self._drawn = [path for each in folders for path in each.glob("2[0-9][0-9][0-9].svg")]
        """The pictures of earlier runs, which may have had another folder."""
        self._years = {int(path.stem) for path in self._drawn}
        for year in re.findall(r"progress/([0-9]{4})\.svg", self._section.content):
            if int(year) not in self._years:
                raise SetupError(
                    f"{display_path(self._picture_path(int(year)))} is missing, and it holds the "
                    f"stars and times that {display_path(self._section.path)} shows.",
                    "Restore it. To start that year afresh, delete its line in the README.",
                )

    def publish(self) -> str:
        """Draw the pictures and write the section. Returns a sentence that says what changed."""
        years = survey(self._context, self._years | active_years(self._context))
        pictures = {year: CalendarPicture(self._picture_path(year), year) for year in years}
        misplaced = [path for path in self._drawn if path.parent != self._folder]
        for path in misplaced:
            if picture := pictures.get(int(path.stem)):
                picture.take_over(path)
        tiles = {year: self._tiles(days, pictures[year]) for year, days in years.items()}
        shown = [year for year in reversed(years) if any(map(_is_begun, years[year], tiles[year]))]
        drawn = sum(pictures[year].draw(tiles[year]) for year in shown)
        lines = list(_overview({year: tiles[year] for year in shown}))
        for year in shown:
            lines += self._year(year, years[year], tiles[year], is_folded=year != shown[0])
        changed = [display_path(self._section.path)] * self._section.write(lines)
        for path in (path for path in misplaced if int(path.stem) in shown):
            path.unlink()  # The new picture holds all that it did.
        changed += [f"{pluralize(drawn, 'picture')} in {display_path(self._folder)}"] * bool(drawn)
        if not changed:
            return f"{display_path(self._section.path)} is up to date."
        return f"Updated {' and '.join(changed)}."

    def _picture_path(self, year: int) -> Path:
        return self._folder / f"{year}.svg"

    def _tiles(self, days: Sequence[DayState], picture: CalendarPicture) -> list[Tile]:
        """Return each day's facts as they are known here, or else as they were published."""
        tiles = []
        for day in days:
            number, titles = day.puzzle.day, (solution.title() for solution in day.solutions)
            old = picture.published.get(number, Tile(number))
            written = (each for each in titles if each and not _MORE_THAN_A_TITLE.search(each))
            title = self._context.cached_title(day.puzzle) or next(written, None)
            first, second = day.seconds.get(1), day.seconds.get(2)
            if not day.has_site_times:  # The published ones may be the site's.
                first, second = old.part1_seconds or first, old.part2_seconds or second
            tile = Tile(number, title, day.stars, first, second)
            if day.run_ns and day.benchmark:
                tile = tile._replace(run_ns=round(day.run_ns), measured_at=int(day.benchmark.at))
            tiles.append(tile.added_to(old))
        return tiles

    def _year(
        self, year: int, days: Sequence[DayState], tiles: Sequence[Tile], is_folded: bool
    ) -> list[str]:
        rows = [self._row(*pair) for pair in zip(days, tiles, strict=True) if _is_begun(*pair)]
        names = [name for name in rows[0] if any(row[name] not in ("", LATE) for row in rows)]
        table = [
            table_row(names),
            table_row(["--:" if name in _RIGHT_ALIGNED else ":--" for name in names]),
            *(table_row([row[name] for name in names]) for row in rows),
        ]
        if is_folded:
            summary = f"<summary>{pluralize(len(rows), 'day')} of {year}, with links</summary>"
            table = ["<details>", summary, "", *table, "", "</details>"]
        address = self._section.address_of(self._picture_path(year))
        picture = f"[![{year}: {summary_of(tiles)}]({address})]({_SITE}/{year})"
        return ["", f"### {year}", "", picture, "", *table]

    def _row(self, day: DayState, tile: Tile) -> dict[str, str]:
        first, second = (
            "" if seconds is None else format_solve_time(seconds)
            for seconds in (tile.part1_seconds, tile.part2_seconds)
        )
        return {
            "Day": str(tile.day),
            "Puzzle": f"[{escaped(tile.title or f'Day {tile.day}')}]({_address_of(day.puzzle)})",
            "Stars": "⭐" * tile.stars,
            "Solutions": " · ".join(self._links(day)),
            "Part 1 solved": first,
            "Part 2 solved": second,
            "Runs in": format_ns(tile.run_ns) if tile.run_ns else "",
        }

    def _links(self, day: DayState) -> Iterator[str]:
        """Yield a link to each file of each of the day's solutions."""
        for solution in day.solutions:
            for path in solution.paths:
                is_named = solution.variant and len(solution.paths) == 1
                yield self._section.link(str(solution.variant) if is_named else path.name, path)


def _is_begun(day: DayState, tile: Tile) -> bool:
    return bool(tile.stars or day.solutions)


def _overview(years: dict[int, list[Tile]]) -> Iterator[str]:
    """Yield the heading with all the stars and, for several years, a link to each."""
    stars = {year: sum(tile.stars for tile in tiles) for year, tiles in years.items()}
    yield f"## ⭐ {pluralize(sum(stars.values()), 'star')}"
    if len(years) > 1:
        yield ""
        yield " · ".join(f"[{year}](#{year})&nbsp;{count}⭐" for year, count in stars.items())


def _address_of(puzzle: Puzzle) -> str:
    return f"{_SITE}/{puzzle.year}/day/{puzzle.day}"
