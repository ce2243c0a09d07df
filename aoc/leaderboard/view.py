"""The display and the JSON of `aoc leaderboard`."""

from typing import Any, NamedTuple

from aoc.core.formatting import escape_controls, format_clock, pluralize
from aoc.core.puzzle import PARTS, Puzzle
from aoc.leaderboard.board import Member
from aoc.leaderboard.ranking import Order, Ranking, season_gaps
from aoc.terminal.screen import Line, Screen, Span, clipped, dim

# The marks for 0, 1 and 2 stars differ in shape as well as in colour.
_STARS = (dim("·"), Span("+", "cyan"), Span("★", "yellow"))
_OWN_MARK = " (you)"


class Standings(NamedTuple):
    """A board's members in order, on a whole event or on one puzzle."""

    ranking: Ranking
    order: Order
    days: int
    puzzle: Puzzle | None
    own_id: int | None

    def show(self, screen: Screen, shows_all: bool) -> None:
        """Show the table. Members with no star are only counted, apart from the user."""
        shown = [
            (rank, member)
            for rank, member in self.ranking
            if shows_all or self._has_star(member) or member.id == self.own_id
        ]
        if self.puzzle and not any(self._has_star(member) for _, member in shown):
            return screen.say(f"Nobody has a star for day {self.puzzle.day} yet.")
        if self.puzzle:
            self._show_rows(screen, _day_rows(shown, self.puzzle), ">  >  >  >  <", shown)
        else:
            self._show_rows(screen, self._season_rows(shown), ">  >  <  >  <", shown)
        if folded := len(self.ranking) - len(shown):
            screen.print(dim(f"and {pluralize(folded, 'member')} with no star, whom --all shows"))
        if not self.puzzle:
            screen.print(dim("★ both stars   + the first star"))
        if not self.puzzle and self.order == Order.GAP:
            screen.say("gap: the total time between the parts. More days go first.", "dim")
        return None

    def as_json(self) -> list[dict[str, Any]]:
        """Return a row for every member, with or without a star."""
        return [
            {
                "rank": rank,
                "id": member.id,
                "name": member.name,
                "score": member.score,
                "stars": len(member.stars),
                "days": [member.stars_on(day) for day in range(1, self.days + 1)],
                **(_times(member, self.puzzle) if self.puzzle else self._gap_json(member)),
            }
            for rank, member in self.ranking
        ]

    def _has_star(self, member: Member) -> bool:
        return bool(member.stars_on(self.puzzle.day) if self.puzzle else member.stars)

    def _gap_json(self, member: Member) -> dict[str, int | None]:
        gaps = season_gaps(member, self.days)
        return {"gap_seconds": sum(gaps) if gaps else None} if self.order == Order.GAP else {}

    def _season_rows(self, ranking: Ranking) -> list[list[Line]]:
        days = range(1, self.days + 1)
        tens, units = ("".join(f"{day:2}"[place] for day in days) for place in (0, 1))
        last = "" if self.order == Order.SCORE else self.order
        rows: list[list[Line]] = [["", "", dim(tens)], ["", dim("score"), dim(units), dim(last)]]
        for rank, member in ranking:
            gaps = season_gaps(member, self.days)
            figures = {
                Order.STARS: str(len(member.stars)),
                Order.GAP: format_clock(sum(gaps)) if gaps else "-",
            }
            stars = [_STARS[member.stars_on(day)] for day in days]
            rows.append([f"{rank})", str(member.score), stars, figures.get(self.order, "")])
        return rows

    def _show_rows(
        self, screen: Screen, rows: list[list[Line]], align: str, ranking: Ranking
    ) -> None:
        """Print the rows with the names last, where a name of uncertain width can shift nothing."""
        room = max(8, screen.width - 3 - max(map(screen.measure, screen.columns(rows, align))))
        for row, (_, member) in zip(rows[len(rows) - len(ranking) :], ranking, strict=True):
            name, mark = escape_controls(member.name), _OWN_MARK * (member.id == self.own_id)
            if screen.is_terminal and screen.measure(name + mark) > room:
                name = clipped(name, room - 1 - len(mark)) + "…"
            row.append(Span(name + mark, "green bold" if mark else ""))
        screen.print(*screen.columns(rows, align))


def _day_rows(ranking: Ranking, puzzle: Puzzle) -> list[list[Line]]:
    rows: list[list[Line]] = [["", dim("part 1"), dim("part 2"), dim("gap")]]
    for rank, member in ranking:
        times = _times(member, puzzle).values()
        rows.append([f"{rank})", *(dim("-") if t is None else format_clock(t) for t in times)])
    return rows


def _times(member: Member, puzzle: Puzzle) -> dict[str, int | None]:
    won = (member.stars.get((puzzle.day, part)) for part in PARTS)
    first, second = (None if at is None else at - int(puzzle.unlock) for at in won)
    gap = member.gap_on(puzzle.day)
    return {"part1_seconds": first, "part2_seconds": second, "gap_seconds": gap}
