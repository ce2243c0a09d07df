"""Getting hold of the real input to run on."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from aoc.actions.context import Context
from aoc.errors import AocError, NotNow, SetupError
from aoc.puzzles.calendar import Locked, Puzzle
from aoc.puzzles.case import Case, CaseKind
from aoc.site.token import Refused
from aoc.storage import files
from aoc.storage.text import shown

Supply = Callable[[Puzzle, list[str], list[AocError]], Case | None]
"""Gives a puzzle's input, or None. It adds to the notes and the problems that it is passed."""


class InputSupply:
    """Hands out `given` if there is one, else the stored input, else fetches and stores it."""

    def __init__(self, context: Context, given: str | None = None, fetch: bool = True) -> None:
        self._context, self._given, self._fetch = context, given, fetch
        self._one_at_a_time = Lock()
        self._site_failure: AocError | None = None

    def __call__(self, puzzle: Puzzle, notes: list[str], problems: list[AocError]) -> Case | None:
        try:
            text = self._given or self._stored(puzzle) or self._download(puzzle, notes)
        except AocError as error:
            problems.append(error)
            return None
        if text is None:
            return None
        case = Case(CaseKind.INPUT, "", text, {})
        try:
            if store := self._context.store:
                case = store.case(puzzle, text)
                if not (self._given or case.expected) and store.accepted(puzzle).answers:
                    notes.append(
                        f"{shown(store.input_path(puzzle))} is not the text that the accepted "
                        f"answers belong to. `aoc fetch {puzzle.selector} --refresh` restores it."
                    )
        except AocError as error:
            problems.append(error)
        return case

    def _stored(self, puzzle: Puzzle) -> str | None:
        store = self._context.store
        text = store.read(puzzle) if store else None
        if store and text:
            with suppress(SetupError):  # a pasted input must stay out of git too
                files.hide_from_git(store.folder)
        return text

    def _download(self, puzzle: Puzzle, notes: list[str]) -> str | None:
        if not self._fetch:
            return None
        self._context.calendar.require_open(puzzle)
        if self._context.token is None:
            return None
        with self._one_at_a_time:
            try:
                # Once the site has failed, the remaining days make do with aocd's cache.
                text = (
                    self._cached(puzzle) if self._site_failure else self._context.site.input(puzzle)
                )
            except (NotNow, Refused) as error:
                self._site_failure = None if isinstance(error, Locked) else error
                raise
        try:
            if store := self._context.store:
                store.add(puzzle, text)
        except SetupError as error:
            notes.append(f"The input was fetched, but not kept in the workspace. {error}")
        return text

    def _cached(self, puzzle: Puzzle) -> str:
        assert self._site_failure is not None
        text = self._context.site.cached_input(puzzle) if self._context.known_account() else None
        if text is None:
            raise self._site_failure
        return text
