"""A benchmark: each solution's figures, the ranking, the change from a baseline, and the total."""

from aoc.actions.bench import Kept
from aoc.bench.entrant import Entrant
from aoc.bench.race import Race
from aoc.bench.timings import Change, Machine, Measurement, Mode, Timing
from aoc.bench.total import Total
from aoc.cli.terminal.lines import Line, Span, bar, bold, dim
from aoc.cli.terminal.progress import show_progress
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import explain_failure, explain_times, heading
from aoc.cli.views.run import explain_interruption
from aoc.puzzles.units import format_bytes, format_ns
from aoc.running.interpreter import Python
from aoc.running.job import Job
from aoc.running.results import Result, Task
from aoc.running.runner import Observer
from aoc.storage.text import shown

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

    def begin(self, machine: Machine, python: Python, mode: Mode) -> None:
        self._screen.say(f"{machine}" + ("" if python.is_own else f", {shown(python.path)}"), "dim")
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
        screen.conclude(race.notes, [])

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
            self._screen.say(f"\nSaved as `{baseline.name}` in {shown(baseline.path)}.")
        if kept.published:
            self._screen.say(f"\nUpdated {' and '.join(map(shown, kept.published))}.")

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
            str(day.puzzle),
            dim(day.variant or ""),
            format_ns(day.counted_ns),
            total.share_of(day),
            Span(bar(day.counted_ns / longest, _BAR), "cyan"),
        ]
        for day in total.days
    ]
