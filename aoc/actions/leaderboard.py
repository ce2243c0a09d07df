"""A private leaderboard, asked for no more often than the site allows."""

from pathlib import Path
from typing import Any, NamedTuple

from aoc.actions.choosing import default_year
from aoc.actions.context import Context
from aoc.errors import AocError, NotNow, SetupError
from aoc.puzzles.calendar import Calendar, Puzzle
from aoc.puzzles.units import format_wait
from aoc.site.client import Unreachable
from aoc.site.leaderboard import Address, Board, Ranked, by_score, by_time, parse_board
from aoc.site.token import NoToken
from aoc.storage import records
from aoc.storage.text import fingerprint

INTERVAL = 15 * 60


class Standings(NamedTuple):
    board: str
    year: int
    days: int
    puzzle: Puzzle | None
    """The day that the ranking is for, or None if it is for the whole event."""
    ranking: Ranked
    age: int
    """Of this copy, in seconds."""
    trouble: str | None
    """Why this copy could not be replaced by a newer one."""


class _Record(NamedTuple):
    asked_at: float = 0
    fetched_at: float = 0
    text: str = ""
    failure: str = ""
    refused: str = ""
    """The hash of the token or key that the site last refused."""


def standings(context: Context, board: str | None, year: int | None, day: int | None) -> Standings:
    """`board` is a number or a link. Without one, the variable or the setting names it."""
    board = board or context.environment.get("AOC_LEADERBOARD") or context.settings.leaderboard
    if not board:
        raise SetupError(
            "This needs a leaderboard.",
            "Give its number or link, or set `leaderboard` in [tool.aoc] of pyproject.toml.",
        )
    address = Address(board)
    # --year goes first, so that one saved link serves every year.
    year = default_year(context, address.year if year is None else year)
    (members, days), record = _newest_copy(context, year, address)
    days = days or context.calendar.days_in(year)
    puzzle = None if day is None else Puzzle(year, day)
    if puzzle:
        Calendar(context.clock, {year: days}).require_open(puzzle)
    ranking = by_time(members, puzzle) if puzzle else by_score(members)
    age = max(0, int(context.clock.now() - record.fetched_at))
    return Standings(address.board, year, days, puzzle, ranking, age, record.failure or None)


def _newest_copy(context: Context, year: int, address: Address) -> tuple[Board, _Record]:
    context.calendar.require_open(Puzzle(year, 1))
    secret = address.view_key or (context.token and context.token.secret)
    if not secret:
        raise NoToken
    context.folders.prepare()
    path = context.folders.ours / "leaderboards" / f"{year}-{address.board}.json"
    with records.locked(path):
        record = records.load_cache(path, _record_from) or _Record()
        age = context.clock.now() - record.asked_at
        # After a refusal, a new token or key need not wait: the site sent no board.
        if abs(age) >= INTERVAL or record.refused not in ("", fingerprint(secret)):
            record = _ask(context, year, address, path, record, fingerprint(secret))
    if record.refused:
        raise _refusal(context, address)
    board = parse_board(record.text)
    if board is None:
        wait = record.asked_at + INTERVAL - context.clock.now()
        raise NotNow(
            record.failure, f"Try again in {format_wait(wait)}." if wait > 0 else "Try again."
        )
    return board, record


def _ask(
    context: Context, year: int, address: Address, path: Path, old: _Record, secret: str
) -> _Record:
    now = context.clock.now()
    # Saved first, so that even a killed request counts.
    new = old._replace(asked_at=now, failure="The last request was cut short.", refused="")
    records.save(path, new._asdict())
    try:
        text = context.site.leaderboard(year, address.board, address.view_key)
    except AocError as error:
        if not isinstance(error, NotNow):
            records.save(path, old._asdict())
            raise
        never_left = isinstance(error, Unreachable) and not error.sent
        new = new._replace(asked_at=old.asked_at if never_left else now, failure=error.cause)
    else:
        if text is None:
            new = new._replace(refused=secret)
        elif parse_board(text):
            new = _Record(now, now, text)
        else:
            new = new._replace(failure="What the site sent is not a leaderboard.")
    records.save(path, new._asdict())
    return new


def _refusal(context: Context, address: Address) -> SetupError:
    cause = f"The site will not show leaderboard {address.board}."
    if address.view_key or context.token is None:
        return SetupError(cause, "Ask its owner for the current read-only link.")
    return SetupError(
        cause,
        "Check the number, and that you are a member. If so, the token from "
        f"{context.token.source} has expired: run `aoc login`.",
    )


def _record_from(record: dict[str, Any]) -> _Record:
    asked_at, fetched_at, *texts = (record[field] for field in _Record._fields)
    times = records.expect_number(asked_at), records.expect_number(fetched_at)
    return _Record(*times, *(records.expect(text, str) for text in texts))
