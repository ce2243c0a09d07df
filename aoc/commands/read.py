"""`aoc read`: showing a puzzle's text."""

from typing import Annotated

import typer

from aoc.engine.fetching import page_to_read
from aoc.engine.selection import select_puzzle
from aoc.errors import TemporaryError
from aoc.site.token import NoToken
from aoc.terminal import options
from aoc.terminal.puzzle_text import rendered, show_paged


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    part: options.Part = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Ask the site again.")] = False,
) -> int:
    """Show the puzzle. In a pipe it is Markdown.

    \b
    Examples:
      aoc read 4
      aoc read --part 2
    """
    screen, context = options.begin(call, day)
    puzzle = select_puzzle(context, day, year)
    if part == 2 and context.token is None:
        raise NoToken
    articles = page_to_read(context, puzzle, part, refresh).articles
    if part == 2 and len(articles) < 2:
        raise TemporaryError(f"Part 2 of {puzzle} is not open yet.", "Solve part 1 first.")
    text = rendered(screen, articles[part - 1 : part] if part else articles)
    show_paged(screen, text, context.environment)
    return screen.conclude(context.notes.take())
