"""Fetching and parsing a private leaderboard, no more often than the site allows."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from aoc.core import records
from aoc.core.formatting import format_wait
from aoc.core.puzzle import PARTS, Puzzle
from aoc.core.text import text_fingerprint
from aoc.engine.context import Context
from aoc.errors import AocError, SetupError, TemporaryError
from aoc.site.client import Unreachable
from aoc.site.token import NoToken

_LINK = re.compile(
    r".*?/([0-9]{4})/leaderboard/private/view/([0-9]{1,20})(?:\.json)?/?(?:[?#](.*))?"
)
_REQUEST_INTERVAL = 15 * 60


class Address:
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

    def stars_on(self, day: int) -> int:
        return sum((day, part) in self.stars for part in PARTS)

    def gap_on(self, day: int) -> int | None:
        """Return the seconds between the day's two stars, if both are won."""
        return self.stars[day, 2] - self.stars[day, 1] if self.stars_on(day) == 2 else None


class Board(NamedTuple):
    """A board's members, the best first, and the length of its event if it gives one."""

    members: list[Member]
    days: int | None


class Record(NamedTuple):
    """The cached copy of a board, and what came of the last request for it."""

    asked_at: float = 0
    fetched_at: float = 0
    text: str = ""
    failure: str = ""
    """The reason why the last request brought no newer copy."""
    refused: str = ""
    """The fingerprint of the token or key that the site last refused."""


def newest_copy(context: Context, year: int, address: Address) -> tuple[Board, Record]:
    """Return the board and its record, from the site if a request is allowed by now."""
    context.calendar.require_open(Puzzle(year, 1))
    secret = address.view_key or (context.token and context.token.secret)
    if not secret:
        raise NoToken
    context.folders.prepare()
    path = context.folders.ours / "leaderboards" / f"{year}-{address.board}.json"
    with records.locked(path):
        record = records.load_cache(path, _record_from) or Record()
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
    context: Context, year: int, address: Address, path: Path, old: Record, fingerprint: str
) -> Record:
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
            new = Record(asked_at=now, fetched_at=now, text=text)
        else:
            new = new._replace(failure="What the site sent is not a leaderboard.")
    records.save(path, new._asdict())
    return new


def _record_from(record: dict[str, Any]) -> Record:
    return Record(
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
