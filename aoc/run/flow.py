"""What `aoc run` does once its flags are read. It needs no typer, so a plain run loads none."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

from aoc.core.formatting import display_path
from aoc.engine.cases import CaseLoader
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context, Invocation
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solutions
from aoc.errors import SetupError, contradiction, worst
from aoc.registry.solution import Solution
from aoc.terminal import flags
from aoc.terminal.results import DayView, explain_missing_input, heading
from aoc.terminal.screen import Screen


class RunFlags(NamedTuple):
    days: list[str] | None = None
    every: bool = False
    year: int | None = None
    part: int | None = None
    inputs: list[str] | None = None
    all_inputs: bool = False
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
    strict: bool = False


def run(invocation: Invocation, chosen: RunFlags) -> int:
    """Returns the exit code."""
    screen = invocation.screen
    context = invocation.context(chosen.days, chosen.plugin, chosen.python)
    selection = select_solutions(
        context,
        chosen.days,
        chosen.year,
        every=chosen.every,
        variant=chosen.variant,
        any_file=bool(chosen.inputs),
    )
    for flag, is_given in (
        ("--profile", chosen.profile),
        ("--example", chosen.example),
        ("--input", chosen.inputs),
    ):
        if is_given and not selection.is_single:
            raise SetupError(f"{flag} is for one day.", "Give a single day with it.")
    if (chosen.only_examples or chosen.example) and (chosen.strict or chosen.records):
        raise contradiction("--examples", "--strict" if chosen.strict else "--record")
    has_keyboard = chosen.jobs == 1 and "-" not in (chosen.inputs or ())
    if chosen.pdb and not has_keyboard:
        raise contradiction("--pdb", "--jobs" if chosen.jobs > 1 else "--input -")
    default_timeout = None if selection.is_single else flags.SEASON_TIMEOUT
    how = flags.run_options(
        chosen.timeout, default_timeout, chosen.max_memory, has_keyboard, chosen.memory, chosen.pdb
    )
    wanted = flags.wanted(
        screen,
        chosen.inputs,
        chosen.only_examples,
        chosen.example,
        chosen.no_examples,
        chosen.all_inputs,
    )
    loader, schedule = CaseLoader(context, wanted), Schedule(chosen.part or selection.part)
    runner = invocation.runner(context, options=how)
    extra: dict[str, Any] = {}
    if selection.is_single:
        loader.given_cases(selection.solutions[0].puzzle)

        def run_day(runner: Runner) -> DayReport:
            return _run_one(screen, context, runner, selection.solutions[0], loader, schedule)

        report, extra = (
            _profiled(screen, runner, run_day) if chosen.profile else (run_day(runner), {})
        )
        reports = [report]
    else:
        reports = _run_many(
            screen, context, runner, selection.solutions, loader, schedule, chosen.jobs
        )

    if chosen.records:
        from aoc.run.recording import record

        for note in record(context, reports):
            screen.say(note)
    problems = [
        *selection.problems,
        *(problem for report in reports for problem in report.problems),
    ]
    if chosen.strict:
        from aoc.run.recording import unchecked_parts

        problems += unchecked_parts(context, reports, schedule.part)
    errors = screen.conclude(selection.notes, problems)
    if screen.as_json:
        results = [result.as_row() for report in reports for result in report.results]
        screen.print_json({"results": results, "errors": errors, **extra})
    return worst([*(p.exit_code for p in problems), *(r.exit_code for r in reports)])


def _run_one(
    screen: Screen,
    context: Context,
    runner: Runner,
    solution: Solution,
    loader: CaseLoader,
    schedule: Schedule,
) -> DayReport:
    report, view = DayReport(solution), DayView(screen)
    runner.observer = view
    screen.print(heading(solution, runner.python()))
    try:
        check_day(context, runner, report, loader, schedule)
    finally:
        view.show(report)
    if loader.wanted.examples and not report.results and not report.problems:
        screen.say(
            f"No example to run: add one with `aoc example`, or in {display_path(solution.examples_path)}."
        )
    if report.cases.lacks_input and not report.problems:
        explain_missing_input(screen, context, solution.puzzle)
    return report


def _profiled(
    screen: Screen, runner: Runner, run_day: Callable[[Runner], DayReport]
) -> tuple[DayReport, dict[str, Any]]:
    from aoc.run import profile as view
    from aoc.run.profile import Profiler

    profiler = Profiler(runner)
    try:
        report = run_day(profiler)
        profiler.complete(report)
    except KeyboardInterrupt:
        view.show_profiles(screen, profiler.profiles())
        raise
    view.show_profiles(screen, profiler.profiles())
    return report, view.profiles_json(profiler.profiles())


def _run_many(
    screen: Screen,
    context: Context,
    runner: Runner,
    solutions: list[Solution],
    loader: CaseLoader,
    schedule: Schedule,
    jobs: int,
) -> list[DayReport]:
    from aoc.run.season import SeasonView, check_days

    runner.observer = view = SeasonView(screen, len(solutions), runner.python())
    jobs = max(1, min(jobs, len(solutions)))
    try:
        with closing(check_days(context, runner, solutions, loader, schedule, jobs)) as reports:
            for report in reports:
                view.reports.append(report)
    finally:
        view.show()
    view.show_afterword(jobs)
    return view.reports
