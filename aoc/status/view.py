"""The display and the JSON of `aoc status`: calendars, and the story of one day."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from aoc.bench.records import Mode
from aoc.core.formatting import (
    format_bounds,
    format_clock,
    format_ns,
    format_wait,
    pluralize,
    truncate,
)
from aoc.core.puzzle import PARTS
from aoc.site.account import OVER_A_DAY
from aoc.site.ledger import Guess, bounds
from aoc.site.verdicts import Verdict
from aoc.status.survey import DayState
from aoc.terminal.screen import Line, Screen, Span, bold, dim

_DAYS_IN_A_ROW = 5
_CELL_WIDTH = 15
LATE = ">24h"
_LEGEND = "★ star   · no star   py written   +N variants   time: the saved benchmark"


def show_years(screen: Screen, years: Mapping[int, Sequence[DayState]]) -> None:
    """Show a year as a calendar. Of several, show the days that are begun, and all their stars."""
    for year, days in years.items():
        _show_year(screen, year, days, is_whole=len(years) == 1)
    if len(years) > 1:
        stars = sum(day.stars for days in years.values() for day in days)
        screen.print(bold(f"Total: {pluralize(stars, 'star')} in {len(years)} years"))
    screen.print(dim(_LEGEND))


def show_day(screen: Screen, day: DayState, title: str | None, cooldown: float) -> None:
    """Show a day's stars and times, each of its guesses, and what those say of the next."""
    name = f"{day.puzzle}: {title}" if title else str(day.puzzle)
    screen.print([bold(name), "  ", _stars(day) if day.is_open else dim("locked")])
    facts: list[list[Line]] = [
        [f"star {part}", format_solve_time(day.seconds[part]), dim(" after the unlock")]
        for part in sorted(day.seconds)
    ]
    if (gap := _gap_seconds(day)) is not None:
        facts.append(["gap", format_clock(gap), ""])
    if day.benchmark:
        facts.append(["runs in", _timing(day).strip(), ""])
    screen.print(*screen.columns(facts, "  <  ><"))
    if not day.has_site_times or len(day.seconds) < day.stars:
        source = "" if day.has_site_times else "These times are those of your guesses. "
        screen.say(f"{source}`aoc status --refresh` brings the site's own times.", "dim")
    rows = [_guess_row(guess) for guess in day.guesses]
    screen.print("", *(screen.columns(rows, "  <  <  <  <") or ["No guess is on record here."]))
    for part in range(day.stars + 1, len(PARTS) + 1):
        if limits := format_bounds(*_bounds(day, part)):
            screen.say(f"Part {part} is {limits}.", "yellow")
    if cooldown:
        screen.say(f"The cooldown ends in {format_wait(cooldown)}.", "yellow")


def format_solve_time(seconds: int) -> str:
    return LATE if seconds >= OVER_A_DAY else format_clock(seconds)


def years_json(years: Mapping[int, Sequence[DayState]]) -> dict[str, Any]:
    return {
        "stars": sum(day.stars for days in years.values() for day in days),
        "years": [
            {
                "year": year,
                "stars": sum(day.stars for day in days),
                "bench_ns": sum(day.run_ns or 0 for day in days) or None,
                "days": list(map(_day_json, days)),
            }
            for year, days in years.items()
        ],
    }


def guesses_json(day: DayState, cooldown: float) -> dict[str, Any]:
    """Return the keys that the JSON gains when one day is asked for."""
    return {
        "year": day.puzzle.year,
        "day": day.puzzle.day,
        "guesses": [
            {"part": each.part, "answer": each.answer, "verdict": each.verdict, "at": each.at}
            for each in day.guesses
        ],
        "bounds": {f"part{part}": list(_bounds(day, part)) for part in PARTS},
        "cooldown_seconds": cooldown,
    }


def _day_json(day: DayState) -> dict[str, Any]:
    return {
        "day": day.puzzle.day,
        "open": day.is_open,
        "stars": day.stars,
        "written": day.is_written,
        "variants": day.variants,
        "bench_ns": day.benchmark.counted_ns if day.benchmark else None,
        "bench_case": day.benchmark.case if day.benchmark else None,
        **{f"part{part}_seconds": _exact_seconds(day, part) for part in PARTS},
        "gap_seconds": _gap_seconds(day),
    }


def _exact_seconds(day: DayState, part: int) -> int | None:
    seconds = day.seconds.get(part, OVER_A_DAY)
    return seconds if seconds < OVER_A_DAY else None


def _gap_seconds(day: DayState) -> int | None:
    first, second = (_exact_seconds(day, part) for part in PARTS)
    return None if first is None or second is None or second < first else second - first


def _bounds(day: DayState, part: int) -> tuple[int | None, int | None]:
    return bounds(guess for guess in day.guesses if guess.part == part)


def _guess_row(guess: Guess) -> list[Line]:
    is_right = guess.verdict == Verdict.RIGHT
    colour = "green" if is_right else "red" if guess.verdict.rejects else "yellow"
    return [
        dim(time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(guess.at))),
        f"part {guess.part}",
        Span(guess.verdict.replace("_", " "), colour),
        truncate(guess.answer),
    ]


def _show_year(screen: Screen, year: int, days: Sequence[DayState], is_whole: bool) -> None:
    stars, written = sum(day.stars for day in days), sum(day.is_written for day in days)
    summary = f"  {stars}/{2 * len(days)} stars, {pluralize(written, 'day')} written"
    if times := [day.run_ns for day in days if day.run_ns]:
        summary += f", {format_ns(sum(times))} for {pluralize(len(times), 'day')}"
    screen.print([bold(str(year)), summary])
    days = [day for day in days if is_whole or day.stars or day.is_written or day.variants]
    for start in range(0, len(days), _DAYS_IN_A_ROW):
        week = days[start : start + _DAYS_IN_A_ROW]
        timings: list[Line] = [dim(_timing(day)) for day in week]
        for cells in (list(map(_headline, week)), timings):
            if screen.measure(cells):
                padded = [[cell, " " * (_CELL_WIDTH - screen.measure(cell))] for cell in cells]
                screen.print(["  ", padded])
    if is_whole:
        screen.print("")


def _headline(day: DayState) -> Line:
    number = Span(f"{day.puzzle.day:2} ", "bold" if day.is_open else "dim")
    variants = f" +{len(day.variants)}" if day.variants else ""
    code = Span(f" py{variants}" if day.is_written else variants, "cyan")
    return [number, _stars(day) if day.is_open else dim("locked"), code]


def _stars(day: DayState) -> Line:
    return [Span("★" * day.stars, "yellow"), dim("·" * (2 - day.stars))]


def _timing(day: DayState) -> str:
    if day.benchmark is None:
        return ""
    is_warm = day.benchmark.mode == Mode.WARM
    mark = " (ex)" if not day.benchmark.is_on_input else " warm" if is_warm else ""
    return f"   {format_ns(day.benchmark.counted_ns)}{mark}"
