"""Running a solution on its cases: the one route that every command, pytest and the API take."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS
from aoc.engine.cases import CaseLoader, Cases, judged_by_ledger
from aoc.engine.context import Context
from aoc.engine.results import DoubtCause, Outcome, Result, Status, Task
from aoc.engine.runner import Runner
from aoc.errors import FAILED, AocError, worst
from aoc.registry.solution import NO_PUZZLE, Solution

if TYPE_CHECKING:
    from aoc.engine.cache import ResultCache


class Schedule(NamedTuple):
    part: int | None = None
    gated: bool = False
    """Run a part on inputs only if the user's own examples for it pass."""
    due_first: bool = False
    """Leave until last the parts that have their star."""
    cache: "ResultCache | None" = None
    """Where to look for a slow outcome before computing it."""


class DayReport:
    """Filled in as the day runs, so that an interrupted run can still be shown."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.cases = Cases()
        self.results: list[Result] = []
        self.notes: list[str] = []
        self.problems: list[AocError] = []
        self.has_skipped_examples = False
        """Whether the solution turned out to hold its input, so that no example can reach it."""

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.failed]

    @property
    def delivery_notes(self) -> list[str]:
        """What there is to say about how the texts reached the solution."""
        return list(dict.fromkeys(note for each in self.results for note in each.outcome.notes))

    @property
    def is_loadable(self) -> bool:
        return all(result.task.case for result in self.results)

    @property
    def exit_code(self) -> int:
        codes = [problem.exit_code for problem in self.problems]
        return worst([*codes, FAILED] if self.failures else codes)

    def on_input(self, part: int) -> Result | None:
        """On the day's own input, or on the one that was given in its place."""
        for result in self.results:
            case = result.task.case
            if case and case is self.cases.main_input and result.task.part == part:
                return result
        return None

    def on_examples(self, part: int) -> list[Result]:
        """On those that have an answer for the part."""
        results = (r for r in self.results if r.task.on_example and r.task.part == part)
        return [result for result in results if result.task.expected is not None]

    def unmet_examples(self, part: int) -> list[Result]:
        return [result for result in self.on_examples(part) if result.status != Status.CORRECT]


def check_day(
    context: Context, runner: Runner, report: DayReport, loader: CaseLoader, schedule: Schedule
) -> DayReport:
    """Load the day's cases, and run them. Only a Python that does not start is raised."""
    # The site is not asked for the input of a day that could not run on it.
    if loader.will_fetch(report.solution.puzzle) and not _load(runner, report):
        return report
    return run_cases(context, runner, report, loader.load(report.solution), schedule)


def run_cases(
    context: Context, runner: Runner, report: DayReport, cases: Cases, schedule: Schedule
) -> DayReport:
    solution = report.solution
    report.cases = cases
    report.notes += cases.notes
    report.problems += cases.problems
    try:
        for case, parts in _in_order(context, runner, report, schedule):
            for result in _results(context, runner, report, case, parts, schedule.cache):
                if result.outcome.ignored_text:
                    report.has_skipped_examples = True
                    continue
                report.results.append(result)
                runner.observer.finished(result)
            if not report.is_loadable:
                # That is its one error, beside which even a missing input is not worth a word.
                report.results[:-1], report.cases = [], Cases()
                return report
        if not report.results and not _load(runner, report):
            return report
    finally:
        if solution in runner.fallbacks:
            report.notes.append(runner.fallbacks[solution])
    report.results[:] = [
        flag_suspect_example(context, runner, each, report.results) for each in report.results
    ]
    report.notes += dict.fromkeys(note for each in report.results for note in notes_on(each))
    report.notes += _later_errors(report.results)
    if report.has_skipped_examples:
        report.notes.append(
            f"{display_path(solution.path)} did not read its example, so the examples were skipped. If it "
            'holds its input, say so with `input_as = "inline"`.'
        )
    return report


def flag_suspect_example(
    context: Context, runner: Runner, result: Result, others: Sequence[Result]
) -> Result:
    """The result, marked if it went wrong on a guessed example and the guess may be to blame."""
    (solution, case, part), failure = result.task, result.outcome.failure
    if not (case and part and case.guessed and result.went_wrong):
        return result
    for other in (each.outcome.failure for each in others if each.task.on_input):
        if failure and other and failure.place and failure.place == other.place:
            return result  # a real input fails on the same line
    main = context.registry.find(solution.puzzle) if solution.variant else None
    if main and next(runner.with_options().solve(main, case, [part])).status == Status.CORRECT:
        return result
    return result._replace(is_example_suspect=True)


