"""Starting a day: its module, its examples and its input. Nothing of the user's is overwritten."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from aoc.actions.context import BESIDE_OTHERS, Context
from aoc.actions.fetch import keep_answers
from aoc.actions.page_examples import add_examples
from aoc.errors import AocError, NotNow, SetupError
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case
from aoc.site.pages import PuzzlePage
from aoc.storage import files
from aoc.workspace.examples_writing import BLANK
from aoc.workspace.inputs import InputStore
from aoc.workspace.template import source_for

T = TypeVar("T")
_RETRY_PAUSES = (2, 4, 8, 15, 30)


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
        has_other_solutions = context.workspace is None and context.has_solutions_to_adopt()
        self.context = context.renewed(context.root or context.folder)  # now it is a workspace
        self.workspace = self.context.require_workspace("`aoc new`")
        self._puzzle, self._on_retry = puzzle, on_retry
        self.solution_paths: list[Path] = []
        self.notes = [BESIDE_OTHERS] if has_other_solutions else []
        self._pauses = list(_RETRY_PAUSES)

    def build(self) -> Iterator[Step]:
        """Write what is missing. If the site fails, the day's files are written all the same."""
        context, puzzle = self.context, self._puzzle
        for miss in context.registry.misnamed(puzzle, ".py"):
            self.notes.append(miss.advice(puzzle.year))
        store = InputStore(self.workspace)
        store.hide_from_git(store.input_path(puzzle))  # before anything can be pasted there
        page, failure = None, None
        try:
            if context.token:
                page = self._patiently(self._page)
        except AocError as error:
            failure = error
        # The examples come first, since their parameters go into the signatures.
        examples = self._examples(page)
        yield from self._solution(page, examples.guessed)
        yield examples
        if failure:
            raise failure
        if store.input_path(puzzle).exists():
            yield Step(store.input_path(puzzle), "kept")
        elif page:
            store.add(puzzle, self._patiently(lambda: context.site.input(puzzle)))
            yield Step(store.input_path(puzzle), "created")
            self.notes += store.git_warnings(puzzle)
        else:
            store.input_path(puzzle).parent.mkdir(parents=True, exist_ok=True)
        self.notes += keep_answers(context, puzzle, page.answers if page else {})

    def _page(self) -> PuzzlePage:
        cached = self.context.site.cached_page(self._puzzle)
        # Until part 2 shows, a star won in the browser may have changed it.
        return cached if cached and cached.stars else self.context.site.page(self._puzzle)

    def _patiently(self, request: Callable[[], T]) -> T:
        while True:
            try:
                return request()
            except NotNow as error:
                if self._on_retry is None or not self._pauses:
                    raise
                pause = self._pauses.pop(0)
                self._on_retry(error, pause)
                self.context.clock.sleep(pause)

    def _solution(self, page: PuzzlePage | None, examples: Sequence[Case]) -> Iterator[Step]:
        puzzle, title = self._puzzle, (page and page.title) or ""
        if written := self.context.registry.find(puzzle):
            self.solution_paths = written.paths
            yield from (Step(path, "kept") for path in written.paths)
            return
        slug = "_".join(re.findall("[a-z0-9]+", title.lower()))
        paths = self.workspace.new_solution_files(puzzle, slug)
        if not paths:
            raise SetupError(
                f"No pattern of `solutions` in [tool.aoc] is for {puzzle}.",
                "Add one that has {year}, or one for that year under [tool.aoc.days].",
            )
        computed = self.context.calendar.computed_parts(puzzle)
        for part, path in paths.items():
            if part is None or part in computed:
                parts = computed if part is None else (part,)
                source = source_for(self.workspace, puzzle, parts, title, examples)
                self.solution_paths.append(path)
                yield Step(path, "created" if files.create(path, source.encode()) else "kept")

    def _examples(self, page: PuzzlePage | None) -> Step:
        path = self.workspace.examples_path(self._puzzle)
        created = files.create(path, BLANK.encode())
        parts = self.context.calendar.computed_parts(self._puzzle)
        try:
            guessed = add_examples(path, self._puzzle, page, parts) if page else []
        except AocError as error:
            self.notes.append(f"No example was added. {error}")
            guessed = []
        return Step(path, "created" if created else "updated" if guessed else "kept", guessed)
