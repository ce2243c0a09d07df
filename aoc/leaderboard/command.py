"""The command line of `aoc leaderboard`."""

from contextlib import suppress
from typing import Annotated

import typer

from aoc.core.formatting import format_wait
from aoc.core.puzzle import Calendar, Puzzle
from aoc.engine.context import Context
from aoc.engine.selection import default_year
from aoc.errors import AocError, SetupError
from aoc.leaderboard.board import Address, newest_copy
from aoc.leaderboard.ranking import Order, rank_day, rank_season
from aoc.leaderboard.view import Standings
from aoc.terminal import options
from aoc.terminal.screen import bold, dim


def command(
    call: typer.Context,
    board: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID|URL]", help="Default: AOC_LEADERBOARD, or `leaderboard` in [tool.aoc]."
        ),
    ] = None,
    year: options.Year = None,
    day: Annotated[
        int | None, typer.Option(metavar="N", help="Each member's times for this day.")
    ] = None,
    order: Annotated[
        Order, typer.Option("--by", help="The order. The gap is the time between the two parts.")
    ] = Order.SCORE,
    shows_all: Annotated[
        bool, typer.Option("--all", help="With the members who have no star.")
    ] = False,
    as_json: options.Json = False,
) -> int:
    """Show a private leaderboard.

    \b
    Examples:
      aoc leaderboard 123456
      aoc leaderboard 123456 --year 2023 --day 4 --by gap
    """
    screen, context = options.begin(call, as_json=as_json, empty_json={"members": []})
    board = board or context.environment.get("AOC_LEADERBOARD") or context.settings.leaderboard
    if not board:
        raise SetupError(
            "This needs a leaderboard.",
            "Give its number or link, or set `leaderboard` in [tool.aoc] of pyproject.toml.",
        )
    address = Address(board)
    # --year goes first, so that one saved link serves every year.
    year = default_year(context, address.year if year is None else year)
    (members, days), record = newest_copy(context, year, address)
    days = days or context.calendar.days_in(year)
    puzzle = None if day is None else Puzzle(year, day)
    if puzzle:
        Calendar(context.clock, {year: days}).require_open(puzzle)
    ranking = rank_day(members, order, puzzle.day) if puzzle else rank_season(members, order, days)
    own_id = _own_id(context, may_ask=not (address.view_key or record.failure))
    standings = Standings(ranking, order, days, puzzle, own_id)
    age = max(0, int(context.clock.now() - record.fetched_at))
    if not as_json:
        title = f"Leaderboard {address.board}, {puzzle or year}"
        when = f"{format_wait(age)} ago" if age > 4 else "just now"
        screen.print([bold(title), dim(f"  fetched {when}")])
        standings.show(screen, shows_all)
    if record.failure:
        context.notes.add(f"{record.failure} This is the last copy.")
    result = {
        "year": year,
        "id": int(address.board),
        "day": day,
        "age_seconds": age,
        "stale": bool(record.failure),
        "members": standings.as_json(),
        "own_id": own_id,
    }
    return screen.conclude(context.notes.take(), record=result)


def _own_id(context: Context, may_ask: bool) -> int | None:
    """Return the user's number on the site. A token that was never seen costs one request."""
    with suppress(AocError, ValueError):  # The board is worth showing without it.
        account = context.site.account if may_ask else context.known_account()
        return int(account.number) if account else None
    return None
