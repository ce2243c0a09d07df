"""Many days' results: a row for each, the totals, and the failures in full."""

from collections import Counter
from collections.abc import Sequence

from aoc.actions.run import DayReport
from aoc.cli.terminal.lines import Line, Span, bar, bold, clipped, dim
from aoc.cli.terminal.progress import show_progress
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.run import duration, explain_failure, name_of, part_time
from aoc.puzzles.calendar import PARTS
from aoc.puzzles.units import counted, format_ns
from aoc.running.results import Result, Status, Task
from aoc.running.runner import Observer

_MARKS = {
    Status.CORRECT: Span("✓", "green"),
    Status.UNCHECKED: Span("?", "yellow"),
    Status.UNSOLVED: dim("-"),
    Status.WRONG: Span("✗", "red"),
    Status.ERROR: Span("✗", "red"),
    Status.TIMEOUT: Span("✗", "red"),
}


class SeasonView(Observer):
    def __init__(self, screen: Screen, total: int) -> None:
        self.reports: list[DayReport] = []
        self._screen, self._total = screen, total

    def running(self, task: Task, seconds: float | None) -> None:
        if seconds is None:
            self._screen.clear_live()
        else:
            doing = name_of(task.module) + (f", {task}: {seconds:.0f} s" if seconds >= 1 else "")
            show_progress(self._screen, len(self.reports), self._total, doing)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        self._screen.relay(text, to_stderr)

    def show(self) -> None:
        screen, reports = self._screen, self.reports
        if not reports:
            return
        times = [_total_ns(report) for report in reports]
        timed = dim("parse" * any(times)), dim("share" * any(times))
        rows: list[list[Line]] = [
            ["", "", dim("examples"), timed[0], "", dim("part 1"), "", dim("part 2"), timed[1]]
        ]
        for report, time in zip(reports, times, strict=True):
            share = Span(bar(time / (sum(times) or 1), 8), "cyan")
            rows.append([str(report.module.puzzle), "", *_cells(report), share])
        align = "<  <  <  >  < >  < >  <"
        room = screen.width - 3 - max(map(screen.measure, screen.columns(rows, align)))
        for row, report in zip(rows[1:], reports, strict=True):
            title = report.module.title() or ""
            row[1] = title if len(title) <= room else clipped(title, room - 1) + "…" * (room > 1)
        screen.print(*screen.columns(rows, align), "", *_totals(reports, sum(times)))
        for report in reports:
            for result in report.failures:
                explain_failure(screen, result, f"{name_of(report.module)}, ")
        for note in (note for report in reports for note in report.notes):
            screen.say(note, "yellow")


def _cells(report: DayReport) -> list[Line]:
    if any(result.task.case is None for result in report.results):
        return [Span("✗ import", "red"), "", "", "", "", ""]
    examples = [result for result in report.results if not result.task.on_input]
    passed = sum(result.status == Status.CORRECT for result in examples)
    tally: Line = dim(f"{passed}/{len(examples)}" if examples else "-")
    if any(result.failed for result in examples):
        tally = Span(f"✗ {passed}/{len(examples)}", "red")
    elif examples and passed == len(examples):
        tally = [Span("✓ ", "green"), tally]
    cells: list[Line] = [tally, duration(_parse_ns(report))]
    for part in PARTS:
        if result := report.on_input(part):
            time = Span(result.status, "red") if result.outcome.error else part_time(result)
            cells += [_MARKS[result.status], time]
        else:
            cells += ["", dim("no input" if report.lacks_input and part == 1 else "")]
    return cells


def _on_input(report: DayReport) -> list[Result]:
    return [result for result in report.results if result.task.on_input]


def _parse_ns(report: DayReport) -> int | None:
    return next((ns for r in _on_input(report) if (ns := r.outcome.parse_ns) is not None), None)


def _total_ns(report: DayReport) -> int:
    """One parse and both parts."""
    return (_parse_ns(report) or 0) + sum(r.outcome.part_ns or 0 for r in _on_input(report))


def _totals(reports: Sequence[DayReport], total_ns: int) -> list[Line]:
    time = f" in {format_ns(total_ns)}" if total_ns else ""
    lines: list[Line] = [bold(counted(len(reports), "day") + time)]
    results = [result for report in reports for result in report.results if result.task.case]
    for on_input, label in ((False, "examples"), (True, "inputs")):
        counts = Counter(result.status for result in results if result.task.on_input == on_input)
        tallies = [
            Span(f"  {counts[status]} {status} {mark.text}", mark.style)
            for status, mark in _MARKS.items()
            if counts[status]
        ]
        lines += [[f"  parts on {label + ':':9}", tallies]] if tallies else []
    return lines
