"""Private leaderboards: their addresses, their JSON and their rankings."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from aoc.errors import SetupError
from aoc.puzzles.calendar import Puzzle

_LINK = re.compile(
    r".*?/([0-9]{4})/leaderboard/private/view/([0-9]{1,20})(?:\.json)?/?(?:[?#](.*))?"
)


class Address:
    """Which board. Not a tuple, so that printing one cannot show the key."""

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
    id: int
    name: str
    score: int
    stars: dict[tuple[int, int], int]
    """By day and part, the Unix time at which the star was won."""


class Board(NamedTuple):
    members: list[Member]
    """The best first."""
    days: int | None


Ranked = list[tuple[int, Member]]


def parse_board(text: str) -> Board | None:
    """None if `text` is not a board. Older ones have strings for numbers, and fewer fields."""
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
    return Member(number, name, int(data.get("local_score") or 0), stars)


def by_score(members: Sequence[Member]) -> Ranked:
    return _ranked(members, lambda member: (-member.score,))


def by_time(members: Sequence[Member], puzzle: Puzzle) -> Ranked:
    """Those with a star that day: first by their second star, then by their first."""
    starters = [member for member in members if (puzzle.day, 1) in member.stars]
    return _ranked(starters, lambda m: tuple(m.stars.get((puzzle.day, p), 2**63) for p in (2, 1)))


def _ranked(members: Sequence[Member], key: Callable[[Member], tuple[int, ...]]) -> Ranked:
    """Equals share a rank."""
    ranks: dict[tuple[int, ...], int] = {}
    ordered = enumerate(sorted(members, key=key), start=1)
    return [(ranks.setdefault(key(member), place), member) for place, member in ordered]
