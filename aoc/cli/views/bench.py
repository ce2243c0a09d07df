"""A benchmarked day: each module's figures, the ranking, and the change from a baseline."""

from typing import Any

from aoc.bench.baselines import as_record
from aoc.bench.race import Entrant, Race
from aoc.bench.timings import Change, Timing
from aoc.cli.terminal.lines import Line, Span, bar, bold, dim
from aoc.cli.terminal.progress import show_progress
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import explain_failure, heading
from aoc.puzzles.case import CaseKind
from aoc.puzzles.units import format_ns
from aoc.running.job import Job
from aoc.running.results import Task
from aoc.running.runner import Observer

_CHANGE_STYLES = {Change.SLOWER: "red", Change.FASTER: "green", Change.NOISE: "dim"}


class RaceView(Observer):
    """`source` is the name of the file given in place of the real input."""

    def __init__(self, screen: Screen, days: int, source: str | None) -> None:
        self._screen, self._days, self._source, self._done = screen, days, source, 0

    def running(self, task: Task, job: Job | None) -> None:
        self._progress(f"{task.solution}: {task}")

    def show(self, race: Race) -> None:
        screen = self._screen
        self._done += 1
        measured = [entrant for entrant in race.entrants if entrant.measurement]
        cases = [entrant.measurement.case for entrant in measured if entrant.measurement]
        on = (
            (self._source or "the real input") if CaseKind.INPUT in cases else next(iter(cases), "")
        )
        screen.print("", [heading(race.entrants[0].solution), dim(f"  on {on}" if on else "")])
        if measured:
            screen.print(*screen.columns(_figures(measured), "  <  <  >  >  >  >  > <"))
        if len(race.entrants) > 1:
            screen.print("", *screen.columns(_ranking(race.entrants), "  >  <  >  >  <"))
        for entrant in race.entrants:
            for result in entrant.failures:
                explain_failure(screen, result, f"{entrant.solution.path.name}, ")
            for fault in entrant.faults:
                screen.say(f"{entrant.solution.path.name}: {fault}", "red")
        screen.conclude(race.notes, [])

    def _progress(self, doing: str) -> None:
        show_progress(self._screen, self._done, self._days, doing)


def as_json(entrant: Entrant) -> dict[str, Any]:
    solution, measurement, before = entrant.solution, entrant.measurement, entrant.before
    faults = [f"{result.task}: {result.fault()}" for result in entrant.failures]
    record = as_record(measurement) if measurement else {}
    return {
        **solution.puzzle._asdict(),
        "variant": solution.variant,
        "status": "failed" if entrant.failed else "measured" if measurement else "unsolved",
        "rank": entrant.rank,
        "case": record.get("case"),
        "total_ns": measurement.total_ns if measurement else None,
        "timings": record.get("timings", {}),
        "changes": {
            phase: {"baseline_ns": before.timings[phase].median_ns, "verdict": change}
            for phase, change in entrant.changes.items()
            if before
        },
        "error": "\n".join([*faults, *entrant.faults]) or None,
    }


def _figures(entrants: list[Entrant]) -> list[list[Line]]:
    names = ["", "", "median", "middle half", "rounds"]
    names += ["before", "change"] if any(entrant.changes for entrant in entrants) else []
    rows: list[list[Line]] = [[dim(name) for name in names]]
    for entrant in entrants:
        name = entrant.solution.variant or "main"
        for phase, timing in entrant.timings.items():
            rows.append(
                [
                    name,
                    phase,
                    bold(format_ns(timing.median_ns)),
                    _spread(timing),
                    dim(f"{timing.rounds}"),
                ]
            )
            if entrant.before and (change := entrant.changes.get(phase)):
                old, style = entrant.before.timings[phase].median_ns, _CHANGE_STYLES[change]
                ratio = timing.median_ns / (old or 1)
                percent = f"{ratio - 1:+.0%}" if ratio < 3 else f"{ratio:.0f}×"
                rows[-1] += [dim(format_ns(old)), Span(percent, style), Span(change, style)]
            name = ""
    return rows


def _spread(timing: Timing) -> Span:
    low, high = format_ns(timing.q1_ns), format_ns(timing.q3_ns)
    return dim(f"{low.removesuffix(' ' + high.split()[1])} - {high}")


def _ranking(entrants: list[Entrant]) -> list[list[Line]]:
    totals = {
        entrant: entrant.measurement.total_ns or 1 for entrant in entrants if entrant.measurement
    }
    rows: list[list[Line]] = []
    for entrant in sorted(entrants, key=lambda entrant: entrant.rank or len(entrants) + 1):
        name = entrant.solution.variant or "main"
        if total := totals.get(entrant):
            ratio, share = total / min(totals.values()), total / max(totals.values())
            rows.append(
                [
                    f"{entrant.rank}.",
                    name,
                    bold(format_ns(total)),
                    f"{ratio:.1f}×",
                    Span(bar(share, 30), "cyan"),
                ]
            )
        else:
            rows.append(["-", name, "", "", Span("no rank", "red" if entrant.failed else "dim")])
    return rows
