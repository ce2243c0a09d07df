"""Running a solution on a day's cases in order, as `run`, `watch`, `submit` and `bench` do."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case
from aoc.core.formatting import display_path, format_bounds
from aoc.core.puzzle import PARTS
from aoc.engine.cases import CaseLoader, Cases, judged_by_ledger
from aoc.engine.results import DoubtCause, Footprint, Outcome, Result, Status, Task
from aoc.engine.runner import Runner
from aoc.errors import FAILED, AocError, worst
from aoc.registry.solution import Solution

if TYPE_CHECKING:
    from aoc.engine.cache import ResultCache


class Schedule(NamedTuple):
    """The choice of which parts run, and in what order."""

    part: int | None = None
    gated: bool = False
    """Whether a part runs on inputs only after the user's own examples for it have passed."""
    due_first: bool = False
    """Whether the parts that have their star are left until last."""
    cache: "ResultCache | None" = None
    """The cache in which to look for a slow outcome before computing it."""


class DayReport:
    """The results of one solution. It is filled in as they come, so Ctrl-C loses none of them."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.cases = Cases()
        self.results: list[Result] = []
        self.held_parts: list[int] = []
        """The parts that did not run on an input, because their examples do not pass yet."""
        self.problems: list[AocError] = []
        self.outputs: list[Path] = []
        """The files that runs on other texts wrote, where they were kept."""
        self.has_skipped_examples = False
        """Whether the solution turned out to hold its input, so that no example can reach it."""

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.failed]

    @property
    def delivery_notes(self) -> list[str]:
        """The notes about how the texts reached the solution."""
        return list(dict.fromkeys(note for each in self.results for note in each.outcome.notes))

    @property
    def remarks(self) -> list[str]:
        """The notes about what may be amiss in the results, although it is no failure."""
        if not self.is_loadable:
            return []
        remarks = [f"Part {n} runs on the input once its examples pass." for n in self.held_parts]
        remarks += [remark for result in self.results for remark in _remarks_on(result)]
        remarks += filter(None, [skip_advice(self.results, self.cases)])
        shown_errors = {result.outcome.error for result in self.results}
        for result in self.results:  # a failure after an answer, which no other part shows
            if (error := result.outcome.later_error) and error not in shown_errors:
                shown_errors.add(error)
                remarks.append(f"{self.solution}: after {result.task} the run failed:\n{error}")
        if self.has_skipped_examples:
            remarks.append(
                f"{display_path(self.solution.path)} did not read its example, so the examples "
                'were skipped. If it holds its input, say so with `input_as = "inline"`.'
            )
        return remarks

    @property
    def is_loadable(self) -> bool:
        return all(result.task.case for result in self.results)

    @property
    def exit_code(self) -> int:
        codes = [problem.exit_code for problem in self.problems]
        return worst([*codes, FAILED] if self.failures else codes)

    def on_input(self, part: int) -> Result | None:
        """Return the part's result on the day's own input, or on the one given in its place."""
        main, results = self.cases.main_input, (r for r in self.results if r.task.part == part)
        return next((result for result in results if main and result.task.case is main), None)

    def on_examples(self, part: int) -> list[Result]:
        """Return the part's results on the examples that have an answer for it."""
        results = (r for r in self.results if r.task.on_example and r.task.part == part)
        return [result for result in results if result.task.expected is not None]

    def unmet_examples(self, part: int) -> list[Result]:
        """Return the part's results on the examples that did not pass."""
        return [result for result in self.on_examples(part) if result.status != Status.CORRECT]


def check_day(
    runner: Runner, report: DayReport, loader: CaseLoader, schedule: Schedule
) -> DayReport:
    """Load the day's cases, and run them into `report`. Raises only if no Python starts."""
    # The site is not asked for the input of a day that could not run on it.
    if loader.will_fetch(report.solution.puzzle) and not _load(runner, report):
        return report
    return run_cases(runner, report, loader.load(report.solution), schedule)


def run_cases(runner: Runner, report: DayReport, cases: Cases, schedule: Schedule) -> DayReport:
    """Run the solution on these cases, and add each result to `report` as it comes."""
    report.cases = cases
    report.problems += cases.problems
    for case, parts in _in_order(runner, report, schedule):
        for result in _results(runner, report.solution, case, parts, schedule.cache):
            if result.outcome.ignored_text:
                report.has_skipped_examples = True
                continue
            report.results.append(result)
            report.outputs = runner.outputs.kept_for(Task(report.solution))
            for observer in runner.observers:
                observer.finished(result)
        if not report.is_loadable:
            # That is its one error, beside which even a missing input is not worth a word.
            report.results, report.cases = report.results[-1:], Cases()
            return report
    if not report.results:
        _load(runner, report)
    report.results = [flag_suspect_example(runner, each, report.results) for each in report.results]
    return report


def flag_suspect_example(runner: Runner, result: Result, others: Sequence[Result]) -> Result:
    """Return the result, flagged if it went wrong on a guessed example that may be to blame."""
    (solution, case, part), failure = result.task, result.outcome.failure
    if not (case and part in case.guessed and result.went_wrong):
        return result
    if any(each.task.case is case and each.status == Status.CORRECT for each in others):
        return result  # its other part passes
    for other in (each.outcome.failure for each in others if each.task.on_input):
        if failure and other and failure.location and failure.location == other.location:
            return result  # a real input fails on the same line
    main = runner.context.registry.find(solution.require_puzzle()) if solution.variant else None
    if main and next(runner.derive().solve(main, case, [part])).status == Status.CORRECT:
        return result
    return result._replace(is_example_suspect=True)


