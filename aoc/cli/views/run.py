"""One day's results: the table, the failures in full, and both while the day still runs."""

import time
from collections.abc import Iterator

from aoc.actions.checking import DayReport
from aoc.actions.context import Context
from aoc.cli.terminal.lines import Line, Span, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import (
    duration,
    explain_drawing,
    explain_failure,
    explain_times,
    part_time,
    verdict,
)
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.units import format_bytes
from aoc.running.job import Job
from aoc.running.results import DoubtCause, Result, Status, Task
from aoc.running.runner import Observer
from aoc.storage.text import shown

_SLOW = 0.3
_WIDEST_IN_A_PIPE = 200


def explain_missing_input(screen: Screen, context: Context, puzzle: Puzzle) -> None:
    if context.workspace and context.store:
        paste = f"paste it into {shown(context.store.input_path(puzzle))}"
    else:
        paste = "pass it with `--input FILE`"
    screen.say("No input yet. Run `aoc login` (or set AOC_SESSION) to have it fetched,")
    screen.say(f"or {paste}.")


def whereabouts(job: Job) -> str:
    """The line that a job is on, if that is known."""
    from aoc.running.failures import described

    return described(job.place) if job.place else ""


def explain_interruption(screen: Screen, subject: str, job: Job) -> None:
    where = f"\nIt was at {whereabouts(job)}" if job.place else ""
    screen.warn(f"{subject}: interrupted after {job.seconds:.1f} s.{where}")


def _doubts_in(report: DayReport) -> Iterator[str]:
    """Yield what was inferred for each answer that no expected one has confirmed."""
    for result in report.results:
        part = result.task.part
        if part and result.task.on_input and result.status == Status.UNCHECKED:
            for doubt in result.open_doubts(report.on_examples(part)):
                if doubt.cause != DoubtCause.LEFTOVER:  # which has a note of its own
                    yield f"In doubt: {doubt.reason}."


class QuietView(Observer):
    """Shows what a solution prints and how a slow part is doing, but no results."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._printing: Task | None = None
        self._waiting: tuple[Task, float] | None = None

    def running(self, task: Task, job: Job | None) -> None:
        if self._waiting is None or self._waiting[0] is not task:
            self._waiting = task, time.monotonic()
        seconds = job.seconds if job else time.monotonic() - self._waiting[1]
        if job and job.is_paused:
            self._screen.clear_live()
        elif seconds >= _SLOW:
            is_importing = job is None or job.phases is None
            facts = [job.bytes and format_bytes(job.bytes), whereabouts(job)] if job else []
            self._still_running(
                Task(task.solution) if is_importing else task,
                Span(f"{seconds:.1f} s …", "yellow"),
                [dim("  " + "  ".join(fact for fact in facts if fact))] if any(facts) else [],
            )

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if self._screen.is_terminal and task is not self._printing:
            # What gives both parts at once runs once for each case.
            whole = task.case and task.solution.is_adopted and len(task.solution.paths) == 1
            self._screen.print(dim(f"── {task.case.label if whole and task.case else task} ──"))
        self._printing = task
        self._screen.relay(text, to_stderr)

    def interrupted(self, task: Task, job: Job) -> None:
        explain_interruption(self._screen, str(task), job)

    def _still_running(self, task: Task, elapsed: Span, details: list[Line]) -> None:
        self._screen.show_live([f"{task}: ", elapsed], *details)


class DayView(QuietView):
    """Quick days are printed once, when they end. Slow ones show what there is so far."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self.footer: list[Line] = []
        self._results: list[Result] = []
        self._announced = 0
        self._explained: dict[str, Result] = {}
        self._told: list[Task] = []

    def finished(self, result: Result) -> None:
        if result.task.case:
            self._results.append(result)

    def show(self, report: DayReport) -> None:
        screen = self._screen
        self._results = [result for result in report.results if result.task.case]
        screen.print(*self._table())
        explain_times(screen, self._results)
        for result in self._results:
            explain_drawing(screen, result)
        for result in report.results:
            if result.doubts_guess and result.task in self._told:
                screen.say(f"{result.task}: {result.hints()[-1]}", "yellow")
        self._explain(report.results)
        for note in dict.fromkeys([*report.notes, *report.delivery_notes]):
            screen.say(note, "yellow")
        for note in dict.fromkeys(_doubts_in(report)):
            screen.say(note, "dim")

    def _still_running(self, task: Task, elapsed: Span, details: list[Line]) -> None:
        if self._screen.is_terminal:  # so that a failure need not wait for a slow part
            self._explain(self._results)
        if self._screen.show_live(*self._table(task, elapsed), *details, *self.footer):
            return
        for result in self._results[self._announced :]:
            if result.task.on_input:
                self._screen.print([f"  {result.task}: ", verdict(result), dim(" (more to come)")])
        self._announced = len(self._results)

    def _explain(self, results: list[Result]) -> None:
        for result in results:
            if result.went_wrong and result.task not in self._told:
                self._told.append(result.task)
                self._printing = None  # a part that goes on printing gets its heading again
                first = self._explained.setdefault(result.fault(), result)
                if first is result or "\n" not in result.fault():
                    explain_failure(self._screen, result)
                else:
                    self._screen.say(f"{result.task}: the same as {first.task}", "red")

    def _table(self, running: Task | None = None, elapsed: Line = "") -> list[Line]:
        if running and not running.case:
            return [*self._table(), [dim("  importing "), elapsed]]
        parses: dict[str, int | None] = {}
        shared: dict[str, list[Line]] = {}
        cases: dict[str, dict[int | None, list[Line]]] = {}
        for result in self._results:
            assert result.task.case is not None
            label, outcome = result.task.case.label, result.outcome
            parses[label] = parses.get(label) or outcome.parse_ns
            peak = dim(format_bytes(outcome.peak_bytes) if outcome.peak_bytes else "")
            cost: list[Line] = [part_time(result), peak]
            if outcome.is_shared:  # one run gave both parts, so its time is neither's
                shared[label], cost = [duration(outcome.part_ns), peak], ["", ""]
            cases.setdefault(label, {})[result.task.part] = [verdict(result), *cost]
        if running and running.case:
            cases.setdefault(running.case.label, {}).setdefault(running.part, [elapsed, "", ""])
        if not cases:
            return []
        parts = sorted({part for cells in cases.values() for part in cells if part})
        has_both = any(self._screen.measure(time) for time, _ in shared.values())
        rows: list[list[Line]] = [["", dim("parse") if any(parses.values()) else ""]]
        rows[0] += [cell for part in parts for cell in (dim(f"part {part}"), "", "")]
        rows[0] += [dim("both" if has_both else ""), ""]
        for label, cells in cases.items():
            rows.append([label, duration(parses.get(label))])
            rows[-1] += [cell for part in parts for cell in cells.get(part, ["", "", ""])]
            rows[-1] += shared.get(label, ["", ""])
        lines = self._screen.columns(rows, "  <   >" + "    <  >  >" * len(parts) + "    >  >")
        room = self._screen.width if self._screen.is_terminal else _WIDEST_IN_A_PIPE
        if max(map(self._screen.measure, lines)) < room:
            return lines
        # Too wide side by side, and an answer is never cut: one row for each part.
        rows = [["", "", rows[0][1], dim("time"), "", dim("answer")]]
        for label, cells in cases.items():
            parse = duration(parses.get(label))
            rows += [
                [label, f"part {part}", parse, time, memory, answer]
                for part, (answer, time, memory) in cells.items()
            ]
            rows += [[label, "both", "", *shared[label]]] if has_both and label in shared else []
        return self._screen.columns(rows, "  <  <  >  >  >  <")
