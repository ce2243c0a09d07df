"""The display and the JSON of `aoc bench`."""

from collections.abc import Sequence
from typing import Any

from aoc.bench.baselines import Kept, as_record
from aoc.bench.records import Change, Machine, Measurement, Mode, Timing, Total
from aoc.bench.runner import Entrant, Race
from aoc.core.formatting import display_path, format_bytes, format_ns
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.job import Job
from aoc.engine.results import Result, Task
from aoc.engine.runner import Observer
from aoc.terminal.results import explain_failure, explain_interruption, explain_times, heading
from aoc.terminal.screen import Line, Screen, Span, bar, bold, dim, show_progress

_CHANGE_STYLES = {Change.SLOWER: "red", Change.FASTER: "green", Change.NOISE: "dim"}
_BAR = 30
_MEMORY_COLUMN = 5


class RaceView(Observer):
    """`source` is the name of the file given in place of the real input."""

    def __init__(self, screen: Screen, days: int, source: str | None) -> None:
        self._screen, self._days, self._source, self._done = screen, days, source, 0
        self._results: list[Result] = []

    def interrupted(self, task: Task, job: Job) -> None:
        explain_interruption(self._screen, f"{task.solution}, {task}", job)

    def running(self, task: Task, job: Job | None) -> None:
        show_progress(self._screen, self._done, self._days, f"{task.solution}: {task}")

    def begin(self, machine: Machine, python: InterpreterInfo, mode: Mode) -> None:
        self._screen.say(
            f"{machine}" + ("" if python.is_host else f", {display_path(python.path)}"), "dim"
        )
        if mode == Mode.WARM:
            self._screen.say("Warm: rounds share one import, and whatever it keeps.", "dim")

    def show(self, race: Race) -> None:
        screen = self._screen
        self._done += 1
        self._results += [r for each in race.entrants if each.measurement for r in each.results]
        screen.print("", [heading(race.entrants[0].solution), dim(self._case_of(race))])
        if race.measurements:
            screen.print(*self._table(race.entrants))
        if len(race.entrants) > 1:
            screen.print("", *screen.columns(_ranking(race.entrants), "  >  <  >  >  <"))
        for entrant in race.entrants:
            for result in entrant.failures:
                explain_failure(screen, result, f"{entrant.file_name}, ")
            for fault in entrant.faults:
                screen.say(f"{entrant.file_name}: {fault}", "red")
        screen.conclude(dict.fromkeys(race.notes))

    def show_total(self, total: Total, met_limit_ns: float | None) -> None:
        screen = self._screen
        if total.days and (self._days > 1 or met_limit_ns):
            title = [bold(f"Total: {format_ns(total.ns)}"), f" for {total.scope}"]
            if met_limit_ns:
                title.append(Span(f", within the limit of {format_ns(met_limit_ns)} ✓", "green"))
            screen.print("", title)
        if len(total.days) > 1:
            screen.print(*screen.columns(_shares(total), "  <  <  >  >  <"))
        explain_times(screen, self._results)

    def show_kept(self, kept: Kept) -> None:
        if baseline := kept.baseline:
            self._screen.say(f"\nSaved as `{baseline.name}` in {display_path(baseline.path)}.")
        if kept.published:
            self._screen.say(f"\nUpdated {' and '.join(map(display_path, kept.published))}.")

    def _case_of(self, race: Race) -> str:
        if any(each.is_on_input for each in race.measurements):
            return f"  on {self._source or 'the real input'}"
        return f"  on {race.measurements[0].case}" if race.measurements else ""

    def _table(self, entrants: list[Entrant]) -> list[Line]:
        screen, rows, align = self._screen, _figures(entrants), "  <  <  >  >  >  >  >  > <"
        lines = screen.columns(rows, align)
        if screen.is_terminal and max(map(screen.measure, lines)) >= screen.width:
            for row in rows:  # a comparison needs the room
                row[_MEMORY_COLUMN] = ""
            return screen.columns(rows, align)
        return lines


