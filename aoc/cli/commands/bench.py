"""`aoc bench`."""

from typing import Annotated

import typer

from aoc.actions.bench import Keeping, race_days, rules_for
from aoc.actions.cases import CaseLoader
from aoc.actions.choosing import choose
from aoc.bench.race import Racer
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.views import bench as bench_view
from aoc.errors import SetupError, worst
from aoc.storage.text import shown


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
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time to spend on parse and on each part.")
    ] = 1,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The limit for each round; 0 is none.")
    ] = options.SEASON_TIMEOUT,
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
    budget = options.require_number("--budget", budget, 2)
    share = options.require_number("--threshold", threshold, 10) / 100
    rules = rules_for(context, budget, compare, share)
    loader = CaseLoader(context, options.wanted(screen, inputs)._replace(shrunk=False))
    if inputs:
        loader.given_cases(choice.solutions[0].puzzle)

    count = len({solution.puzzle for solution in choice.solutions})
    view = bench_view.RaceView(screen, count, "standard input" if input_file == "-" else input_file)
    runner = invocation.runner(context, view, options.run_options(timeout, None, max_memory, False))
    racer = Racer(runner, context.clock, rules)
    screen.say(str(racer.machine), "dim")
    races = []
    for race in race_days(context, runner, racer, choice.solutions, loader):
        races.append(race)
        view.show(race)
    entrants = [entrant for race in races for entrant in race.entrants]
    if measurements := [entrant.measurement for entrant in entrants if entrant.measurement]:
        published = keeping.keep(measurements)
        if keeping.baseline:
            screen.say(f"\nSaved as `{keeping.baseline.name}` in {shown(keeping.baseline.path)}.")
        if published:
            screen.say(f"\nUpdated {' and '.join(map(shown, published))}.")
    elif save is not None or readme:
        choice.notes.append("Nothing was measured, so nothing was written.")
    problems = [*choice.problems, *(problem for race in races for problem in race.problems)]
    errors = screen.conclude(choice.notes, problems)
    if as_json:
        results = list(map(bench_view.as_json, entrants))
        screen.print_json(
            {"machine": racer.machine._asdict(), "results": results, "errors": errors}
        )
    raise typer.Exit(worst([*(p.exit_code for p in problems), *(race.exit_code for race in races)]))
