"""`aoc run`."""

from contextlib import ExitStack, closing
from functools import partial
from typing import Annotated

import typer

from aoc.actions.choosing import modules_for, select
from aoc.actions.context import Context
from aoc.actions.run import DayReport, Plan, check_day, check_days, profile_day
from aoc.actions.supply import InputSupply
from aoc.cli import options
from aoc.cli.invocation import Invocation, begin
from aoc.cli.views import run as day_view
from aoc.errors import SetupError, contradiction, worst
from aoc.puzzles.units import counted
from aoc.running.process import Worker
from aoc.running.runner import Runner
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    part: options.Part = None,
    input_file: options.Input = None,
    only_examples: Annotated[
        bool, typer.Option("--examples", "-e", help="Only the examples.")
    ] = False,
    no_examples: options.NoExamples = False,
    variant: options.Variant = None,
    plugin: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run an installed package's solutions.")
    ] = None,
    timeout: options.Timeout = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Run N days at once.")
    ] = 1,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show where your code spends its time.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Check a day's examples, run its input, and time both.

    \b
    Examples:
      aoc run 4
      aoc run 2022/7 --part 2 --input other.txt
      aoc run --all --jobs 2
    """
    invocation = begin(call, as_json, results=[])
    screen, context = invocation.screen, invocation.context(plugin)
    if only_examples and (no_examples or input_file is not None):
        raise contradiction("--examples", "--no-examples" if no_examples else "--input")
    selection = select(context, days, year, every)
    if profile and not selection.single:
        raise SetupError("--profile looks at one day.", "Give a single day with it.")
    limit = options.timeout_for(timeout, None if selection.single else options.SEASON_TIMEOUT)
    modules, notes, problems = modules_for(context, selection, variant)
    supply = InputSupply(context, options.given_input(input_file, selection, screen))
    plan = Plan(part, not no_examples, None if only_examples else supply)
    extra: dict[str, object] = {}
    if selection.single:
        view = day_view.DayView(screen)
        runner = Runner(invocation.worker, view, limit, interactive=input_file != "-")
        reports = [_run_one(invocation, context, modules[0], plan, runner, view)]
        if profile:
            extra["profile"] = _profile(invocation, runner, reports[0])
    else:
        reports = _run_many(invocation, context, modules, plan, limit, min(jobs, len(modules)))

    errors = screen.conclude(
        notes, [*problems, *(p for report in reports for p in report.problems)]
    )
    if as_json:
        results = [day_view.as_json(result) for report in reports for result in report.results]
        screen.print_json({"results": results, "errors": errors, **extra})
    raise typer.Exit(worst([*(p.exit_code for p in problems), *(r.exit_code for r in reports)]))


def _run_one(
    invocation: Invocation,
    context: Context,
    module: DayModule,
    plan: Plan,
    runner: Runner,
    view: day_view.DayView,
) -> DayReport:
    screen, report = invocation.screen, DayReport(module)
    screen.print(day_view.heading(module))
    try:
        check_day(context, runner, report, plan)
    finally:
        view.show(report)
    if plan.examples and not report.results and not report.problems:
        screen.say(
            f"No example to run: add one, with its answer, to {shown(module.examples_path)}."
        )
    if report.lacks_input and not report.problems:
        day_view.explain_missing_input(screen, context, module.puzzle)
    return report


def _profile(invocation: Invocation, runner: Runner, report: DayReport) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for (case, phase), hotspots in profile_day(runner, report).items():
        day_view.show_profile(invocation.screen, case, phase, hotspots)
        rows += [{"case": case, "phase": phase, **hotspot._asdict()} for hotspot in hotspots]
    return rows


def _run_many(
    invocation: Invocation,
    context: Context,
    modules: list[DayModule],
    plan: Plan,
    timeout: float | None,
    jobs: int,
) -> list[DayReport]:
    from aoc.cli.views.run_many import SeasonView

    screen = invocation.screen
    view = SeasonView(screen, len(modules))
    make_runner = partial(Runner, timeout=timeout, interactive=jobs == 1)
    with ExitStack() as stack:
        stack.callback(view.show)
        workers = [invocation.worker, *(stack.enter_context(Worker()) for _ in range(1, jobs))]
        reports = check_days(context, modules, plan, make_runner, view, workers)
        for report in stack.enter_context(closing(reports)):
            view.reports.append(report)
    if jobs > 1:
        screen.say(f"{jobs} days ran at once, so the times are less exact.", "dim")
    if lacking := [r for r in view.reports if r.lacks_input and not r.problems]:
        screen.say(
            f"{counted(len(lacking), 'day')} had no input. Run `aoc login` (or set AOC_SESSION) to "
            "have inputs fetched, or paste them into inputs/YYYY/dayNN.txt."
        )
    return view.reports
