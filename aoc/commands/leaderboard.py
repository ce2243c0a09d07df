"""`aoc leaderboard`: a private leaderboard, asked for no more often than the site allows."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

import typer

from aoc.core import records
from aoc.core.formatting import escape_controls, format_clock, format_wait
from aoc.core.puzzle import PARTS, Calendar, Puzzle
from aoc.core.text import text_fingerprint
from aoc.engine.context import Context
from aoc.engine.selection import default_year
from aoc.errors import AocError, SetupError, TemporaryError
from aoc.site.client import Unreachable
from aoc.site.token import NoToken
from aoc.terminal import options
from aoc.terminal.screen import Line, Screen, Span, bold, clipped, dim

_LINK = re.compile(
    r".*?/([0-9]{4})/leaderboard/private/view/([0-9]{1,20})(?:\.json)?/?(?:[?#](.*))?"
)
_REQUEST_INTERVAL = 15 * 60
# The marks for 0, 1 and 2 stars differ in shape as well as in colour.
_STARS = (dim("·"), Span("+", "cyan"), Span("★", "yellow"))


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
    as_json: options.Json = False,
) -> int:
    """Show a private leaderboard.

    \b
    Examples:
      aoc leaderboard 123456
      aoc leaderboard 123456 --year 2023 --day 4
    """
    screen, context = options.begin(call, as_json=as_json, empty_json={"members": []})
    board = board or context.environment.get("AOC_LEADERBOARD") or context.settings.leaderboard
    if not board:
        raise SetupError(
            "This needs a leaderboard.",
            "Give its number or link, or set `leaderboard` in [tool.aoc] of pyproject.toml.",
        )
    address = _Address(board)
    # --year goes first, so that one saved link serves every year.
    year = default_year(context, address.year if year is None else year)
    (members, days), record = _newest_copy(context, year, address)
    days = days or context.calendar.days_in(year)
    puzzle = None if day is None else Puzzle(year, day)
    if puzzle:
        Calendar(context.clock, {year: days}).require_open(puzzle)
    ranking = _rank_by_time(members, puzzle) if puzzle else _ranked(members, lambda m: (-m.score,))
    age = max(0, int(context.clock.now() - record.fetched_at))
    if not as_json:
        title = f"Leaderboard {address.board}, {puzzle or year}"
        when = f"{format_wait(age)} ago" if age > 4 else "just now"
        screen.print([bold(title), dim(f"  fetched {when}")])
        if puzzle:
            _show_day(screen, ranking, puzzle)
        else:
            _show_season(screen, ranking, days)
    if record.failure:
        context.notes.add(f"{record.failure} This is the last copy.")
    result = {
        "year": year,
        "id": int(address.board),
        "day": day,
        "age_seconds": age,
        "stale": bool(record.failure),
        "members": [_json_of(rank, member, days, puzzle) for rank, member in ranking],
    }
    return screen.conclude(context.notes.take(), record=result)


class _Address:
    """A board's number, year and key. It is no tuple, so that printing it cannot show the key."""

    def __init__(self, text: str) -> None:
        self.year: int | None = None
        self.view_key: str | None = None
        if link := _LINK.fullmatch(text.strip()):
            self.year, self.board = int(link[1]), link[2]
            key = re.search(r"(?:^|&)view_key=([^&#]+)", link[3] or "")
            self.view_key = unquote(key[1]) if key else None
        elif number := re.fullmatch(r"([0-9]{1,20})(-[0-9a-f]+)?", text.strip()):  # or a join code
            self.board = number[1]
        else:
            raise SetupError(
                "That is not a leaderboard's number or link.",
                "Give the number that its address ends in, or the whole address in quotes.",
            )


class Member(NamedTuple):
    """A player on a board."""

    id: int
    name: str
    score: int
    stars: dict[tuple[int, int], int]
    """The Unix time at which each star was won, by day and part."""


class Board(NamedTuple):
    """A board's members, the best first, and the length of its event if it gives one."""

    members: list[Member]
    days: int | None


_Ranking = list[tuple[int, Member]]


class _Record(NamedTuple):
    """The cached copy of a board, and what came of the last request for it."""

    asked_at: float = 0
    fetched_at: float = 0
    text: str = ""
    failure: str = ""
    """The reason why the last request brought no newer copy."""
    refused: str = ""
    """The fingerprint of the token or key that the site last refused."""


def _newest_copy(context: Context, year: int, address: _Address) -> tuple[Board, _Record]:
    """Return the board and its record, from the site if a request is allowed by now."""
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
        if abs(age) >= _REQUEST_INTERVAL or record.refused not in ("", text_fingerprint(secret)):
            record = _ask(context, year, address, path, record, text_fingerprint(secret))
    if record.refused:
        remedy = "Ask its owner for the current read-only link."
        if not address.view_key and context.token:
            expired = f"the token from {context.token.source} has expired: run `aoc login`."
            remedy = f"Check the number, and that you are a member. If so, {expired}"
        raise SetupError(f"The site will not show leaderboard {address.board}.", remedy)
    board = parse_board(record.text)
    if board is None:
        wait = record.asked_at + _REQUEST_INTERVAL - context.clock.now()
        remedy = f"Try again in {format_wait(wait)}." if wait > 0 else "Try again."
        raise TemporaryError(record.failure, remedy)
    return board, record


