"""Puzzles: which exist, when they unlock, and how a command line names them."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from aoc.core.formatting import format_wait
from aoc.errors import SetupError, TemporaryError

FIRST_YEAR = 2015
PARTS = (1, 2)
_SITE_ZONE = timezone(timedelta(hours=-5))
_DAYS = re.compile(r"(?:([0-9]{4})/)?([0-9]{1,3})(?:-([0-9]{1,3}))?")
_YEARS = re.compile(r"([0-9]{4})(?:-([0-9]{4}))?/?")


class Puzzle(NamedTuple):
    """One day of one year's event."""

    year: int
    day: int

    def __str__(self) -> str:
        return f"{self.year} day {self.day}"

    @property
    def selector(self) -> str:
        """The puzzle's name on the command line: `2023/4`."""
        return f"{self.year}/{self.day}"

    @property
    def stem(self) -> str:
        """The name of its files, without a suffix: `day04`."""
        return f"day{self.day:02}"

    @property
    def unlock(self) -> float:
        """The Unix time at which it opens."""
        return datetime(self.year, 12, self.day, 5, tzinfo=UTC).timestamp()


class Clock:
    """The wall clock, which tests replace."""

    def now(self) -> float:
        """Return the seconds since the Unix epoch."""
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def wait_until(self, moment: float, show: Callable[[float], None] | None = None) -> None:
        """Return at `moment`, passing the seconds left to `show` meanwhile."""
        # It polls, because one long sleep does not count the time that a laptop is suspended.
        while (left := moment - self.now()) > 0:
            if show:
                show(left)
            self.sleep(min(left, 0.5))


class Calendar:
    """The events as of a clock. `lengths` overrides the number of days of some years."""

    def __init__(self, clock: Clock, lengths: Mapping[int, int] | None = None) -> None:
        self._clock = clock
        self._lengths = lengths or {}

    def days_in(self, year: int) -> int:
        return self._lengths.get(year, 25 if year < 2025 else 12)

    def puzzles(self, year: int) -> list[Puzzle]:
        return [Puzzle(year, day) for day in range(1, self.days_in(year) + 1)]

    def is_last(self, puzzle: Puzzle) -> bool:
        """Return whether the puzzle ends its event, and so has one computed part."""
        return puzzle.day == self.days_in(puzzle.year)

    def computed_parts(self, puzzle: Puzzle | None) -> tuple[int, ...]:
        """Return the parts that have an answer. A file that belongs to no puzzle has both."""
        return (1,) if puzzle and self.is_last(puzzle) else PARTS

    def is_open(self, puzzle: Puzzle) -> bool:
        return self._clock.now() >= puzzle.unlock

    def latest_year(self) -> int:
        """Return the year of the newest event that has begun."""
        date = self._site_date()
        return date.year if date.month == 12 else date.year - 1

    def today(self) -> Puzzle | None:
        """Return the puzzle that opened in the last 24 hours, if one did."""
        date = self._site_date()
        running = date.month == 12 and date.day <= self.days_in(date.year)
        return Puzzle(date.year, date.day) if running else None

    def next_to_unlock(self) -> Puzzle:
        year = self._site_date().year
        coming = [*self.puzzles(year), Puzzle(year + 1, 1)]
        return next(puzzle for puzzle in coming if not self.is_open(puzzle))

    def require_year(self, year: int) -> None:
        if not FIRST_YEAR <= year <= 9999:
            raise SetupError(
                f"There is no Advent of Code {year}.", f"Give a year from {FIRST_YEAR} on, in full."
            )

    def require_exists(self, puzzle: Puzzle) -> None:
        self.require_year(puzzle.year)
        length = self.days_in(puzzle.year)
        if not 1 <= puzzle.day <= length:
            raise SetupError(
                f"There is no day {puzzle.day} in {puzzle.year}.", f"Its days are 1 to {length}."
            )

    def require_open(self, puzzle: Puzzle) -> None:
        self.require_exists(puzzle)
        if not self.is_open(puzzle):
            raise Locked(
                f"{puzzle} unlocks in {self.time_until(puzzle)}.",
                f"`aoc new {puzzle.selector} --wait` counts down to it.",
            )

    def time_until(self, puzzle: Puzzle) -> str:
        return format_wait(puzzle.unlock - self._clock.now())

    def _site_date(self) -> datetime:
        return datetime.fromtimestamp(self._clock.now(), _SITE_ZONE)


class Locked(TemporaryError):
    """The error for a puzzle that has not opened yet."""


class PuzzleSelection(NamedTuple):
    """The puzzles that a command line asks for."""

    puzzles: list[Puzzle]
    named: set[Puzzle]
    """The puzzles that were asked for one by one. Those from a range may be skipped."""

    @property
    def single(self) -> Puzzle | None:
        """The puzzle, if exactly one was asked for, by name."""
        return self.puzzles[0] if len(self.puzzles) == len(self.named) == 1 else None


def parse_selectors(
    words: Sequence[str], calendar: Calendar, default_year: Callable[[], int]
) -> PuzzleSelection:
    """Return the puzzles that words such as `4`, `1-4`, `2022/7` and `2022` select."""
    if typo := re.search(r"(?:^| )([0-9]{4}) ([0-9]{1,2}(?:-[0-9]+)?)(?: |$)", " ".join(words)):
        raise SetupError(
            f"`{typo[0].strip()}` would be all of {typo[1]}, and days of another year.",
            f"Write {typo[1]}/{typo[2]}.",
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
    return PuzzleSelection(sorted(puzzles), named)


def is_year(value: object) -> bool:
    """Return whether the value is written as a year, in four digits."""
    return str(value).isdecimal() and len(str(value)) == 4


def _span(word: str, first: str, last: str | None) -> range:
    span = range(int(first), int(last or first) + 1)
    if not span:
        raise SetupError(f"The range `{word}` runs backwards.", f"Write {last}-{first}.")
    return span