def notes_on(result: Result) -> Iterator[str]:
    """What may be amiss although the part did not fail."""
    (solution, case, part), parser = result.task, result.outcome.idle_parser
    if parser:
        yield (
            f"{display_path(solution.path)} has `{parser}`, which nothing calls, so the parts got the "
            "plain text. If it is the parser, rename it to `parse`."
        )
    for doubt in result.outcome.doubts if result.answer else ():
        if doubt.cause == DoubtCause.LEFTOVER:
            yield f"{solution}, {case and case.label}: {doubt.reason}. {doubt.remedy}"
    if case and case.is_unanswered:
        yield (
            f"{display_path(solution.examples_path)}, {case.label}, has no `part1` or `part2` answer, so "
            "it checks nothing."
        )
    is_lost = result.task.on_input and result.task.expected and result.status == Status.UNSOLVED
    if (
        is_lost
        and getattr(solution.layout.settings.run_config(solution.puzzle), f"answer{part}") != ""
    ):
        was, file = "recorded" if result.task.is_recorded else "accepted", solution.path.name
        yield f"{solution.puzzle}, part {part} was {was}, but has no answer in {file}."


def _later_errors(results: Sequence[Result]) -> list[str]:
    """Return a note for each failure that came after an answer, and that no other part shows."""
    shown_errors = {result.outcome.error for result in results}
    return [
        f"{result.task.solution}: after {result.task} the run failed:\n{error}"
        for result in results
        if (error := result.outcome.later_error) and error not in shown_errors
    ]


def _in_order(
    context: Context, runner: Runner, report: DayReport, schedule: Schedule
) -> Iterator[tuple[Case, list[int]]]:
    """Each case with its parts. It is lazy, because a part may wait for its examples to pass."""
    cases, parts = report.cases, _parts(context, runner, report.solution, schedule)
    own = next((case for case in cases.inputs if case.is_own), None)
    starred = [part for part in parts if schedule.due_first and own and own.has_star(part)]
    due = [part for part in parts if part not in starred]
    program = runner.program(report.solution, parts[0])
    if program and program.phase_of(1) == program.phase_of(2):
        due, starred = list(parts), []  # one run gives both
    examples = [] if program and program.holds_input else cases.examples
    for turn in (due, starred):
        for case in examples:
            if not report.has_skipped_examples:
                yield case, [part for part in turn if case.runs(part)]
        unmet = [
            part for part in turn if not all(r.task.guessed for r in report.unmet_examples(part))
        ]
        held = unmet if schedule.gated and cases.inputs else []
        report.notes += [f"Part {part} runs on the input once its examples pass." for part in held]
        for case in cases.inputs:
            yield case, [part for part in turn if case.runs(part) and part not in held]


def _parts(
    context: Context, runner: Runner, solution: Solution, schedule: Schedule
) -> tuple[int, ...]:
    if schedule.part is not None:
        return (schedule.part,)
    if solution.puzzle == NO_PUZZLE or not context.calendar.is_last(solution.puzzle):
        return PARTS
    # An event's last day has one part to compute, unless the module says otherwise.
    if solution.is_adopted or solution.entry_point or b"part2" not in _source_of(solution):
        return (1,)
    return PARTS if "part2" in (runner.with_options().load(solution).job.phases or ()) else (1,)


def _source_of(solution: Solution) -> bytes:
    try:
        return solution.path.read_bytes().replace(b"\0", b"")
    except OSError:
        return b""


def _results(
    context: Context,
    runner: Runner,
    report: DayReport,
    case: Case,
    parts: list[int],
    cache: "ResultCache | None",
) -> Iterator[Result]:
    tasks = [Task(report.solution, case, part) for part in parts]
    known = [cache.find(context, runner, task) if cache else None for task in tasks]
    missing = [part for part, outcome in zip(parts, known, strict=True) if outcome is None]
    computed = runner.solve(report.solution, case, missing)
    for task, outcome in zip(tasks, known, strict=True):
        if outcome is None:
            result = next(computed)
            if result.outcome.is_slow:
                from aoc.engine.cache import ResultCache

                (cache or ResultCache()).keep(context, runner, result)
        else:
            result = Result(task, outcome, from_cache=True)
        yield judged_by_ledger(context, result, report.notes)
        if result.task.case is None:
            return


def _load(runner: Runner, report: DayReport) -> bool:
    """Import the solution. If that fails, the report gets its one error."""
    done = runner.load(report.solution)
    if done.failure:
        outcome = Outcome(failure=done.failure, python=done.python, dependencies=done.dependencies)
        report.results.append(Result(Task(report.solution), outcome))
    return done.failure is None
