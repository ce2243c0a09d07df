"""`aoc status`: each year as a calendar, from what is on disk."""

from typing import Annotated, Any, NamedTuple

import typer

from aoc.bench.baselines import Baseline, baseline_names
from aoc.bench.records import Measurement, Mode
from aoc.core.formatting import format_ns, pluralize
from aoc.core.puzzle import FIRST_YEAR, Puzzle
from aoc.engine.context import Context
from aoc.engine.selection import default_year
from aoc.errors import AocError
from aoc.terminal import options
from aoc.terminal.screen import Line, Screen, Span, bold, dim, show_progress

_DAYS_IN_A_ROW = 5
_CELL_WIDTH = 15
_LEGEND = "★ star   · no star   py written   +N variants   time: the saved benchmark"


def command(
    call: typer.Context,
    year: Annotated[
        int | None, typer.Option("--year", "-y", metavar="YEAR", help="Only this year.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Ask the site for your stars, once for each year.")
    ] = False,
    as_json: options.Json = False,
) -> int:
    """Show each year as a calendar: stars, days written and times.

    \b
    Examples:
      aoc status
      aoc status --year 2023 --refresh
    """
    screen, context = options.begin(call, as_json=as_json, empty_json={"years": []})
    years = (_active_years(context) if year is None else []) or [default_year(context, year)]
    errors: list[AocError] = []
    if context.workspace is None:
        context.notes.add("There is no workspace here: the days marked as written are plugins'.")
    if refresh:
        try:
            for done, each in enumerate(years):
                if context.calendar.is_open(Puzzle(each, 1)):
                    show_progress(screen, done, len(years), str(each))
                    context.site.stars(each)
        except AocError as error:  # what is known is still worth showing
            errors.append(error)
    seasons = _survey(context, years)
    if not as_json:
        for each, days in seasons.items():
            _show_year(screen, each, days)
        screen.print(dim(_LEGEND))
    record = {"years": [_json_of(*item) for item in seasons.items()]}
    return screen.conclude(context.notes.take(), errors, record)


class _DayState(NamedTuple):
    """One cell of the calendar."""

    puzzle: Puzzle
    is_open: bool
    stars: int
    written: bool
    variants: list[str]
    benchmark: Measurement | None


def _active_years(context: Context) -> list[int]:
    """Return the years that have a folder or a known star."""
    account = context.known_account()
    seen = account.stars() if account else {}
    starred = {puzzle.year for puzzle, stars in seen.items() if stars}
    return sorted(year for year in context.registry.years | starred if year >= FIRST_YEAR)


def _survey(context: Context, years: list[int]) -> dict[int, list[_DayState]]:
    """Return each year's days. Files that cannot be read are passed over, with a note."""
    account, store, calendar = context.known_account(), context.store, context.calendar
    seen = account.stars() if account else {}
    benchmarks = _benchmarks(context)

    def answered(puzzle: Puzzle) -> int:
        try:
            accepted = store.expected(puzzle).accepted if store else {}
        except AocError as error:
            context.notes.add(str(error))
            return 0
        return max(set(accepted) & set(calendar.computed_parts(puzzle)), default=0)

    def state_of(puzzle: Puzzle) -> _DayState:
        variants = [solution.variant for solution in context.registry.solutions(puzzle)]
        return _DayState(
            puzzle=puzzle,
            is_open=calendar.is_open(puzzle),
            stars=max(seen.get(puzzle, 0), answered(puzzle)),
            written=None in variants,
            variants=[variant for variant in variants if variant],
            benchmark=benchmarks.get(puzzle),
        )

    misses = [miss for miss in context.registry.near_misses if miss.year in (None, *years)]
    context.notes.add(*(miss.advice() for miss in misses))
    return {year: list(map(state_of, calendar.puzzles(year))) for year in years}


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
    saved = [each for each in saved if each.is_own_input or not each.is_on_input]
    saved.sort(key=lambda measurement: (measurement.is_own_input, measurement.at))
    return {each.puzzle: each for each in saved if each.puzzle and not each.variant}


def _json_of(year: int, days: list[_DayState]) -> dict[str, Any]:
    return {
        "year": year,
        "stars": sum(day.stars for day in days),
        "days": [
            {
                "day": day.puzzle.day,
                "open": day.is_open,
                "stars": day.stars,
                "written": day.written,
                "variants": day.variants,
                "bench_ns": day.benchmark.counted_ns if day.benchmark else None,
                "bench_case": day.benchmark.case if day.benchmark else None,
            }
            for day in days
        ],
    }


def _show_year(screen: Screen, year: int, days: list[_DayState]) -> None:
    stars, written = sum(day.stars for day in days), sum(day.written for day in days)
    summary = f"  {stars}/{2 * len(days)} stars, {pluralize(written, 'day')} written"
    screen.print([bold(str(year)), summary])
    for start in range(0, len(days), _DAYS_IN_A_ROW):
        week = days[start : start + _DAYS_IN_A_ROW]
        for cells in (list(map(_headline, week)), list(map(_timing, week))):
            if any(cells):
                padded = [[cell, " " * (_CELL_WIDTH - screen.measure(cell))] for cell in cells]
                screen.print(["  ", padded])
    screen.print("")


def _headline(day: _DayState) -> Line:
    number = Span(f"{day.puzzle.day:2} ", "bold" if day.is_open else "dim")
    variants = f" +{len(day.variants)}" if day.variants else ""
    code = Span(f" py{variants}" if day.written else variants, "cyan")
    if not day.is_open:
        return [number, dim("locked"), code]
    return [number, Span("★" * day.stars, "yellow"), dim("·" * (2 - day.stars)), code]


def _timing(day: _DayState) -> Line:
    if day.benchmark is None:
        return ""
    is_warm = day.benchmark.mode == Mode.WARM
    mark = " (ex)" if not day.benchmark.is_on_input else " warm" if is_warm else ""
    return dim(f"   {format_ns(day.benchmark.counted_ns)}{mark}")
