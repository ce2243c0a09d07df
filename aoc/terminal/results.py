"""The display of one day's results, both while the day runs and when it has ended."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from aoc.core.case import Case
from aoc.core.formatting import display_path, format_bytes, format_ns, truncate
from aoc.core.puzzle import Puzzle
from aoc.engine.cases import CaseFilter
from aoc.engine.check import DayReport
from aoc.engine.context import Context
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.observer import Observer
from aoc.engine.program import Program
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Result, Status, Task, guess_hint
from aoc.errors import AocError
from aoc.registry.solution import Solution
from aoc.terminal.screen import Line, Screen, Span, bold, dim

TIME_MEANINGS = {
    "script": "A script's time is the whole script's, without Python's start-up.",
    "notebook": "A notebook's time is that of all its cells, without Python's start-up.",
    "command": "A command's time includes its start-up.",
    "both": "Where one call gives both parts, the time is that whole call's.",
}
"""The meaning of each kind of time that is not one part's own."""
_SLOW_SECONDS = 0.3
_MAX_PIPE_WIDTH = 200
_MAX_OUTPUTS_NAMED = 3


class QuietView(Observer):
    """A view of what a solution prints and how a slow part is doing, without results."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._printing: Task | None = None
        self._gives_both = False
        self._waiting: tuple[Task, float] | None = None

    def solving(self, task: Task, program: Program) -> None:
        self._gives_both = program.phase_of(1) == program.phase_of(2)

    def running(self, task: Task, job: Progress | None) -> None:
        if self._waiting is None or self._waiting[0] is not task:
            self._waiting = task, time.monotonic()
        seconds = job.seconds if job else time.monotonic() - self._waiting[1]
        if job and job.is_paused:
            self._screen.clear_live()
        elif seconds >= _SLOW_SECONDS:
            is_importing = job is None or not job.is_loaded
            facts = [format_bytes(job.bytes) if job.bytes else "", current_line(job)] if job else []
            details = [dim("  " + "  ".join(filter(None, facts)))] if any(facts) else []
            elapsed = Span(f"{seconds:.1f} s …", "yellow")
            self._still_running(Task(task.solution) if is_importing else task, elapsed, details)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        self._name_output(task)
        self._screen.relay(text, to_stderr)

    def _name_output(self, task: Task) -> None:
        """In a terminal, say whose output follows, unless that was the last thing said."""
        if self._screen.is_terminal and task is not self._printing:
            subject = task.case.label if task.case and self._gives_both else task
            self._screen.print(dim(f"── {subject} ──"))
        self._printing = task

    def interrupted(self, task: Task, job: JobReport) -> None:
        explain_interruption(self._screen, str(task), job)

    def _still_running(self, task: Task, elapsed: Span, details: list[Span]) -> None:
        self._screen.show_live([f"{task}: ", elapsed], *details)


class DayView(QuietView):
    """A view of a day's results: a table at the end, which is live while a part is slow."""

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

    def show(self, report: DayReport, context: Context) -> None:
        """Show the day's table, its failures in full, and the notes that are waiting."""
        screen, notes = self._screen, context.notes
        self._results = [result for result in report.results if result.task.case]
        screen.print(*self._table())
        explain_times(screen, self._results)
        explain_outputs(screen, report.outputs)
        self._explain_frames(self._results)
        for result in self._results:
            explain_drawing(screen, result)
        if skipped := ", ".join(case.label for case in report.cases.skipped):
            screen.say(f"Skipped: {skipped}.", "dim")
        self._explain(report.results)
        if hint := guess_hint(report.results):
            screen.say(hint, "yellow")
        notes.add(*report.remarks, *report.delivery_notes)
        screen.show_notes(notes.take())
        for note in dict.fromkeys(_doubts_in(context, report)):
            screen.say(note, "dim")

    def _remark_on_time(self, result: Result) -> str:
        """Return what is to stand after the result's time."""
        return ""

    def _explain_frames(self, results: list[Result]) -> None:
        """Say what the results' frames hold, in a view that keeps them."""

    def _still_running(self, task: Task, elapsed: Span, details: list[Span]) -> None:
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
                first = self._explained.setdefault(result.failure_text(), result)
                if first is result or "\n" not in result.failure_text():
                    explain_failure(self._screen, result._replace(is_example_suspect=False))
                else:
                    self._screen.say(f"{result.task}: the same as {first.task}", "red")
                    if result.outcome.failure != first.outcome.failure:
                        _explain_values(self._screen, result)

    def _table(self, running: Task | None = None, elapsed: Line = "") -> list[Line]:
        """Return a row for each case, with `elapsed` in the cell of the part that is running."""
        if running and not running.case:
            return [*self._table(), [dim(f"  {running.solution.preparation}ing "), elapsed]]
        parses: dict[str, int | None] = {}
        shared: dict[str, list[Line]] = {}
        cases: dict[str, dict[int | None, list[Line]]] = {}
        for result in self._results:
            assert result.task.case is not None
            label, outcome = result.task.case.label, result.outcome
            parses[label] = parses.get(label) or outcome.parse_ns
            peak = dim(format_bytes(outcome.peak_bytes) if outcome.peak_bytes else "")
            remark = dim(self._remark_on_time(result))
            cost: list[Line] = [[part_time(result), remark], peak]
            if outcome.is_shared:  # one run gave both parts, so its time is neither's
                shared[label], cost = [[duration(outcome.part_ns), remark], peak], ["", ""]
            cases.setdefault(label, {})[result.task.part] = [verdict(result), *cost]
        if running and running.case:
            cases.setdefault(running.case.label, {}).setdefault(running.part, [elapsed, "", ""])
        if not cases:
            return []
        tasks = [*(result.task for result in self._results), *filter(None, [running])]
        in_order = sorted((task.case for task in tasks if task.case), key=_place_of)
        cases = {case.label: cases[case.label] for case in in_order}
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
        room = self._screen.width if self._screen.is_terminal else _MAX_PIPE_WIDTH
        if max(map(self._screen.measure, lines)) < room:
            return lines
        # The parts do not fit side by side, and an answer is never cut, so each gets a row.
        rows = [["", "", rows[0][1], dim("time"), "", dim("answer")]]
        for label, cells in cases.items():
            parse = duration(parses.get(label))
            rows += [
                [label, f"part {part}", parse, time, memory, answer]
                for part, (answer, time, memory) in sorted(cells.items(), key=lambda c: c[0] or 0)
            ]
            if has_both and label in shared:
                rows.append([label, "both", "", *shared[label]])
        return self._screen.columns(rows, "  <  <  >  >  >  <")


