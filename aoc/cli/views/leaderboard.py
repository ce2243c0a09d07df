"""A private leaderboard: the season's stars, or one day's times."""

from typing import Any

from aoc.actions.leaderboard import Standings
from aoc.cli.terminal.lines import Line, Span, bold, clipped, dim
from aoc.cli.terminal.screen import Screen
from aoc.puzzles.calendar import PARTS, Puzzle
from aoc.puzzles.units import format_clock, format_wait
from aoc.site.leaderboard import Member, Ranked
from aoc.storage.harmless import defused

# Told apart by shape as well as by colour.
_STARS = (dim("·"), Span("+", "cyan"), Span("★", "yellow"))


def show(screen: Screen, standings: Standings) -> None:
    board, year, days, puzzle, ranking, age, _ = standings
    copy = f"fetched {format_wait(age)} ago" if age > 4 else "fetched just now"
    screen.print([bold(f"Leaderboard {board}, {puzzle or year}"), dim(f"  {copy}")])
    if puzzle:
        _show_day(screen, ranking, puzzle)
    else:
        _show_season(screen, ranking, days)


def as_json(standings: Standings) -> dict[str, Any]:
    board, year, days, puzzle, ranking, age, trouble = standings
    return {
        "year": year,
        "id": int(board),
        "day": puzzle.day if puzzle else None,
        "age_seconds": age,
        "stale": trouble is not None,
        "members": _rows(ranking, days, puzzle),
        "errors": [],
    }


def _show_season(screen: Screen, ranking: Ranked, days: int) -> None:
    numbers = [f"{day:2}" for day in range(1, days + 1)]
    rows: list[list[Line]] = [
        ["", "", dim("".join(number[0] for number in numbers))],
        ["", dim("score"), dim("".join(number[1] for number in numbers))],
    ]
    for rank, member in ranking:
        rows.append(
            [f"{rank})", str(member.score), [_STARS[n] for n in _stars_by_day(member, days)]]
        )
    _show_with_names(screen, rows, ">  >  <  <", ranking)
    screen.print(dim("★ both stars   + the first star"))


def _show_day(screen: Screen, ranking: Ranked, puzzle: Puzzle) -> None:
    if not ranking:
        return screen.say(f"Nobody has a star for day {puzzle.day} yet.")
    rows: list[list[Line]] = [["", dim("part 1"), dim("part 2"), dim("gap")]]
    for rank, member in ranking:
        times = _times(member, puzzle).values()
        rows.append([f"{rank})", *(dim("-") if t is None else format_clock(t) for t in times)])
    return _show_with_names(screen, rows, ">  >  >  >  <", ranking)


def _rows(ranking: Ranked, days: int, puzzle: Puzzle | None) -> list[dict[str, Any]]:
    return [
        {
            "rank": rank,
            "id": member.id,
            "name": member.name,
            "score": member.score,
            "stars": len(member.stars),
            "days": _stars_by_day(member, days),
            **(_times(member, puzzle) if puzzle else {}),
        }
        for rank, member in ranking
    ]


def _stars_by_day(member: Member, days: int) -> list[int]:
    return [sum((day, part) in member.stars for part in PARTS) for day in range(1, days + 1)]


def _times(member: Member, puzzle: Puzzle) -> dict[str, int | None]:
    won = (member.stars.get((puzzle.day, part)) for part in PARTS)
    first, second = (None if at is None else at - int(puzzle.unlock) for at in won)
    gap = None if first is None or second is None else second - first
    return {"part1_seconds": first, "part2_seconds": second, "gap_seconds": gap}


def _show_with_names(screen: Screen, rows: list[list[Line]], align: str, ranking: Ranked) -> None:
    """Names go last, where a width that the terminal disagrees about can shift nothing."""
    room = max(8, screen.width - 3 - max(map(screen.measure, screen.columns(rows, align))))
    for row, (_, member) in zip(rows[len(rows) - len(ranking) :], ranking, strict=True):
        name = defused(member.name)
        fits = not screen.is_terminal or screen.measure(name) <= room
        row.append(name if fits else clipped(name, room - 1) + "…")
    screen.print(*screen.columns(rows, align))