def _ask(
    context: Context, year: int, address: _Address, path: Path, old: _Record, fingerprint: str
) -> _Record:
    """Request the board, and save and return the new record."""
    now = context.clock.now()
    # This is saved first, so that even a killed request counts.
    new = old._replace(asked_at=now, failure="The last request was cut short.", refused="")
    records.save(path, new._asdict())
    try:
        text = context.site.leaderboard(year, address.board, address.view_key)
    except TemporaryError as error:
        never_left = isinstance(error, Unreachable) and not error.sent
        new = new._replace(asked_at=old.asked_at if never_left else now, failure=error.cause)
    except AocError:
        records.save(path, old._asdict())
        raise
    else:
        if text is None:
            new = new._replace(refused=fingerprint)
        elif parse_board(text):
            new = _Record(asked_at=now, fetched_at=now, text=text)
        else:
            new = new._replace(failure="What the site sent is not a leaderboard.")
    records.save(path, new._asdict())
    return new


def _record_from(record: dict[str, Any]) -> _Record:
    return _Record(
        asked_at=records.expect_number(record["asked_at"]),
        fetched_at=records.expect_number(record["fetched_at"]),
        text=records.expect(record["text"], str),
        failure=records.expect(record["failure"], str),
        refused=records.expect(record["refused"], str),
    )


def parse_board(text: str) -> Board | None:
    """Parse a board's JSON, or return None. Old ones have strings for numbers, and fewer fields."""
    try:
        data = json.loads(text)
        members = [_member(key, member) for key, member in data["members"].items()]
        days = int(data["num_days"]) if data.get("num_days") else None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    members.sort(key=lambda m: (-m.score, -len(m.stars), max(m.stars.values(), default=0), m.id))
    return Board(members, days if days and 1 <= days <= 25 else None)


def _member(key: str, data: dict[str, Any]) -> Member:
    number = int(data.get("id", key))
    stars = {
        (int(day), int(part)): int(star["get_star_ts"])
        for day, parts in (data.get("completion_day_level") or {}).items()
        for part, star in parts.items()
    }
    name = str(data.get("name") or f"(anonymous user #{number})")
    return Member(id=number, name=name, score=int(data.get("local_score") or 0), stars=stars)


def _rank_by_time(members: Sequence[Member], puzzle: Puzzle) -> _Ranking:
    """Rank the members who have a star that day, by their second star and then by their first."""
    starters = [member for member in members if (puzzle.day, 1) in member.stars]
    return _ranked(starters, lambda m: tuple(m.stars.get((puzzle.day, p), 2**63) for p in (2, 1)))


def _ranked(members: Sequence[Member], key: Callable[[Member], tuple[int, ...]]) -> _Ranking:
    """Sort and number the members. Equals share a rank."""
    ranks: dict[tuple[int, ...], int] = {}
    ordered = enumerate(sorted(members, key=key), start=1)
    return [(ranks.setdefault(key(member), place), member) for place, member in ordered]


def _stars_by_day(member: Member, days: int) -> list[int]:
    return [sum((day, part) in member.stars for part in PARTS) for day in range(1, days + 1)]


def _times(member: Member, puzzle: Puzzle) -> dict[str, int | None]:
    won = (member.stars.get((puzzle.day, part)) for part in PARTS)
    first, second = (None if at is None else at - int(puzzle.unlock) for at in won)
    gap = None if first is None or second is None else second - first
    return {"part1_seconds": first, "part2_seconds": second, "gap_seconds": gap}


def _json_of(rank: int, member: Member, days: int, puzzle: Puzzle | None) -> dict[str, Any]:
    return {
        "rank": rank,
        "id": member.id,
        "name": member.name,
        "score": member.score,
        "stars": len(member.stars),
        "days": _stars_by_day(member, days),
        **(_times(member, puzzle) if puzzle else {}),
    }


def _show_season(screen: Screen, ranking: _Ranking, days: int) -> None:
    numbers = [f"{day:2}" for day in range(1, days + 1)]
    rows: list[list[Line]] = [
        ["", "", dim("".join(number[0] for number in numbers))],
        ["", dim("score"), dim("".join(number[1] for number in numbers))],
    ]
    for rank, member in ranking:
        stars = [_STARS[count] for count in _stars_by_day(member, days)]
        rows.append([f"{rank})", str(member.score), stars])
    _show_with_names(screen, rows, ">  >  <  <", ranking)
    screen.print(dim("★ both stars   + the first star"))


def _show_day(screen: Screen, ranking: _Ranking, puzzle: Puzzle) -> None:
    if not ranking:
        screen.say(f"Nobody has a star for day {puzzle.day} yet.")
        return
    rows: list[list[Line]] = [["", dim("part 1"), dim("part 2"), dim("gap")]]
    for rank, member in ranking:
        times = _times(member, puzzle).values()
        rows.append([f"{rank})", *(dim("-") if t is None else format_clock(t) for t in times)])
    _show_with_names(screen, rows, ">  >  >  >  <", ranking)


def _show_with_names(screen: Screen, rows: list[list[Line]], align: str, ranking: _Ranking) -> None:
    """Print the rows with the names last, where a name of uncertain width can shift nothing."""
    room = max(8, screen.width - 3 - max(map(screen.measure, screen.columns(rows, align))))
    for row, (_, member) in zip(rows[len(rows) - len(ranking) :], ranking, strict=True):
        name = escape_controls(member.name)
        fits = not screen.is_terminal or screen.measure(name) <= room
        row.append(name if fits else clipped(name, room - 1) + "…")
    screen.print(*screen.columns(rows, align))
