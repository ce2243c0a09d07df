"""Running several days, and showing a row for each, the totals and the failures."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack
from itertools import groupby
from queue import SimpleQueue

from aoc.core.formatting import display_path, format_bytes, format_ns, pluralize
from aoc.core.puzzle import PARTS, Puzzle
from aoc.engine.cases import CaseLoader
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.observer import Observer
from aoc.engine.pool import WorkerPool
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Outcome, Result, Status, Task
from aoc.engine.runner import Runner
from aoc.engine.suspension import suspending_jobs
from aoc.registry.solution import Solution
from aoc.terminal.results import (
    current_line,
    duration,
    explain_failure,
    explain_interruption,
    explain_outputs,
    explain_times,
    one_line,
    part_time,
    python_label,
    verdict,
)
from aoc.terminal.screen import Line, Screen, Span, bar, bold, clipped, dim, show_progress

_MARKS = {
    Status.CORRECT: Span("✓", "green"),
    Status.UNCHECKED: Span("?", "yellow"),
    Status.UNSOLVED: dim("-"),
    Status.WRONG: Span("✗", "red"),
    Status.ERROR: Span("✗", "red"),
    Status.TIMEOUT: Span("✗", "red"),
}
_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def run_season(
    screen: Screen,
    runner: Runner,
    solutions: Sequence[Solution],
    loader: CaseLoader,
    schedule: Schedule,
    jobs: int,
) -> list[DayReport]:
    """Run several days, `jobs` of them at once, and show their table even after Ctrl-C."""
    view = SeasonView(screen, len(solutions), runner.python(), shows_prints=True)
    runner, jobs = runner.derive(view), min(jobs, len(solutions))

    def check(own_runner: Runner, solution: Solution) -> DayReport:
        return check_day(own_runner, DayReport(solution), loader, schedule)

    try:
        if jobs > 1:
            _in_threads(check, runner, solutions, jobs, view.reports.append)
        else:  # in this thread, where Ctrl-C and the debugger arrive
            for solution in solutions:
                view.reports.append(check(runner, solution))
    finally:
        view.show(runner.context)
    view.show_footnotes(jobs)
    return view.reports


def _in_threads(
    check: Callable[[Runner, Solution], DayReport],
    runner: Runner,
    solutions: Sequence[Solution],
    jobs: int,
    on_report: Callable[[DayReport], None],
) -> None:
    """Check the solutions in `jobs` threads, each with its own workers, and report in order."""
    from concurrent.futures import ThreadPoolExecutor, wait

    interrupter, idle = _Interrupter(), SimpleQueue[Runner]()

    def check_with_idle_runner(solution: Solution) -> DayReport:
        own_runner = idle.get()
        try:
            return check(own_runner, solution)
        finally:
            idle.put(own_runner)

    with ExitStack() as stack:
        for pool in (runner.pool, *(stack.enter_context(WorkerPool()) for _ in range(1, jobs))):
            observers = interrupter, *runner.observers
            idle.put(Runner(runner.context, *observers, options=runner.options, pool=pool))
        stack.enter_context(suspending_jobs())  # which the other threads cannot do
        threads = ThreadPoolExecutor(jobs)
        try:
            for future in [threads.submit(check_with_idle_runner, each) for each in solutions]:
                while not future.done():  # in short waits: Windows hears no Ctrl-C in a long one
                    wait([future], timeout=0.1)
                on_report(future.result())
        finally:
            interrupter.is_set = True
            threads.shutdown(cancel_futures=True)


class _Interrupter(Observer):
    """A flag by which one thread interrupts the runs of the others."""

    is_set = False

    def running(self, task: Task, job: Progress | None) -> None:
        if self.is_set:
            raise KeyboardInterrupt


class SeasonView(Observer):
    """The display of several days: a progress bar, and then a table with a row for each."""

    def __init__(
        self, screen: Screen, total: int, python: InterpreterInfo, shows_prints: bool
    ) -> None:
        self.reports: list[DayReport] = []
        self._screen, self._total, self._python = screen, total, python
        self._shows_prints = shows_prints

    def running(self, task: Task, job: Progress | None) -> None:
        doing = str(task.solution)
        if job and job.is_paused:
            return self._screen.clear_live()
        if job and job.seconds >= 1:
            memory = format_bytes(job.bytes)
            doing += f", {task}: {job.seconds:.0f} s  {memory}  {current_line(job)}"
        return show_progress(self._screen, len(self.reports), self._total, doing)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        # A script's output is where its answers are read from, and would bury the table.
        if self._shows_prints and not task.solution.kind.prints_answers:
            self._screen.relay(text, to_stderr)

    def interrupted(self, task: Task, job: JobReport) -> None:
        explain_interruption(self._screen, f"{task.solution}, {task}", job)

    def show(self, context: Context) -> None:
        """Show the table, the totals, the failures and the notes."""
        screen, reports, notes = self._screen, self.reports, context.notes
        if not reports:
            return
        times = [_total_ns(report) for report in reports]
        has_shared = any(each.part_ns for report in reports for each in _shared(report))
        has_parse = any(_parse_ns(report) is not None for report in reports)
        titles = ["examples", "parse" if has_parse else "", "part 1", "", "part 2", ""]
        titles += ["both" if has_shared else "", "share" if any(times) else ""]
        rows: list[list[Line]] = [["", "", *map(dim, titles)]]
        for report, time in zip(reports, times, strict=True):
            share = Span(bar(time / (sum(times) or 1), 8), "cyan")
            both = [_with_peak(duration(each.part_ns), each) for each in _shared(report)]
            rows.append([str(report.solution), "", *_cells(report), both, share])
        align = "<  <  <  >  < >  < >  >  <"
        room = screen.width - 3 - max(map(screen.measure, screen.columns(rows, align)))
        for row, report in zip(rows[1:], reports, strict=True):
            title = context.title_of(report.solution) or ""
            if len(title) > room:
                title = clipped(title, room - 1) + "…" if room > 1 else ""
            row[1] = title
        screen.print(*screen.columns(rows, align), "", *_totals(reports, sum(times)))
        if len(reports) < self._total:
            screen.say(f"Stopped after {len(reports)} of {self._total} days.", "yellow")
        if not self._python.is_host and any(each.solution.kind.is_python for each in reports):
            screen.print(dim(f"  in {python_label(self._python)}"))
        explain_times(screen, [result for report in reports for result in report.results])
        explain_outputs(screen, [path for report in reports for path in report.outputs])
        _explain_failures(screen, [result for report in reports for result in report.failures])
        notes.add(*(remark for report in reports for remark in report.remarks))
        first, *others = [each for report in reports if (each := report.delivery_notes)] or [[]]
        screen.show_notes([*notes.take(), *first])
        if others:
            more = pluralize(len(others), "more day")
            screen.say(f"There are such notes for {more}. Run a day alone to see them.", "yellow")

    def show_footnotes(self, jobs: int) -> None:
        """Say if days ran at once, and how to get the inputs that were missing."""
        if jobs > 1:
            self._screen.say(f"{jobs} days ran at once, so the times are less exact.", "dim")
        if lacking := [r.solution for r in self.reports if r.cases.lacks_input and not r.problems]:
            like, layout = "inputs/YYYY/dayNN.txt", lacking[0].layout
            if layout.package is None or layout.private_inputs:
                like = f"files like {display_path(layout.input_path(lacking[0].require_puzzle()))}"
            self._screen.say(
                f"{pluralize(len(lacking), 'day')} had no input. Run `aoc login` (or set "
                f"AOC_SESSION) to have inputs fetched, or paste them into {like}."
            )


def _cells(report: DayReport) -> list[Line]:
    if not report.is_loadable:
        return [Span(f"✗ {report.solution.preparation}", "red"), "", "", "", "", ""]
    examples = [result for part in PARTS for result in report.on_examples(part)]
    passed = sum(result.status == Status.CORRECT for result in examples)
    tally: Line = dim(f"{passed}/{len(examples)}" if examples else "-")
    if any(result.failed for result in examples):
        tally = Span(f"✗ {passed}/{len(examples)}", "red")
    elif examples and passed == len(examples):
        tally = [Span("✓ ", "green"), tally]
    cells: list[Line] = [tally, duration(_parse_ns(report))]
    for part in PARTS:
        result = report.on_input(part)
        if result is None:
            cells += ["", dim("no input" if report.cases.lacks_input and part == 1 else "")]
        elif result.outcome.error:
            cells += [_mark(result), Span(result.status, "red")]
        else:
            time = _with_peak(part_time(result), result.outcome)
            cells += [_mark(result), "" if result.outcome.is_shared else time]
    return cells


def _mark(result: Result) -> Line:
    """Return a part's mark, with its answer if the site has not confirmed that."""
    mark = _MARKS[result.status]
    if result.status == Status.UNCHECKED:
        return verdict(result) if result.ruled_out else [mark, " ", verdict(result)]
    if result.status == Status.CORRECT and result.task.is_recorded:
        return [mark, dim(f" {one_line(result.answer or '')}")]
    return mark


