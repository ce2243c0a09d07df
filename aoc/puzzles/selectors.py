"""The words that pick days: `4`, `1-4`, `2022/7`, `2022/1-4`, `2022`, `2021-2023`."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from aoc.errors import SetupError
from aoc.puzzles.calendar import Calendar, Puzzle

_DAYS = re.compile(r"(?:([0-9]{4})/)?([0-9]{1,3})(?:-([0-9]{1,3}))?")
_YEARS = re.compile(r"([0-9]{4})(?:-([0-9]{4}))?/?")


class Selection(NamedTuple):
    puzzles: list[Puzzle]
    named: set[Puzzle]
    """Those asked for one by one. The others came with a range, and may be passed over."""

    @property
    def single(self) -> Puzzle | None:
        """The puzzle, if exactly one was asked for, by name."""
        return self.puzzles[0] if len(self.puzzles) == len(self.named) == 1 else None


def parse_selectors(
    words: Sequence[str], calendar: Calendar, default_year: Callable[[], int]
) -> Selection:
    if slip := re.search(r"(?:^| )([0-9]{4}) ([0-9]{1,2}(?:-[0-9]+)?)(?: |$)", " ".join(words)):
        raise SetupError(
            f"`{slip[0].strip()}` would be all of {slip[1]}, and days of another year.",
            f"Write {slip[1]}/{slip[2]}.",
        )
    puzzles: set[Puzzle] = set()
    named: set[Puzzle] = set()
    for word in (piece.strip() for listed in words for piece in listed.strip(",").split(",")):
        if match := _DAYS.fullmatch(word):
            year = int(match[1]) if match[1] else default_year()
            days = [Puzzle(year, day) for day in _span(word, match[2], match[3])]
            calendar.require_exists(days[0])
            calendar.require_exists(days[-1])
            puzzles.update(days)
            if not match[3]:
                named.update(days)
        elif match := _YEARS.fullmatch(word):
            for year in _span(word, match[1], match[2]):
                calendar.require_year(year)
                puzzles.update(calendar.puzzles(year))
        else:
            raise SetupError(
                f"`{word}` does not name a day.", "Write 4, 1-4, 2022/7, 2022/1-4 or 2022."
            )
    return Selection(sorted(puzzles), named)


def _span(word: str, first: str, last: str | None) -> range:
    span = range(int(first), int(last or first) + 1)
    if not span:
        raise SetupError(f"The range `{word}` runs backwards.", f"Write {last}-{first}.")
    return span
