"""`aoc leaderboard`."""

from typing import Annotated

import typer

from aoc.actions.leaderboard import standings
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.views import leaderboard as view


def command(
    call: typer.Context,
    board: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID|URL]",
            help="Default: AOC_LEADERBOARD, or `leaderboard` in [tool.aoc].",
        ),
    ] = None,
    year: options.Year = None,
    day: Annotated[
        int | None, typer.Option(metavar="N", help="Each member's times for this day.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show a private leaderboard.

    \b
    Examples:
      aoc leaderboard 123456
      aoc leaderboard 123456 --year 2023 --day 4
    """
    invocation = begin(call, as_json, members=[])
    screen, context = invocation.screen, invocation.context()
    found = standings(context, board, year, day)
    if as_json:
        screen.print_json(view.as_json(found))
    else:
        view.show(screen, found)
    if found.trouble:
        screen.warn(f"{found.trouble} This is the last copy.")