def _with_peak(time: Line, outcome: Outcome) -> Line:
    return [time, dim(f" {format_bytes(outcome.peak_bytes):>8}" if outcome.peak_bytes else "")]


def _on_input(report: DayReport) -> list[Outcome]:
    return [result.outcome for part in PARTS if (result := report.on_input(part))]


def _shared(report: DayReport) -> list[Outcome]:
    """Return the outcome of the one run that gave both parts, or none if each had its own."""
    return [outcome for outcome in _on_input(report) if outcome.is_shared][:1]


def _parse_ns(report: DayReport) -> int | None:
    return next((each.parse_ns for each in _on_input(report) if each.parse_ns is not None), None)


def _total_ns(report: DayReport) -> int:
    """Return the time of one parse and both parts. A run that gave both counts once."""
    times = [outcome.part_ns or 0 for outcome in _on_input(report)]
    return (_parse_ns(report) or 0) + (max(times) if _shared(report) else sum(times))


def _totals(reports: Sequence[DayReport], total_ns: int) -> list[Line]:
    time = f" in {format_ns(total_ns)}" if total_ns else ""
    lines: list[Line] = [bold(pluralize(len(reports), "day") + time)]
    results = [result for report in reports for result in report.results]
    results = [r for r in results if r.task.case and not r.task.case.is_unanswered]
    for on_input, label in ((False, "examples"), (True, "inputs")):
        counts = Counter(result.status for result in results if result.task.on_input == on_input)
        tallies = [
            Span(f"  {counts[status]} {status} {mark.text}", mark.style)
            for status, mark in _MARKS.items()
            if counts[status]
        ]
        recorded = [r for r in results if r.task.is_recorded and r.status == Status.CORRECT]
        if on_input and recorded:
            tallies.insert(1, dim(f" ({len(recorded)} as recorded)"))
        lines += [[f"  parts on {label + ':':9}", tallies]] if tallies else []
    return lines


