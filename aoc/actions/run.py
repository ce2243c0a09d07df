"""Running a day on its examples and its input, and running many days."""

from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from aoc.actions.context import Context
from aoc.actions.supply import Supply
from aoc.errors import FAILED, AocError, worst
from aoc.puzzles.calendar import PARTS
from aoc.puzzles.case import Case
from aoc.running.execution import Outcome, with_parse
from aoc.running.process import Worker
from aoc.running.results import Result, Status, Task
from aoc.running.runner import Cancelled, Observer, Runner
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule
from aoc.workspace.examples import read_examples

if TYPE_CHECKING:
    from aoc.running.profiling import Hotspot


class Plan(NamedTuple):
    part: int | None = None
    examples: bool = True
    supply: Supply | None = None
    """Where the real input comes from. Without one, only the examples run."""
    gated: bool = False
    """Run a part on the input only if the user's own examples for it pass."""


class DayReport:
    """Filled in as the day runs, so that an interrupted run can still be shown."""

    def __init__(self, module: DayModule) -> None:
        self.module = module
        self.results: list[Result] = []
        self.notes: list[str] = []
        self.problems: list[AocError] = []
        self.lacks_input = False
        self.phases: list[str] = []
        self.files: set[str] = set()

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.failed]

    @property
    def exit_code(self) -> int:
        codes = [problem.exit_code for problem in self.problems]
        return worst([*codes, FAILED] if self.failures else codes)

    def on_input(self, part: int) -> Result | None:
        return next((r for r in self.results if r.task.on_input and r.task.part == part), None)

    def unmet_examples(self, part: int) -> list[Result]:
        return [
            result
            for result in self.results
            if result.task.part == part
            and not result.task.on_input
            and result.status != Status.CORRECT
        ]


def check_day(context: Context, runner: Runner, report: DayReport, plan: Plan) -> DayReport:
    """Run the report's module as planned. Nothing that goes wrong with it is raised."""
    module = report.module
    if not load_day(runner, report):
        return report
    parts = PARTS if "part2" in report.phases else context.calendar.computed_parts(module.puzzle)
    parts = parts if plan.part is None else (plan.part,)
    examples = _examples(context, report) if plan.examples else []
    for case in examples:
        for part in (part for part in parts if part in case.expected):
            report.results.append(runner.run(module, case, part))
    if plan.supply is None:
        return report
    real = plan.supply(module.puzzle, report.notes, report.problems)
    if real is None:
        report.lacks_input = True
        return report
    for part in parts:
        if plan.gated and any(not r.task.guessed for r in report.unmet_examples(part)):
            report.notes.append(f"Part {part} runs on the input once its examples pass.")
        else:
            report.results.append(runner.run(module, real, part))
            if report.results[-1].status == Status.UNSOLVED and part in real.expected:
                report.notes.append(
                    f"{module.puzzle}, part {part} was accepted, but has no answer in "
                    f"{module.path.name}."
                )
    return report


def load_day(runner: Runner, report: DayReport) -> bool:
    """Import the module. If that fails, the report gets its one error."""
    report.phases, report.files, error = runner.load(report.module)
    if error:
        report.results.append(Result(Task(report.module), Outcome(error=error)))
    return not error


def check_days(
    context: Context,
    modules: Sequence[DayModule],
    plan: Plan,
    make_runner: Callable[[Worker, Observer], Runner],
    observer: Observer,
    workers: Sequence[Worker],
) -> Generator[DayReport, None, None]:
    """A report for each module, in order. Each worker takes the next day when it is free."""
    from concurrent.futures import ThreadPoolExecutor
    from queue import SimpleQueue

    stoppable = _Stoppable(observer)
    idle: SimpleQueue[Runner] = SimpleQueue()
    for worker in workers:
        idle.put(make_runner(worker, stoppable))

    def check(module: DayModule) -> DayReport:
        runner = idle.get()
        try:
            return check_day(context, runner, DayReport(module), plan)
        finally:
            idle.put(runner)

    if len(workers) == 1:  # in this thread, where Ctrl-C and the debugger arrive
        yield from map(check, modules)
        return
    pool = ThreadPoolExecutor(len(workers))
    try:
        yield from pool.map(check, modules)
    finally:
        stoppable.stopped = True
        pool.shutdown(cancel_futures=True)


def profile_day(runner: Runner, report: DayReport) -> "dict[tuple[str, str], list[Hotspot]]":
    """Hotspots by case and phase, on the last case that each part answered.

    A run of its own, because the profiler would distort the times in the report.
    """
    answered = {r.task.part: r.task for r in report.results if r.answer is not None}
    tasks = {f"part{part}": task for part, task in answered.items()}
    if "parse" in report.phases:
        tasks = with_parse(tasks)
    return {
        (task.case.label, phase): runner.profile(task, phase)
        for phase, task in tasks.items()
        if task.case
    }


def _examples(context: Context, report: DayReport) -> list[Case]:
    module = report.module
    for miss in context.registry.misnamed(module.puzzle, ".toml"):
        report.notes.append(miss.advice(module.puzzle.year))
    try:
        examples = read_examples(module.examples_path)
    except AocError as error:
        report.problems.append(error)
        return []
    for case in examples:
        if case.text and not case.expected:
            where = f"{shown(module.examples_path)}, {case.label},"
            report.notes.append(f"{where} has no `part1` or `part2` answer, so it does not run.")
    return examples


class _Stoppable(Observer):
    """Lets one thread cancel the runs of the others."""

    def __init__(self, observer: Observer) -> None:
        self._observer, self.stopped = observer, False

    def running(self, task: Task, seconds: float | None) -> None:
        if self.stopped:
            raise Cancelled
        self._observer.running(task, seconds)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        self._observer.printed(task, text, to_stderr)
