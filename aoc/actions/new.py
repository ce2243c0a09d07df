"""Starting a day: its module, its examples and its input. Nothing of the user's is overwritten."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from aoc.actions.context import Context
from aoc.actions.fetch import keep_answers
from aoc.actions.page_examples import add_examples
from aoc.errors import AocError, NotNow
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case
from aoc.site.pages import PuzzlePage
from aoc.storage import files
from aoc.storage.text import read_file
from aoc.workspace.discovery import Registry, Source
from aoc.workspace.examples_writing import BLANK
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Workspace

T = TypeVar("T")
_RETRY_PAUSES = (2, 4, 8, 15, 30)
_PARSE = """

def parse(text: str) -> list[str]:
    return text.split("\\n")
"""
_PART = """

def part{}(lines: list[str]) -> int | str | None:
    return None
"""


class Step(NamedTuple):
    """A file that is now there."""

    path: Path
    outcome: str
    """`created`, `updated` or `kept`."""
    guessed: Sequence[Case] = ()


class Scaffold:
    """With `on_retry`, which is told of each, a slow site or an early clock gets more tries."""

    def __init__(
        self, context: Context, puzzle: Puzzle, on_retry: Callable[[NotNow, int], None] | None
    ) -> None:
        self._context, self._puzzle, self._on_retry = context, puzzle, on_retry
        self.workspace = context.workspace or Workspace(context.folder)
        context.workspace = self.workspace  # from here on there is one
        self.notes: list[str] = []
        self._pauses = list(_RETRY_PAUSES)

    def build(self) -> Iterator[Step]:
        """Write what is missing. If the site fails, the day's files are written all the same."""
        context, puzzle = self._context, self._puzzle
        for miss in Registry([Source.of(self.workspace)]).misnamed(puzzle, ".py"):
            self.notes.append(miss.advice(puzzle.year))
        store = InputStore(self.workspace.inputs)
        files.hide_from_git(store.folder)  # before anything can be pasted there
        page, failure = None, None
        try:
            if context.token:
                page = self._patiently(self._page)
        except AocError as error:
            failure = error
        yield self._module(page)
        yield self._examples(page)
        if failure:
            raise failure
        if store.input_path(puzzle).exists():
            yield Step(store.input_path(puzzle), "kept")
        elif page:
            store.add(puzzle, self._patiently(lambda: context.site.input(puzzle)))
            yield Step(store.input_path(puzzle), "created")
        else:
            store.input_path(puzzle).parent.mkdir(exist_ok=True)
        self.notes += keep_answers(context, puzzle, page.answers if page else {})

    def _page(self) -> PuzzlePage:
        cached = self._context.site.cached_page(self._puzzle)
        # Until part 2 shows, a star won in the browser may have changed it.
        return cached if cached and cached.stars else self._context.site.page(self._puzzle)

    def _patiently(self, request: Callable[[], T]) -> T:
        while True:
            try:
                return request()
            except NotNow as error:
                if self._on_retry is None or not self._pauses:
                    raise
                pause = self._pauses.pop(0)
                self._on_retry(error, pause)
                self._context.clock.sleep(pause)

    def _module(self, page: PuzzlePage | None) -> Step:
        puzzle, own_template = self._puzzle, self.workspace.days / "template.py"
        path = self.workspace.module_path(puzzle)
        if path.exists():
            return Step(path, "kept")
        # The title is the site's text, and must not be able to end a string or begin a field.
        title = re.sub(r"[^\w ,.:;!?&()/+'-]|'(?!\w)|(?<!\w)'", "", (page and page.title) or "")
        if own_template.exists():
            source = read_file(own_template) + "\n"
        else:
            parts = self._context.calendar.computed_parts(puzzle)
            heading = '"""Day ${day}: ${title}."""\n' if title else '"""Day ${day}."""\n'
            source = heading + _PARSE + "".join(map(_PART.format, parts))
        values = {"year": str(puzzle.year), "day": str(puzzle.day), "title": title}
        source = re.sub(r"\$\{(year|day|title)\}", lambda field: values[field[1]], source)
        return Step(path, "created" if files.create(path, source.encode()) else "kept")

    def _examples(self, page: PuzzlePage | None) -> Step:
        path = self.workspace.examples_path(self._puzzle)
        created = files.create(path, BLANK.encode())
        parts = self._context.calendar.computed_parts(self._puzzle)
        try:
            guessed = add_examples(path, self._puzzle, page, parts) if page else []
        except AocError as error:
            self.notes.append(f"No example was added. {error}")
            guessed = []
        return Step(path, "created" if created else "updated" if guessed else "kept", guessed)