def _figures(entrants: list[Entrant]) -> list[list[Line]]:
    names = ["", "", "median", "middle half", "rounds", "memory"]
    names += ["before", "change"] if any(entrant.changes for entrant in entrants) else []
    rows: list[list[Line]] = [[dim(name) for name in names]]
    for entrant in entrants:
        if (measurement := entrant.measurement) is None:
            continue
        name = entrant.solution.variant or "main"
        shows_import = measurement.counted_import_ns or "import" in entrant.changes
        for phase in [*(["import"] if shows_import else []), *measurement.timings]:
            timing, peak = measurement.timings.get(phase), measurement.peak_bytes.get(phase)
            rows.append(
                [
                    name,
                    phase,
                    bold(format_ns(measurement.median_ns(phase))),
                    _spread(timing) if timing else "",
                    dim(f"{timing.rounds}" if timing else ""),
                    dim(format_bytes(peak) if peak else ""),
                    *_change(entrant, measurement, phase),
                ]
            )
            name = ""
    return rows


def _change(entrant: Entrant, measurement: Measurement, phase: str) -> list[Line]:
    change = entrant.changes.get(phase)
    if entrant.before is None or change is None:
        return []
    old, style = entrant.before.median_ns(phase), _CHANGE_STYLES[change]
    ratio = measurement.median_ns(phase) / (old or 1)
    percent = f"{ratio - 1:+.0%}" if ratio < 3 else f"{ratio:.0f}×"
    return [dim(format_ns(old)), Span(percent, style), Span(change, style)]


def _spread(timing: Timing) -> Span:
    low, high = format_ns(timing.q1_ns), format_ns(timing.q3_ns)
    return dim(f"{low.removesuffix(' ' + high.split()[1])} - {high}")


def _ranking(entrants: list[Entrant]) -> list[list[Line]]:
    times = {each: each.measurement.counted_ns or 1 for each in entrants if each.measurement}
    rows: list[list[Line]] = []
    for entrant in sorted(entrants, key=lambda entrant: entrant.rank or len(entrants) + 1):
        name = entrant.solution.variant or "main"
        if entrant.measurement is None:
            rows.append(["-", name, "", "", Span("no rank", "red" if entrant.failed else "dim")])
            continue
        ns = times[entrant]
        remark = dim(" with its import" if entrant.measurement.counted_import_ns else "")
        rows.append(
            [
                f"{entrant.rank}.",
                name,
                bold(format_ns(ns)),
                f"{ns / min(times.values()):.1f}×",
                [Span(bar(ns / max(times.values()), _BAR), "cyan"), remark],
            ]
        )
    return rows


def _shares(total: Total) -> list[list[Line]]:
    longest = max(day.counted_ns for day in total.days) or 1
    return [
        [
            str(day.puzzle or day.file),
            dim(day.variant or ""),
            format_ns(day.counted_ns),
            total.share_of(day),
            Span(bar(day.counted_ns / longest, _BAR), "cyan"),
        ]
        for day in total.days
    ]


def bench_json(
    machine: Machine, races: Sequence[Race], total: Total, notes: list[str]
) -> dict[str, Any]:
    pythons = {each.machine.python for race in races for each in race.measurements}
    if len(pythons) == 1:  # which after a fallback is not the one that was chosen
        machine = machine._replace(python=pythons.pop())
    return {
        "machine": machine._asdict(),
        "total_ns": total.ns if total.days else None,
        "results": [_result(entrant, total) for race in races for entrant in race.entrants],
        "notes": list(dict.fromkeys([*(note for race in races for note in race.notes), *notes])),
    }


def _result(entrant: Entrant, total: Total) -> dict[str, Any]:
    solution, measurement, before = entrant.solution, entrant.measurement, entrant.before
    faults = [f"{result.task}: {result.fault()}" for result in entrant.failures]
    record, python = as_record(measurement) if measurement else {}, entrant.python
    year, day = solution.puzzle or (None, None)
    return {
        "year": year,
        "day": day,
        "variant": solution.variant,
        "status": "failed" if entrant.failed else "measured" if measurement else "unsolved",
        "rank": entrant.rank,
        **{key: record.get(key) for key in ("case", "own_input", "mode", "timed", "import_ns")},
        "total_ns": measurement.total_ns if measurement else None,
        "counted_ns": measurement.counted_ns if measurement else None,
        "share": total.fraction_of(measurement) if measurement else None,
        "peak_bytes": max(measurement.peak_bytes.values(), default=None) if measurement else None,
        "peak_bytes_by_phase": record.get("peak_bytes_by_phase", {}),
        "python": str(python) if python else None,
        "python_path": python.path if python else None,
        "timings": record.get("timings", {}),
        "changes": {
            phase: {"baseline_ns": before.median_ns(phase), "verdict": change}
            for phase, change in entrant.changes.items()
            if before
        },
        "error": "\n".join([*faults, *entrant.faults]) or None,
    }