def heading(context: Context, solution: Solution, python: InterpreterInfo | None = None) -> Line:
    title = context.title_of(solution)
    name = str(solution.puzzle or solution)
    tags = [
        solution.variant and f"variant {solution.variant}",
        solution.plugin and f"plugin {solution.plugin}",
        python and not python.is_host and solution.kind.is_python and python_label(python),
    ]
    return [bold(f"{name}: {title}" if title else name), [dim(f"  ({tag})") for tag in tags if tag]]


def params_tag(wanted: CaseFilter) -> Line:
    """Return the words beside a heading which say that the input runs under `--param`."""
    params = ", ".join(f"{name}={value!r}" for name, value in wanted.params.items())
    return Span(f"  (input with {params})", "yellow") if params else ""


def python_label(python: InterpreterInfo) -> str:
    return f"{python}, {display_path(python.path)}"


def verdict(result: Result) -> Line:
    """Return the answer with its tick or cross, or the status if there is no answer."""
    status = result.status
    if result.answer is None:
        if status == Status.UNSOLVED:
            return dim(status)
        return Span(f"{status} ✗", "red") if result.failed else Span(status, "yellow")
    answer = one_line(result.answer)
    if result.ruled_out:
        return Span(f"{answer} ✗ {result.ruled_out.replace('_', ' ')}", "red")
    if status == Status.UNCHECKED:
        return bold(answer)
    if status == Status.WRONG:
        return Span(f"{answer} ✗", "red")
    return [answer, Span(" ✓", "green"), dim(" as recorded" if result.task.is_recorded else "")]


def one_line(answer: str) -> str:
    """Return an answer as it is shown in a row of a table."""
    return "(drawing)" if "\n" in answer else truncate(answer) or '""'


def duration(nanoseconds: float | None) -> Span:
    return dim("" if nanoseconds is None else format_ns(nanoseconds))


