"""`aoc init`."""

from typing import Annotated

import typer

from aoc.actions.init import adopt
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.views import init as view


def command(
    call: typer.Context,
    year: Annotated[
        int | None,
        typer.Option("--year", "-y", metavar="YEAR", help="The year, if the paths do not say it."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the settings, and write nothing.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Set up the solutions that you already have, as they are.

    It reads this folder, runs none of its code, and adds a few lines to pyproject.toml.

    \b
    Examples:
      aoc init
      aoc init --year 2022 --dry-run
    """
    invocation = begin(call, as_json, days=[], written=False)
    adoption = adopt(invocation.context(), year, dry_run)
    if as_json:
        invocation.screen.conclude(adoption.notes, [])
        invocation.screen.print_json({**view.as_json(adoption), "errors": []})
    else:
        view.show(invocation.screen, adoption)
