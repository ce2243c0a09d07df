"""Gathering what is known of each day from the disk: its stars, solutions and times."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from aoc.bench.baselines import Baseline, baseline_names
from aoc.bench.records import Measurement
from aoc.core.puzzle import FIRST_YEAR, Puzzle
from aoc.engine.context import Context
from aoc.errors import AocError
from aoc.registry.solution import Solution
from aoc.site.account import OVER_A_DAY
from aoc.site.ledger import Guess, all_guesses
from aoc.site.verdicts import Verdict


class DayState(NamedTuple):
    """All that is known of one day."""

    puzzle: Puzzle
    is_open: bool
    stars: int
    solutions: list[Solution]
    benchmark: Measurement | None
    guesses: list[Guess]
    seconds: Mapping[int, int]
    """The time from the unlock to each part's star, which may be OVER_A_DAY."""
    has_site_times: bool
    """Whether all of those are the site's own. Any others are the times of the right guesses."""

    @property
    def is_written(self) -> bool:
        return any(solution.variant is None for solution in self.solutions)

    @property
    def variants(self) -> list[str]:
        return [solution.variant for solution in self.solutions if solution.variant]

    @property
    def run_ns(self) -> float | None:
        """The saved benchmark's time, if that was taken on the day's own input."""
        return self.benchmark.counted_ns if self.benchmark and self.benchmark.is_own_input else None


def active_years(context: Context) -> set[int]:
    """Return the years that have a folder or a known star."""
    account = context.known_account()
    seen = account.stars() if account else {}
    starred = {puzzle.year for puzzle, stars in seen.items() if stars}
    return {year for year in context.registry.years | starred if year >= FIRST_YEAR}


def survey(context: Context, years: Iterable[int]) -> dict[int, list[DayState]]:
    """Return each year's days. Files that cannot be read are passed over, with a note."""
    account, calendar = context.known_account(), context.calendar
    seen, times = (account.stars(), account.times()) if account else ({}, {})
    benchmarks, guesses = _benchmarks(context), known_guesses(context)

    def state_of(puzzle: Puzzle) -> DayState:
        own = [guess for guess in guesses if guess.puzzle == puzzle]
        by_site = times.get(puzzle, {})
        seconds = _times_of_right_guesses(own) | by_site
        return DayState(
            puzzle=puzzle,
            is_open=calendar.is_open(puzzle),
            stars=max(seen.get(puzzle, 0), _answered(context, puzzle), *seconds),
            solutions=context.registry.solutions(puzzle),
            benchmark=benchmarks.get(puzzle),
            guesses=own,
            seconds=seconds,
            has_site_times=seconds == by_site,
        )

    return {year: list(map(state_of, calendar.puzzles(year))) for year in sorted(years)}


def known_guesses(context: Context) -> list[Guess]:
    """Return the account's guesses, oldest first."""
    account = context.known_account()
    try:
        return sorted(all_guesses(account), key=lambda guess: guess.at) if account else []
    except AocError as error:
        context.notes.add(str(error))
        return []


def _times_of_right_guesses(guesses: Iterable[Guess]) -> dict[int, int]:
    right = (guess for guess in guesses if guess.verdict == Verdict.RIGHT)
    times = {guess.part: int(guess.at - guess.puzzle.unlock) for guess in right}
    return {part: min(seconds, OVER_A_DAY) for part, seconds in times.items() if seconds >= 0}


def _answered(context: Context, puzzle: Puzzle) -> int:
    """Return the number of stars that the day's accepted answers show."""
    try:
        accepted = context.store.expected(puzzle).accepted if context.store else {}
    except AocError as error:
        context.notes.add(str(error))
        return 0
    return max(set(accepted) & set(context.calendar.computed_parts(puzzle)), default=0)


def _benchmarks(context: Context) -> dict[Puzzle, Measurement]:
    """Return each main module's newest saved timing on its own input, or else on an example."""
    if context.workspace is None:
        return {}
    saved: list[Measurement] = []
    for name in baseline_names(context.workspace):
        try:
            saved += Baseline(context.workspace, name).measurements
        except AocError as error:
            context.notes.add(str(error))
    saved = [each for each in saved if each.is_on_own_case]
    saved.sort(key=lambda measurement: (measurement.is_own_input, measurement.at))
    return {each.puzzle: each for each in saved if each.puzzle and not each.variant}
