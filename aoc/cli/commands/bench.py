"""`aoc bench`."""

import re
from typing import Annotated

import typer

from aoc.actions.bench import Keeping, race_days, rules_for, summarise
from aoc.actions.cases import CaseLoader
from aoc.actions.choosing import choose
from aoc.bench.race import Racer
from aoc.cli import flags, options
from aoc.cli.invocation import begin
from aoc.cli.views import bench as bench_view
from aoc.cli.views import bench_json
from aoc.errors import SetupError, worst

_NANOSECONDS_IN = {
    "ns": 1,
    "us": 1e3,
    "µs": 1e3,
    "ms": 1e6,
    "s": 1e9,
    "": 1e9,
    "m": 6e10,
    "min": 6e10,
}


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    input_file: options.Input = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the timings as a baseline.")
    ] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show the change from a baseline.")
    ] = None,
    threshold: Annotated[
        float, typer.Option(metavar="PERCENT", help="The slowdown that --compare lets pass.")
    ] = 10,
    readme: Annotated[
        bool, typer.Option("--readme", help="Put a table and a chart in the README.")
    ] = False,
    warm: Annotated[
        bool, typer.Option("--warm", help="Let rounds share one import, to keep a JIT's work.")
    ] = False,
    limit: Annotated[
        str | None, typer.Option(metavar="TIME", help="Fail if the total is over this, as in 1s.")
    ] = None,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time to spend on parse and on each part.")
    ] = 1,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The limit for each round; 0 is none. Default: 60."),
    ] = None,
    python: options.Python = None,
    max_memory: options.MaxMemory = None,
    as_json: options.Json = False,
) -> None:
    """Time days over many rounds, and race their variants.

    \b
    Examples:
      aoc bench 4 --save before
      aoc bench 4 --compare before
      aoc bench --all --readme
      aoc bench 2023 --limit 1s
    """
    invocation = begin(call, as_json, results=[])
    screen, context = invocation.screen, invocation.context(days, python=python)
    inputs = [] if input_file is None else [input_file]
    choice = choose(context, days, year, every=every, all_variants=True, any_file=bool(inputs))
    if inputs and not choice.is_single:
        raise SetupError("--input is for one day.", "Give a single day with it.")
    if readme and inputs:
        raise SetupError("--readme publishes times on your own inputs.", "Leave out --input.")
    keeping = Keeping(context, save, readme)
    budget = flags.require_number("--budget", budget, 2)
    share = flags.require_number("--threshold", threshold, 10) / 100
    rules = rules_for(context, budget, compare, share, warm)
    limit_ns = None if limit is None else _nanoseconds(limit)
    loader = CaseLoader(context, flags.wanted(screen, inputs)._replace(shrunk=False))
    if inputs and len(loader.given_cases(choice.solutions[0].puzzle)) > 1:
        raise SetupError(f"{input_file} holds several inputs.", "Give one file with --input.")

    count = len({solution.puzzle for solution in choice.solutions})
    view = bench_view.RaceView(screen, count, "standard input" if input_file == "-" else input_file)
    how = flags.run_options(timeout, flags.SEASON_TIMEOUT, max_memory, has_keyboard=False)
    runner = invocation.runner(context, view, how)
    racer = Racer(runner, context.clock, rules)
    view.begin(racer.machine, runner.python(), rules.mode)
    races = []
    for race in race_days(context, runner, racer, choice, loader):
        races.append(race)
        view.show(race)
    summary = summarise(races, rules, limit_ns)
    problems = [*choice.problems, *(p for race in races for p in race.problems), *summary.problems]
    is_sound = not problems and not any(race.exit_code for race in races)
    view.show_total(summary.total, limit_ns if is_sound else None)
    kept = keeping.keep([each for race in races for each in race.measurements])
    view.show_kept(kept)
    notes = [*choice.notes, *summary.notes, *kept.notes]
    errors = screen.conclude(notes, problems)
    if as_json:
        record = bench_json.as_json(racer.machine, races, summary.total, notes)
        screen.print_json({**record, "errors": errors})
    raise typer.Exit(worst([*(p.exit_code for p in problems), *(race.exit_code for race in races)]))


def _nanoseconds(text: str) -> float:
    time = re.fullmatch(r"([0-9]{0,12}\.?[0-9]{1,12}) ?(\w*)", text.strip().lower())
    if time is None or time[2] not in _NANOSECONDS_IN or not float(time[1]):
        raise SetupError(f"--limit cannot be `{text}`.", "Give a time such as 1s or 250ms.")
    return float(time[1]) * _NANOSECONDS_IN[time[2]]
