"""The state of a season, from what is on disk."""

from typing import NamedTuple

from aoc.actions.context import Context
from aoc.bench.baselines import Baseline, baseline_names
from aoc.bench.timings import Measurement
from aoc.errors import AocError
from aoc.puzzles.calendar import FIRST_YEAR, Puzzle


class DayState(NamedTuple):
    puzzle: Puzzle
    is_open: bool
    stars: int
    written: bool
    variants: list[str]
    benchmark: Measurement | None


def active_years(context: Context) -> list[int]:
    """The years with a folder or a known star."""
    account = context.known_account()
    starred = {
        puzzle.year for puzzle, stars in (account.stars() if account else {}).items() if stars
    }
    return sorted(year for year in context.registry.years | starred if year >= FIRST_YEAR)


def survey(context: Context, years: list[int], notes: list[str]) -> dict[int, list[DayState]]:
    """Each year's days. Files that cannot be read are passed over, with a note."""
    account, store, calendar = context.known_account(), context.store, context.calendar
    seen = account.stars() if account else {}
    benchmarks = _benchmarks(context, notes)

    def answered(puzzle: Puzzle) -> int:
        try:
            accepted = store.expected(puzzle).accepted if store else {}
        except AocError as error:
            notes.append(str(error))
            return 0
        return max(set(accepted) & set(calendar.computed_parts(puzzle)), default=0)

    def state_of(puzzle: Puzzle) -> DayState:
        variants = [solution.variant for solution in context.registry.solutions(puzzle)]
        return DayState(
            puzzle,
            calendar.is_open(puzzle),
            max(seen.get(puzzle, 0), answered(puzzle)),
            None in variants,
            [variant for variant in variants if variant],
            benchmarks.get(puzzle),
        )

    notes += [miss.advice() for miss in context.registry.near_misses if miss.year in (None, *years)]
    return {year: list(map(state_of, calendar.puzzles(year))) for year in years}


def _benchmarks(context: Context, notes: list[str]) -> dict[Puzzle, Measurement]:
    """Each main module's newest saved timing on its own input or, without one, on an example."""
    if context.workspace is None:
        return {}
    saved: list[Measurement] = []
    for name in baseline_names(context.workspace):
        try:
            saved += Baseline(context.workspace, name).measurements
        except AocError as error:
            notes.append(str(error))
    saved = [each for each in saved if each.is_own_input or not each.is_on_input]
    saved.sort(key=lambda measurement: (measurement.is_own_input, measurement.at))
    return {measurement.puzzle: measurement for measurement in saved if not measurement.variant}
