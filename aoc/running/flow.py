"""The main flow of `aoc run`, once its flags are read. It needs no slow import of typer."""

from collections.abc import Sequence
from typing import NamedTuple

from aoc.core.formatting import display_path
from aoc.engine.cases import CaseFilter, CaseLoader
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.options import RunOptions
from aoc.engine.results import Status
from aoc.engine.runner import Runner
from aoc.engine.selection import Selection, context_for, select_solutions
from aoc.errors import SetupError, contradiction, worst
from aoc.registry.solution import Solution
from aoc.terminal import flags
from aoc.terminal.frames import FramesView
from aoc.terminal.results import QuietView, explain_missing_input, heading, params_tag
from aoc.terminal.screen import Screen
from aoc.worker.wire import GLANCE


def run(screen: Screen, context: Context, request: "RunRequest") -> int:
    """Run the requested days, show their results, and return the exit code."""
    context = context_for(context, request.days, request.plugin, request.python)
    selection = request.select(context)
    near_misses = context.notes.take()  # about no result, so they go to standard error at the end
    request.validate(selection)
    runner = Runner(context, options=request.run_options(selection))
    loader = CaseLoader(context, request.case_filter(screen))
    solutions, schedule = selection.solutions, Schedule(request.part or selection.part)

    profiles: dict[str, object] = {}
    if not (selection.is_single and solutions):
        from aoc.running.season import run_season

        reports = run_season(screen, runner, solutions, loader, schedule, request.jobs)
        if any(map(_may_need_learning, reports)):
            context.notes.add("If a day that fails here works for you, try `aoc learn`.")
    elif request.profile:
        from aoc.running.profile import Profiler

        with Profiler(screen, runner) as profiler:
            reports = [_run_day(screen, runner.derive(profiler), solutions[0], loader, schedule)]
            profiler.complete(reports[0])
        profiles = profiler.as_json()
    else:
        reports = [_run_day(screen, runner, solutions[0], loader, schedule)]

    if request.records:
        from aoc.running.recording import record

        # The gate may run an example that this run left out.
        options = runner.options._replace(keyboard=RunOptions().keyboard, pdb=False)
        record(screen, runner.derive(QuietView(screen), options=options), reports, request.force)
    problems = [*selection.problems, *(problem for each in reports for problem in each.problems)]
    if request.strict:
        from aoc.running.recording import unchecked_parts

        problems += unchecked_parts(context, reports, schedule.part)
    rows = []
    if request.as_json:
        from aoc.engine.gate import rows_of

        rows = [row for report in reports for row in rows_of(context, report)]
    exit_code = worst(report.exit_code for report in reports)
    context.notes.add(*near_misses)
    return screen.conclude(context.notes.take(), problems, {"results": rows, **profiles}, exit_code)


def _may_need_learning(report: DayReport) -> bool:
    """Return whether a solution that was written for no runner of ours failed on its input."""
    failed = (each.task for each in report.results if each.status == Status.ERROR)
    is_adopted = report.solution.kind.prints_answers and not report.solution.is_rewrite
    return is_adopted and any(task.case and task.case.is_own for task in failed)


class RunRequest(NamedTuple):
    """The arguments and flags of `aoc run`, under the names that `command.py` gives them."""

    days: Sequence[str] | None = None
    every: bool = False
    year: int | None = None
    part: int | None = None
    inputs: Sequence[str] | None = None
    all_inputs: bool = False
    params: Sequence[str] | None = None
    only_examples: bool = False
    example: int | None = None
    no_examples: bool = False
    variant: str | None = None
    plugin: str | None = None
    python: str | None = None
    timeout: float | None = None
    max_memory: str | None = None
    jobs: int = 1
    memory: bool = False
    profile: bool = False
    pdb: bool = False
    records: bool = False
    force: bool = False
    strict: bool = False
    as_json: bool = False

    def select(self, context: Context) -> Selection:
        """Return the solutions that are asked for."""
        selection = select_solutions(
            context, self.days, self.year, self.every, self.variant, any_file=bool(self.inputs)
        )
        is_attended = selection.is_single and not self.strict
        return selection if is_attended else selection.without_manual(context.notes)

    def validate(self, selection: Selection) -> None:
        """Raise SetupError if the flags contradict each other, or the number of days."""
        if not selection.is_single:
            flags.require_one_day({"--profile": self.profile, "--example": self.example})
            flags.require_one_day({"--input": self.inputs, "--param": self.params})
        if (self.only_examples or self.example) and (self.strict or self.records):
            flag = "--example" if self.example else "--examples"
            raise contradiction(flag, "--strict" if self.strict else "--record")
        if self.force and not self.records:
            raise SetupError("--force is for --record.", "Add --record, or leave --force out.")
        if self.params and (self.strict or self.records):
            raise contradiction("--param", "--strict" if self.strict else "--record")
        commands = [each for each in selection.solutions if not each.kind.is_python]
        if (self.profile or self.pdb) and commands and commands == selection.solutions:
            flag, file = "--profile" if self.profile else "--pdb", display_path(commands[0].path)
            raise SetupError(
                f"{flag} works on Python code, and {file} is run by a command.",
                "Use that language's own tools, or choose a solution in Python.",
            )
        if self.pdb and not self._has_keyboard():
            raise contradiction("--pdb", "--jobs" if self.jobs > 1 else "--input -")

    def run_options(self, selection: Selection) -> RunOptions:
        """Return the limits and the keyboard for each job."""
        default = None if selection.is_single else flags.SEASON_TIMEOUT
        return flags.run_options(
            self.timeout,
            default,
            self.max_memory,
            self._has_keyboard(),
            self.memory,
            self.pdb,
            keeps_output=True,
        )

    def case_filter(self, screen: Screen) -> CaseFilter:
        """Return the cases that are asked for. With `--input -`, this reads standard input."""
        inputs = list(self.inputs or ())
        wanted = flags.case_filter(
            screen, inputs, self.only_examples, self.example, self.no_examples, self.all_inputs
        )
        return flags.with_params(wanted, self.params)

    def _has_keyboard(self) -> bool:
        return self.jobs == 1 and "-" not in (self.inputs or ())


def _run_day(
    screen: Screen, runner: Runner, solution: Solution, loader: CaseLoader, schedule: Schedule
) -> DayReport:
    loader.given_cases(solution.puzzle)  # so that a wrong --input stops it before it starts
    report, view = DayReport(solution), FramesView(screen)
    flags.require_functions(runner, solution, loader.wanted)
    screen.print([heading(runner.context, solution, runner.python()), params_tag(loader.wanted)])
    try:
        options = runner.options._replace(frames=GLANCE)
        check_day(runner.derive(view, *runner.observers, options=options), report, loader, schedule)
    finally:
        view.show(report, runner.context)
    if loader.wanted.examples and not (report.results or report.problems or report.cases.skipped):
        path = display_path(solution.examples_path)
        screen.say(f"No example to run: add one with `aoc example`, or in {path}.")
    if report.cases.lacks_input and not report.problems:
        explain_missing_input(screen, runner.context, solution.require_puzzle())
    return report