def skip_advice(results: Sequence[Result], cases: Cases) -> str | None:
    """Return how to skip the examples that fail a part which has its star, if there are any."""
    own, broken = cases.main_input, {r.task.part for r in results if r.task.on_input and r.failed}
    starred = [part for part in PARTS if own and own.has_star(part) and part not in broken]
    tasks = [r.task for r in results if r.failed and r.task.on_example and r.task.part in starred]
    if not tasks:
        return None
    flags = dict.fromkeys(f"--skip {task.case.name}" for task in tasks if task.case)
    command = f"aoc example {tasks[0].solution.require_puzzle().selector} {' '.join(flags)}"
    return f"Part {tasks[0].part} has its star. If an example does not apply to it: `{command}`."


def _remarks_on(result: Result) -> Iterator[str]:
    (solution, case, part), parser = result.task, result.outcome.idle_parser
    if limits := format_bounds(*result.bounds):
        yield f"By your earlier guesses, {solution.puzzle}, part {part} is {limits}."
    if parser:
        yield (
            f"{display_path(solution.path)} has `{parser}`, which nothing calls, so the parts "
            "got the plain text. If it is the parser, rename it to `parse`."
        )
    for doubt in result.outcome.doubts if result.answer else ():
        if doubt.cause == DoubtCause.LEFTOVER:
            yield f"{solution}, {case and case.label}: {doubt.reason}. {doubt.remedy}"
    for name in result.outcome.unused_params if case and case.is_experiment else ():
        yield f"No function declares the parameter `{name}`, so --param {name} does nothing."
    if case and case.is_unanswered:
        yield (
            f"{display_path(solution.examples_path)}, {case.label}, has no `part1` or `part2` "
            "answer, so it checks nothing."
        )
    is_lost = result.task.on_input and result.task.expected and result.status == Status.UNSOLVED
    if is_lost and getattr(solution.stated_run_config(), f"answer{part}") != "":
        was, file = "recorded" if result.task.is_recorded else "accepted", solution.path.name
        yield f"{solution.puzzle}, part {part} was {was}, but has no answer in {file}."


def _in_order(
    runner: Runner, report: DayReport, schedule: Schedule
) -> Iterator[tuple[Case, list[int]]]:
    """Yield each case with its parts, lazily, since a part may wait for its examples to pass."""
    cases, parts = report.cases, _parts(runner, report.solution, schedule)
    own = next((case for case in cases.inputs if case.is_own), None)
    starred = [part for part in parts if schedule.due_first and own and own.has_star(part)]
    due = [part for part in parts if part not in starred]
    program = runner.program(report.solution, parts[0])
    if program and program.phase_of(1) == program.phase_of(2):
        due, starred = list(parts), []  # one run gives both
    inline = [n for n in parts if (each := runner.program(report.solution, n)) and each.holds_input]
    for turn in (due, starred):
        for case in cases.examples:
            if not report.has_skipped_examples:
                yield case, [part for part in turn if case.runs(part) and part not in inline]
        unmet = [n for n in turn if not all(r.task.guessed for r in report.unmet_examples(n))]
        held = unmet if schedule.gated and cases.inputs else []
        report.held_parts += held
        for case in cases.inputs:
            yield case, [part for part in turn if case.runs(part) and part not in held]


def _parts(runner: Runner, solution: Solution, schedule: Schedule) -> tuple[int, ...]:
    if schedule.part is not None:
        return (schedule.part,)
    parts = runner.context.calendar.computed_parts(solution.puzzle)
    # An event's last day has one part to compute, unless the module says otherwise.
    program = None if parts == PARTS else runner.program(solution, 2)
    if program and program.may_define_part2():
        return PARTS if "part2" in (runner.derive().load(solution).job.phases or ()) else parts
    return parts


def _results(
    runner: Runner, solution: Solution, case: Case, parts: list[int], cache: "ResultCache | None"
) -> Iterator[Result]:
    """Yield each part's result on the case, from the cache if it has one that still holds."""
    known = {n: cache.get(runner, Task(solution, case, n)) if cache else None for n in parts}
    computed = runner.solve(solution, case, [part for part in parts if known[part] is None])
    for part, outcome in known.items():
        if outcome is None:
            result = next(computed)
            if result.outcome.is_slow:
                from aoc.engine.cache import ResultCache

                (cache or ResultCache()).put(runner, result)
        else:
            result = Result(Task(solution, case, part), outcome, from_cache=True)
        yield judged_by_ledger(runner.context, result)
        if result.task.case is None:
            return


def _load(runner: Runner, report: DayReport) -> bool:
    """Import the solution, and return whether that worked. A failure is added to the report."""
    load = runner.load(report.solution)
    if load.failure:
        python = load.python if report.solution.kind.is_python else None
        outcome = Outcome(
            failure=load.failure, python=python, footprint=Footprint(load.dependencies)
        )
        report.results.append(Result(Task(report.solution), outcome))
    return load.failure is None
