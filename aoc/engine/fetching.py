"""Bringing pages and accepted answers from the site, for the commands that need them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle
from aoc.engine.context import Context
from aoc.errors import TemporaryError
from aoc.site.account import Stars
from aoc.site.pages import PuzzlePage
from aoc.site.site import BadReply, Site
from aoc.site.token import Refused
from aoc.workspace.inputs import InputStore


def page_to_read(context: Context, puzzle: Puzzle, part: int | None, refresh: bool) -> PuzzlePage:
    """Return the puzzle's page, from the cache unless a star may have changed it."""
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
    except (TemporaryError, Refused) as error:
        if part == 2:
            raise
        context.notes.add(f"This is an earlier copy, without part 2. {error}")
        return cached


class Calendars:
    """The stars on the site's calendars, by which pages with no new answer need not be fetched."""

    def __init__(self, site: Site, puzzles: Sequence[Puzzle]) -> None:
        self._site = site
        self._days_by_year = Counter(puzzle.year for puzzle in puzzles)
        self._stars: dict[int, Stars] = {}

    def may_have_more(self, puzzle: Puzzle, known: int) -> bool:
        """Return whether the puzzle may have more stars than the `known` ones."""
        if puzzle.year not in self._stars:
            self._stars[puzzle.year] = {}
            if self._days_by_year[puzzle.year] > 2:
                with suppress(BadReply):
                    self._stars[puzzle.year] = self._site.stars(puzzle.year)
        return self._stars[puzzle.year].get(puzzle, 2) > known


def keep_answers(context: Context, puzzle: Puzzle, answers: Mapping[int, str]) -> None:
    """Store the answers that the site has accepted, with the input that they belong to."""
    answers = {p: answers[p] for p in context.calendar.computed_parts(puzzle) if p in answers}
    if not answers:
        return
    text, store = context.site.input(puzzle), require_store(context)
    store.add(puzzle, text)
    path = display_path(store.answers_path(puzzle))
    if not store.holds(puzzle, text) and store.answered_input(puzzle):
        context.notes.add(
            f"{path} belongs to another input than this account's, and was left as it is."
        )
    elif copy := store.accept(puzzle, text, answers):
        context.notes.add(f"{path} held other answers, which are now in {copy.name}.")


def require_store(context: Context) -> InputStore:
    """Return the store for an input that has been fetched, whose account is therefore known."""
    store = context.store
    assert store is not None
    return store