def part_time(result: Result) -> Span:
    return duration(None if result.status == Status.UNSOLVED else result.outcome.part_ns)


def explain_times(screen: Screen, results: list[Result]) -> None:
    """Say what the times mean, if any of them is not one part's own."""
    builds = {
        display_path(r.task.solution.file_for(r.task.part or 1) or ""): r.outcome.build_ns
        for r in results
    }
    if built := [f"{file} in {format_ns(ns)}" for file, ns in builds.items() if ns]:
        screen.say(f"Built {', '.join(built)}.", "dim")
    kinds = {result.outcome.timed for result in results if result.outcome.part_ns is not None}
    for kind, meaning in TIME_MEANINGS.items():
        if kind in kinds:
            screen.say(meaning, "dim")


def explain_outputs(screen: Screen, paths: Sequence[Path]) -> None:
    """Name the files that runs on other texts wrote, in one line."""
    if paths:
        top = Path(os.path.commonpath([path.parent for path in paths]))
        names = ", ".join(path.relative_to(top).as_posix() for path in paths[:_MAX_OUTPUTS_NAMED])
        more = len(paths) - _MAX_OUTPUTS_NAMED
        names += f" and {more:,} more" if more > 0 else ""
        screen.say(f"Written to {display_path(top)}{os.sep}: {names}", "dim")


def explain_failure(screen: Screen, result: Result, prefix: str = "") -> None:
    lines, colour = result.failure_text().split("\n"), "red" if result.failed else "yellow"
    label = Span(f"{prefix}{result.task}:", f"{colour} bold")
    if len(lines) == 1:
        screen.print("")
        screen.say(f"{label.text} {lines[0]}", colour)
    else:
        screen.print("", label)
        for line in lines:
            if line.startswith(" "):  # source lines and their markers stay unfolded
                screen.print(f"  {line}")
            else:
                screen.say(f"  {line}")
    _explain_values(screen, result)
    for hint in result.hints():
        screen.say(hint, "yellow")


def _explain_values(screen: Screen, result: Result) -> None:
    for line in result.outcome.failure.values if result.outcome.failure else ():
        screen.say(f"  {line}", "cyan")


def explain_drawing(screen: Screen, result: Result) -> None:
    if (answer := result.outcome.answer) and answer.art:
        rows = answer.art.split("\n")
        screen.print("", dim(f"{result.task} drew:"), *(f"  {row}" for row in rows))


def explain_missing_input(screen: Screen, context: Context, puzzle: Puzzle) -> None:
    path = context.workspace and context.workspace.input_path(puzzle)
    paste = f"paste it into {display_path(path)}" if path else "pass it with `--input FILE`"
    command = "`aoc login` (or set AOC_SESSION)"
    with suppress(AocError):  # a bad token is reported where it is needed
        command = f"`aoc fetch {puzzle.selector}`" if context.token else command
    screen.say(f"No input yet. Run {command} to have it fetched,")
    screen.say(f"or {paste}.")


def current_line(job: Progress) -> str:
    """Return the line that a job is on, with how far its loop is or else with its source."""
    from aoc.engine.failures import described
    from aoc.engine.source import place_name

    if job.location and job.loop:
        file, line = job.location
        return f"{place_name(os.path.basename(file), file, line)}  {job.loop}"
    return described(job.location) if job.location else ""


def explain_interruption(screen: Screen, subject: str, job: JobReport) -> None:
    from aoc.engine.failures import whereabouts

    screen.warn(f"{subject}: interrupted after {job.last.seconds:.1f} s.{whereabouts(job.last)}")


def _place_of(case: Case) -> tuple[int, int, str]:
    """Return a key that puts a case's row in the same place, whichever part ran first."""
    if case.is_example:
        return 0, len(case.name), case.name
    return (1, 0, case.name) if case.only_part else (2, 0, "")


def _doubts_in(context: Context, report: DayReport) -> Iterator[str]:
    """Yield what a submit would ask about, for each answer that no expected one has confirmed."""
    for result in report.results:
        if result.task.on_input and result.status == Status.UNCHECKED:
            from aoc.engine.gate import questions_about

            for reason in questions_about(context, report, result):
                yield f"In doubt: {reason}"
