"""A year as a calendar."""

from typing import Any

from aoc.actions.status import DayState
from aoc.bench.timings import Mode
from aoc.cli.terminal.lines import Line, Span, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.puzzles.units import counted, format_ns

_DAYS_IN_A_ROW = 5
_CELL = 15


def show_year(screen: Screen, year: int, days: list[DayState]) -> None:
    stars, written = sum(day.stars for day in days), sum(day.written for day in days)
    summary = f"  {stars}/{2 * len(days)} stars, {counted(written, 'day')} written"
    screen.print([bold(str(year)), summary])
    for start in range(0, len(days), _DAYS_IN_A_ROW):
        week = days[start : start + _DAYS_IN_A_ROW]
        for cells in (list(map(_headline, week)), list(map(_benchmark, week))):
            if any(cells):
                screen.print(
                    ["  ", [[cell, " " * (_CELL - screen.measure(cell))] for cell in cells]]
                )
    screen.print("")


def show_legend(screen: Screen) -> None:
    screen.print(dim("★ star   · no star   py written   +N variants   time: the saved benchmark"))


def as_json(year: int, days: list[DayState]) -> dict[str, Any]:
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


def _headline(day: DayState) -> Line:
    number = Span(f"{day.puzzle.day:2} ", "bold" if day.is_open else "dim")
    code = Span(" py" * day.written + (f" +{len(day.variants)}" if day.variants else ""), "cyan")
    if not day.is_open:
        return [number, dim("locked"), code]
    return [number, Span("★" * day.stars, "yellow"), dim("·" * (2 - day.stars)), code]


def _benchmark(day: DayState) -> Line:
    if day.benchmark is None:
        return ""
    is_warm = day.benchmark.mode == Mode.WARM
    mark = " (ex)" if not day.benchmark.is_on_input else " warm" if is_warm else ""
    return dim(f"   {format_ns(day.benchmark.counted_ns)}{mark}")