def _explain_failures(screen: Screen, failures: Sequence[Result]) -> None:
    """Show the first failure of each cause in full, and name the others."""
    by_cause: dict[Hashable, list[Result]] = {}
    for result in failures:
        by_cause.setdefault(_cause_of(result), []).append(result)
    for first, *others in by_cause.values():
        solution = first.task.solution
        explain_failure(screen, first, f"{solution}, ")
        puzzles = {each.task.solution.puzzle for each in others} - {solution.puzzle}
        if days := sorted(filter(None, puzzles)):
            more = pluralize(len(days), "more day")
            screen.say(f"  The same in {more}: {_as_ranges(days)}.", "red")
        elif others:
            screen.say(f"  The same in {'; '.join(str(each.task) for each in others)}.", "red")


def _as_ranges(puzzles: Sequence[Puzzle]) -> str:
    """Return sorted puzzles as a command line takes them, such as `2023/1-4 2023/9`."""
    ranges = []
    for _, run in groupby(enumerate(puzzles), lambda row: (row[1].year, row[1].day - row[0])):
        first, *rest = (puzzle for _, puzzle in run)
        ranges.append(first.selector + (f"-{rest[-1].day}" if rest else ""))
    return " ".join(ranges)


def _cause_of(result: Result) -> Hashable:
    """Return what failures have in common if one change would fix them all."""
    failure, solution = result.outcome.failure, result.task.solution
    if failure is None:  # a wrong answer
        return str(solution), str(result.task)
    if not failure.type:
        text = failure.text
        for path in solution.paths:
            text = text.replace(display_path(path), "")
        return text
    message = failure.text.rpartition(f"{failure.type}:")[2]
    return failure.type, message, None if failure.type in _IMPORT_ERRORS else failure.location
