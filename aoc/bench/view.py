"""The display and the JSON of `aoc bench`."""

from collections.abc import Sequence
from typing import Any

from aoc.bench.baselines import as_record
from aoc.bench.records import Change, Machine, Measurement, Mode, Timing, Total
from aoc.bench.runner import Candidate, DayBenchmark
from aoc.core.formatting import display_path, format_bytes, format_ns
from aoc.engine.context import Context
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.observer import Observer
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Result, Task
from aoc.terminal.results import explain_failure, explain_interruption, explain_times, heading
from aoc.terminal.screen import Line, Screen, Span, bar, bold, dim, show_progress

_CHANGE_STYLES = {Change.SLOWER: "red", Change.FASTER: "green", Change.NOISE: "dim"}
_BAR_WIDTH = 24
_MEMORY_COLUMN = 5


class BenchView(Observer):
    """The display of a benchmark run. `source` names the file given in place of the real input."""

    def __init__(self, screen: Screen, day_count: int, source: str | None) -> None:
        self._screen, self._day_count, self._source = screen, day_count, source
        self._shown = 0
        self._results: list[Result] = []

    def interrupted(self, task: Task, job: JobReport) -> None:
        explain_interruption(self._screen, f"{task.solution}, {task}", job)

    def running(self, task: Task, job: Progress | None) -> None:
        show_progress(self._screen, self._shown, self._day_count, f"{task.solution}: {task}")

    def begin(self, machine: Machine, python: InterpreterInfo | None, mode: Mode) -> None:
        """Show the conditions that the timings are taken under."""
        path = f", {display_path(python.path)}" if python and not python.is_host else ""
        self._screen.say(f"{machine if python else machine._replace(python='')}{path}", "dim")
        if mode == Mode.WARM:
            self._screen.say("Warm: rounds share one import, and whatever it keeps.", "dim")

    def show(self, context: Context, day: DayBenchmark) -> None:
        """Show a day's timings, ranking, errors and notes."""
        screen = self._screen
        self._shown += 1
        self._results += [r for each in day.candidates if each.measurement for r in each.results]
        screen.print("", [heading(context, day.candidates[0].solution), dim(self._case_of(day))])
        if any(each.measurement for each in day.candidates):
            screen.print(*self._table(day.candidates))
        if len(day.candidates) > 1:
            screen.print("", *screen.columns(_ranking(day.candidates), "  >  <  >  >  <"))
        for candidate in day.candidates:
            for result in candidate.failures:
                explain_failure(screen, result, f"{candidate.file_name}, ")
            for error in candidate.errors:
                screen.say(f"{candidate.file_name}: {error}", "red")
        screen.conclude(day.notes)

    def show_total(self, total: Total, met_limit_ns: float | None) -> None:
        """Show the total and each day's share, with the limit if one was given and met."""
        screen = self._screen
        if total.days and (self._day_count > 1 or met_limit_ns):
            title = [bold(f"Total: {format_ns(total.ns)}"), f" for {total.scope}"]
            if met_limit_ns:
                title.append(Span(f", within the limit of {format_ns(met_limit_ns)} ✓", "green"))
            screen.print("", title)
        if len(total.days) > 1:
            screen.print(*screen.columns(_shares(total), "  <  <  >  >  <"))
        explain_times(screen, self._results)

    def _case_of(self, day: DayBenchmark) -> str:
        if any(each.is_on_input for each in day.measurements):
            return f"  on {self._source or 'the real input'}"
        return f"  on {day.measurements[0].case}" if day.measurements else ""

    def _table(self, candidates: list[Candidate]) -> list[Line]:
        screen, rows, align = self._screen, _figures(candidates), "  <  <  >  >  >  >  >  > <"
        widths = map(screen.measure, screen.columns(rows, align))
        if screen.is_terminal and max(widths) >= screen.width:
            for row in rows:  # A comparison needs the room.
                row[_MEMORY_COLUMN] = ""
        return screen.columns(rows, align)


def _figures(candidates: list[Candidate]) -> list[list[Line]]:
    names = ["", "", "median", "middle half", "rounds", "memory"]
    if any(candidate.changes for candidate in candidates):
        names += ["before", "change"]
    rows: list[list[Line]] = [[dim(name) for name in names]]
    for candidate in candidates:
        if (measurement := candidate.measurement) is None:
            continue
        name = candidate.label
        phases = sorted(measurement.timings, key=lambda phase: (phase != "parse", phase))
        if measurement.counted_import_ns or "import" in candidate.changes:
            phases.insert(0, "import")
        for phase in phases:
            timing, peak = measurement.timings.get(phase), measurement.peak_bytes.get(phase)
            median = bold(format_ns(measurement.median_ns(phase)))
            rounds = [_spread(timing), dim(str(timing.rounds))] if timing else [dim(""), dim("")]
            memory = format_bytes(peak) if peak else ""
            change = _change(candidate, measurement, phase)
            rows.append([name, phase, median, *rounds, dim(memory), *change])
            name = ""
    return rows


