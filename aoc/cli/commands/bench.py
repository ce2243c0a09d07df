"""`aoc bench`."""

from itertools import groupby
from typing import Annotated

import typer

from aoc.actions.bench import Racer, Rules
from aoc.actions.choosing import modules_for, select
from aoc.actions.context import Context
from aoc.actions.supply import InputSupply
from aoc.bench.baselines import PUBLISHED, Baseline
from aoc.bench.readme import Readme
from aoc.bench.timings import Measurement
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.views import bench as race_view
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
    screen, context = invocation.screen, invocation.context()
    selection = select(context, days, year, every)
    modules, notes, problems = modules_for(context, selection, all_variants=True)
    if readme and input_file is not None:
        raise SetupError("--readme publishes times on your own inputs.", "Leave out --input.")
    saving = None if save is None else Baseline(context.require_workspace("--save"), save)
    before = None if compare is None else Baseline(context.require_workspace("--compare"), compare)
    page = Readme(context.require_workspace("--readme")) if readme else None
    published = Baseline(context.require_workspace("--readme"), PUBLISHED) if readme else None
    rules = Rules(
        InputSupply(context, options.given_input(input_file, selection, screen)),
        options.require_number("--budget", budget, 2),
        options.timeout_for(timeout, None),
        before and before.require_saved(),
        options.require_number("--threshold", threshold, 10) / 100,
    )

    fields = [list(group) for _, group in groupby(modules, key=lambda module: module.puzzle)]
    view = race_view.RaceView(
        screen, len(fields), "standard input" if input_file == "-" else input_file
    )
    racer = Racer(context, invocation.worker, view, rules)
    screen.say(str(racer.machine), "dim")
    races = []
    for field in fields:
        races.append(racer.race(field))
        view.show(races[-1])
    entrants = [entrant for race in races for entrant in race.entrants]
    measurements = [entrant.measurement for entrant in entrants if entrant.measurement]

    if saving and measurements:
        saving.update(measurements)
        screen.say(f"\nSaved as `{saving.name}` in {shown(saving.path)}.")
    if page and published and measurements:
        _publish(context, page, published, measurements)
        screen.say(f"\nUpdated {shown(page.path)} and {shown(page.chart_path)}.")
    if (saving or page) and not measurements:
        notes.append("Nothing was measured, so nothing was written.")
    errors = screen.conclude(notes, [*problems, *(p for race in races for p in race.problems)])
    if as_json:
        results = list(map(race_view.as_json, entrants))
        screen.print_json(
            {"machine": racer.machine._asdict(), "results": results, "errors": errors}
        )
    raise typer.Exit(worst([*(p.exit_code for p in problems), *(race.exit_code for race in races)]))


def _publish(context: Context, page: Readme, published: Baseline, new: list[Measurement]) -> None:
    """Days that were published before stay in the table for as long as their modules exist."""
    published.update(new)
    rows = [(context.registry.find(m.puzzle, m.variant), m) for m in published.measurements]
    page.publish([(module, measurement) for module, measurement in rows if module])
