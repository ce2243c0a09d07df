"""`aoc leaderboard`."""

from typing import Annotated

import typer

from aoc.actions.choosing import default_year
from aoc.actions.leaderboard import standings
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.lines import bold, dim
from aoc.cli.views import leaderboard as view
from aoc.errors import SetupError
from aoc.puzzles.calendar import Calendar, Puzzle
from aoc.puzzles.units import format_wait
from aoc.site.leaderboard import Address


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
    board = board or context.environment.get("AOC_LEADERBOARD") or context.settings.leaderboard
    if not board:
        raise SetupError(
            "This needs a leaderboard.",
            "Give its number or link, or set `leaderboard` in [tool.aoc] of pyproject.toml.",
        )
    address = Address(board)
    # --year goes first, so that one saved link serves every year.
    year = default_year(context, address.year if year is None else year)
    (members, days), fetched_at, trouble = standings(context, year, address)
    days = days or context.calendar.days_in(year)
    puzzle = None if day is None else Puzzle(year, day)
    if puzzle:
        Calendar(context.clock, {year: days}).require_open(puzzle)
    ranking = view.by_time(members, puzzle) if puzzle else view.by_score(members)
    age = max(0, int(context.clock.now() - fetched_at))
    if as_json:
        about = {"year": year, "id": int(address.board), "day": day, "age_seconds": age}
        rows = view.as_json(ranking, days, puzzle)
        screen.print_json({**about, "stale": trouble is not None, "members": rows, "errors": []})
    else:
        copy = f"fetched {format_wait(age)} ago" if age > 4 else "fetched just now"
        screen.print([bold(f"Leaderboard {address.board}, {puzzle or year}"), dim(f"  {copy}")])
        if puzzle:
            view.show_day(screen, ranking, puzzle)
        else:
            view.show_season(screen, ranking, days)
    if trouble:
        screen.warn(f"{trouble} This is the last copy.")