def _change(candidate: Candidate, measurement: Measurement, phase: str) -> list[Line]:
    change = candidate.changes.get(phase)
    if candidate.before is None or change is None:
        return []
    old, style = candidate.before.median_ns(phase), _CHANGE_STYLES[change]
    ratio = measurement.median_ns(phase) / (old or 1)
    percent = f"{ratio - 1:+.0%}" if ratio < 3 else f"{ratio:.0f}×"
    return [dim(format_ns(old)), Span(percent, style), Span(change, style)]


def _spread(timing: Timing) -> Span:
    low, high = format_ns(timing.q1_ns), format_ns(timing.q3_ns)
    return dim(f"{low.removesuffix(' ' + high.split()[1])} - {high}")


def _ranking(candidates: list[Candidate]) -> list[list[Line]]:
    times = {each: each.measurement.counted_ns or 1 for each in candidates if each.measurement}
    rows: list[list[Line]] = []
    for candidate in sorted(candidates, key=lambda each: each.rank or len(candidates) + 1):
        name = candidate.label
        if candidate.measurement is None:
            rows.append(["-", name, "", "", Span("no rank", "red" if candidate.failed else "dim")])
            continue
        ns = times[candidate]
        remark = dim(" with its import" if candidate.measurement.counted_import_ns else "")
        ratio = f"{ns / min(times.values()):.1f}×"
        length = Span(bar(ns / max(times.values()), _BAR_WIDTH), "cyan")
        rows.append([f"{candidate.rank}.", name, bold(format_ns(ns)), ratio, [length, remark]])
    return rows


def _shares(total: Total) -> list[list[Line]]:
    longest = max(day.counted_ns for day in total.days) or 1
    rows: list[list[Line]] = []
    for day in total.days:
        name, time = str(day.puzzle or day.file), format_ns(day.counted_ns)
        length = Span(bar(day.counted_ns / longest, _BAR_WIDTH), "cyan")
        rows.append([name, dim(day.variant or ""), time, total.share_of(day), length])
    return rows


def bench_json(
    machine: Machine, days: Sequence[DayBenchmark], total: Total, notes: list[str]
) -> dict[str, Any]:
    """Return the record for --json. It lists each day's notes, and then the closing `notes`."""
    pythons = {each.machine.python for day in days for each in day.measurements}
    pythons = pythons - {""} or pythons
    if len(pythons) == 1:  # After a fallback, it is not the one that was chosen.
        machine = machine._replace(python=pythons.pop())
    return {
        "machine": machine._asdict(),
        "total_ns": total.ns if total.days else None,
        "results": [_json_row(candidate, total) for day in days for candidate in day.candidates],
        "notes": list(dict.fromkeys([*(note for day in days for note in day.notes), *notes])),
    }


def _json_row(candidate: Candidate, total: Total) -> dict[str, Any]:
    solution, measurement, before = candidate.solution, candidate.measurement, candidate.before
    failures = [f"{result.task}: {result.failure_text()}" for result in candidate.failures]
    record, python = as_record(measurement) if measurement else {}, candidate.python
    year, day = solution.puzzle or (None, None)
    return {
        "year": year,
        "day": day,
        "variant": candidate.variant,
        "status": "failed" if candidate.failed else "measured" if measurement else "unsolved",
        "rank": candidate.rank,
        **{key: record.get(key) for key in ("case", "own_input", "mode", "timed", "import_ns")},
        "total_ns": measurement.total_ns if measurement else None,
        "counted_ns": measurement.counted_ns if measurement else None,
        "share": total.fraction_of(measurement) if measurement else None,
        "peak_bytes": max(measurement.peak_bytes.values(), default=None) if measurement else None,
        "peak_bytes_by_phase": record.get("peak_bytes_by_phase", {}),
        "build_ns": next(filter(None, (each.outcome.build_ns for each in candidate.results)), None),
        "python": str(python) if python else None,
        "python_path": python.path if python else None,
        "timings": record.get("timings", {}),
        "changes": {
            phase: {"baseline_ns": before.median_ns(phase), "verdict": change}
            for phase, change in candidate.changes.items()
            if before
        },
        "error": "\n".join([*failures, *candidate.errors]) or None,
    }
