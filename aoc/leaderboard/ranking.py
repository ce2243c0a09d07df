"""The orders in which a leaderboard's members can be ranked."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from aoc.leaderboard.board import Member

Ranking = list[tuple[int, Member]]
_NEVER = 2**63


class Order(StrEnum):
    """A value of `--by`."""

    SCORE = "score"
    STARS = "stars"
    GAP = "gap"


def rank_season(members: Sequence[Member], order: Order, days: int) -> Ranking:
    """Rank the members on a whole event. By gap, more finished days go before a shorter total."""

    def by_gap(member: Member) -> tuple[int, ...]:
        gaps = season_gaps(member, days)
        return -len(gaps), sum(gaps), -len(member.stars)

    keys: dict[Order, Callable[[Member], tuple[int, ...]]] = {
        Order.SCORE: lambda member: (-member.score,),
        Order.STARS: lambda member: (-len(member.stars),),
        Order.GAP: by_gap,
    }
    return _ranked(members, keys[order])


def rank_day(members: Sequence[Member], order: Order, day: int) -> Ranking:
    """Rank the members on one day: by the gap, or else by the second star and then the first."""

    def key(member: Member) -> tuple[int, ...]:
        first, second = (member.stars.get((day, part), _NEVER) for part in (1, 2))
        gap = member.gap_on(day)
        return (0, gap) if order == Order.GAP and gap is not None else (1, second, first)

    return _ranked(members, key)


def season_gaps(member: Member, days: int) -> list[int]:
    """Return the gap of each finished day but the last, whose second star is for all the others."""
    return [gap for day in range(1, days) if (gap := member.gap_on(day)) is not None]


def _ranked(members: Sequence[Member], key: Callable[[Member], tuple[int, ...]]) -> Ranking:
    """Sort and number the members. Equals share a rank."""
    ranks: dict[tuple[int, ...], int] = {}
    ordered = enumerate(sorted(members, key=key), start=1)
    return [(ranks.setdefault(key(member), place), member) for place, member in ordered]
