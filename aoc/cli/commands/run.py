"""`aoc run`."""

from collections.abc import Callable
from contextlib import closing
from typing import Annotated, Any

import typer

from aoc.actions.cases import CaseLoader
from aoc.actions.checking import DayReport, Plan, check_day
from aoc.actions.choosing import choose
from aoc.actions.context import Context
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import heading
from aoc.cli.views.run import DayView, explain_missing_input
from aoc.errors import SetupError, contradiction, worst
from aoc.running.runner import Runner
from aoc.storage.text import shown
from aoc.workspace.solution import Solution


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    part: options.Part = None,
    inputs: options.Inputs = None,
    all_inputs: Annotated[
        bool, typer.Option("--all-inputs", help="The day's own input and all its named ones.")
    ] = False,
    only_examples: options.OnlyExamples = False,
    example: options.Example = None,
    no_examples: options.NoExamples = False,
    variant: options.Variant = None,
    plugin: options.Plugin = None,
    python: options.Python = None,
    timeout: options.Timeout = None,
    max_memory: options.MaxMemory = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Run N days at once.")
    ] = 1,
    memory: Annotated[bool, typer.Option("--memory", help="Show each part's peak memory.")] = False,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show where your code spends its time.")
    ] = False,
    pdb: Annotated[bool, typer.Option("--pdb", help="Open a debugger where a part fails.")] = False,
    records: Annotated[
        bool, typer.Option("--record", help="Keep new answers as the expected ones.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail a part that no expected answer checks.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Check a day's examples, run its input, and time both.

    \b
    Examples:
      aoc run 4
      aoc run 2022/7 --part 2 --input other.txt
      aoc run --all --jobs 2 --python pypy3
    """
    invocation = begin(call, as_json, results=[])
    screen, context = invocation.screen, invocation.context(days, plugin, python)
    choice = choose(context, days, year, every=every, variant=variant, any_file=bool(inputs))
    for flag, is_given in (("--profile", profile), ("--example", example), ("--input", inputs)):
        if is_given and not choice.is_single:
            raise SetupError(f"{flag} is for one day.", "Give a single day with it.")
    if (only_examples or example) and (strict or records):
        raise contradiction("--examples", "--strict" if strict else "--record")
    has_keyboard = jobs == 1 and "-" not in (inputs or ())
    if pdb and not has_keyboard:
        raise contradiction("--pdb", "--jobs" if jobs > 1 else "--input -")
    default_timeout = None if choice.is_single else options.SEASON_TIMEOUT
    how = options.run_options(timeout, default_timeout, max_memory, has_keyboard, memory, pdb)
    wanted = options.wanted(screen, inputs, only_examples, example, no_examples, all_inputs)
    loader, plan = CaseLoader(context, wanted), Plan(part or choice.part)
    runner = invocation.runner(context, options=how)
    extra: dict[str, Any] = {}
    if choice.is_single:
        loader.given_cases(choice.solutions[0].puzzle)

        def run_day(runner: Runner) -> DayReport:
            return _run_one(screen, context, runner, choice.solutions[0], loader, plan)

        report, extra = _profiled(screen, runner, run_day) if profile else (run_day(runner), {})
        reports = [report]
    else:
        reports = _run_many(screen, context, runner, choice.solutions, loader, plan, jobs)

    if records:
        from aoc.actions.run import record

        for note in record(context, reports):
            screen.say(note)
    problems = [*choice.problems, *(problem for report in reports for problem in report.problems)]
    if strict:
        from aoc.actions.run import unchecked_parts

        problems += unchecked_parts(context, reports, plan.part)
    errors = screen.conclude(choice.notes, problems)
    if as_json:
        results = [result.as_row() for report in reports for result in report.results]
        screen.print_json({"results": results, "errors": errors, **extra})
    raise typer.Exit(worst([*(p.exit_code for p in problems), *(r.exit_code for r in reports)]))


def _run_one(
    screen: Screen,
    context: Context,
    runner: Runner,
    solution: Solution,
    loader: CaseLoader,
    plan: Plan,
) -> DayReport:
    report, view = DayReport(solution), DayView(screen)
    runner.observer = view
    screen.print(heading(solution, runner.python()))
    try:
        check_day(context, runner, report, loader, plan)
    finally:
        view.show(report)
    if loader.wanted.examples and not report.results and not report.problems:
        screen.say(
            f"No example to run: add one with `aoc example`, or in {shown(solution.examples_path)}."
        )
    if report.cases.lacks_input and not report.problems:
        explain_missing_input(screen, context, solution.puzzle)
    return report


def _profiled(
    screen: Screen, runner: Runner, run_day: Callable[[Runner], DayReport]
) -> tuple[DayReport, dict[str, Any]]:
    from aoc.actions.profile import Profiler
    from aoc.cli.views import profile as view

    profiler = Profiler(runner)
    try:
        report = run_day(profiler)
        profiler.complete(report)
    except KeyboardInterrupt:
        view.show(screen, profiler.profiles())
        raise
    view.show(screen, profiler.profiles())
    return report, view.as_json(profiler.profiles())


def _run_many(
    screen: Screen,
    context: Context,
    runner: Runner,
    solutions: list[Solution],
    loader: CaseLoader,
    plan: Plan,
    jobs: int,
) -> list[DayReport]:
    from aoc.actions.run import check_days
    from aoc.cli.views.run_many import SeasonView

    runner.observer = view = SeasonView(screen, len(solutions), runner.python())
    jobs = max(1, min(jobs, len(solutions)))
    try:
        with closing(check_days(context, runner, solutions, loader, plan, jobs)) as reports:
            for report in reports:
                view.reports.append(report)
    finally:
        view.show()
    view.show_afterword(jobs)
    return view.reports
