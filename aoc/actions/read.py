"""Getting a puzzle's text, from the cache while no star has changed it."""

from aoc.actions.context import Context
from aoc.errors import NotNow
from aoc.puzzles.calendar import Puzzle
from aoc.site.pages import PuzzlePage
from aoc.site.token import Refused


def page_to_read(
    context: Context, puzzle: Puzzle, part: int | None, refresh: bool, notes: list[str]
) -> PuzzlePage:
    context.calendar.require_open(puzzle)
    cached = context.site.cached_page(puzzle)
    if cached is None or refresh:
        return context.site.page(puzzle)
    if len(cached.articles) == 2 or context.token is None:
        return cached
    if part != 2 and not context.site.account.stars().get(puzzle):
        return cached
    try:
        return context.site.page(puzzle)
    except (NotNow, Refused) as error:
        if part == 2:
            raise
        notes.append(f"This is an earlier copy, without part 2. {error}")
        return cached
