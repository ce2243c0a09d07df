"""`aoc new`: starting a day with its module, its examples and its input."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import webbrowser
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from aoc.core import files
from aoc.core.case import Case
from aoc.core.formatting import display_path, pluralize
from aoc.core.puzzle import Puzzle, is_year
from aoc.engine.context import BESIDE_OTHERS, Context
from aoc.engine.fetching import keep_answers
from aoc.engine.selection import newest_plugin_year, select_puzzle, stated_year
from aoc.errors import AocError, SetupError, TemporaryError
from aoc.examples.editor import BLANK
from aoc.examples.from_page import add_examples
from aoc.site.pages import PuzzlePage
from aoc.terminal import options
from aoc.terminal.results import explain_missing_input
from aoc.terminal.screen import Countdown, Screen, Span, bold, dim
from aoc.workspace.inputs import InputStore
from aoc.workspace.templates import new_source

T = TypeVar("T")
_RETRY_PAUSES = (2, 4, 8, 15, 30)
_MAX_LINES = 10


def command(
    call: typer.Context,
    day: Annotated[
        str | None,
        typer.Argument(
            metavar="[DAY]", help="4 or 2022/7. Default: today's, or with --wait the next."
        ),
    ] = None,
    year: options.Year = None,
    wait: Annotated[bool, typer.Option("--wait", help="Count down to the unlock first.")] = False,
    opens: Annotated[
        bool,
        typer.Option("--open", help="Open the puzzle in the browser, the module in the editor."),
    ] = False,
) -> None:
    """Start a day: its module, its examples and its input.

    \b
    Examples:
      aoc new --wait
      aoc new 2022/7
    """
    screen, context = options.begin(call)
    context, puzzle = await_puzzle(screen, context, day, year, wait)
    solution_paths = start_day(screen, context, puzzle, retry=wait)
    if not context.require_workspace("`aoc new`").input_path(puzzle).exists():
        explain_missing_input(screen, context, puzzle)
    screen.say(f"Next: `aoc read {puzzle.selector}`, then `aoc watch {puzzle.selector}`.", "dim")
    if opens:
        address = f"https://adventofcode.com/{puzzle.year}/day/{puzzle.day}"
        if not webbrowser.open(address):
            screen.warn(f"No browser could be opened. The puzzle is at {address}")
        _open_in_editor(screen, solution_paths[0], context.environment)


def await_puzzle(
    screen: Screen, context: Context, day: str | None, year: int | None, wait: bool
) -> tuple[Context, Puzzle]:
    """Return the puzzle to start, once it is open, and a context that has a workspace for it."""
    has_no_year = bool(day and day.isdecimal() and year is None) and not (
        stated_year(context) or (context.workspace and context.registry.years)
    )
    if has_no_year and sys.stdin.isatty() and screen.is_terminal:
        year, has_no_year = _ask_year(screen, context), False
    if has_no_year and context.workspace is None and context.has_solutions_to_adopt():
        year = newest_plugin_year() or context.calendar.latest_year()
    puzzle = select_puzzle(context, day, year) if day else _default_puzzle(screen, context, wait)
    if wait and not context.calendar.is_open(puzzle):
        _check_token(screen, context)
        context.clock.wait_until(puzzle.unlock, Countdown(screen, f"{puzzle} unlocks in"))
    context.calendar.require_open(puzzle)
    latest = context.calendar.latest_year()
    if has_no_year and puzzle.year != latest:
        screen.warn(f"This starts {puzzle.year}. For the latest event: `aoc new {latest}/{day}`.")
    if context.workspace is None and context.has_solutions_to_adopt():
        context.notes.add(BESIDE_OTHERS)
    return context.renewed(context.root or context.folder), puzzle


def start_day(screen: Screen, context: Context, puzzle: Puzzle, *, retry: bool) -> list[Path]:
    """Write the day's missing files, with a line for each, and return the solution's."""
    scaffold = _Scaffold(screen, context, puzzle, retry=retry)
    screen.print(bold(str(puzzle)))
    solution_paths = scaffold.build()
    screen.show_notes(context.notes.take())
    examples = scaffold.workspace.examples_path(puzzle)
    if examples.read_bytes() == BLANK.encode():
        screen.say(f"Paste an example and its answer into {display_path(examples)}.")
    return solution_paths


def _ask_year(screen: Screen, context: Context) -> int:
    latest = context.calendar.latest_year()
    screen.say(f"Which year? [{latest}]", "bold")
    line = sys.stdin.readline()
    reply = line.strip() or str(latest)
    if not (line and is_year(reply)):
        raise SetupError("That is not a year.", f"Give it in full, as in `aoc new {latest}/1`.")
    return int(reply)


def _default_puzzle(screen: Screen, context: Context, wait: bool) -> Puzzle:
    """Return today's puzzle, or with `wait` the next to unlock."""
    calendar = context.calendar
    today, coming = calendar.today(), calendar.next_to_unlock()
    if wait:
        if today and not (context.workspace and context.registry.solutions(today)):
            screen.warn(f"{today} is open already: leave out --wait to start that one.")
        return coming
    if today is None:
        raise TemporaryError(
            f"No puzzle opened today. {coming} unlocks in {calendar.time_until(coming)}.",
            f"Name a day, as in `aoc new {calendar.latest_year()}/1`, or count down with `--wait`.",
        )
    return today


def _check_token(screen: Screen, context: Context) -> None:
    """Check the token before the countdown, while there is still time to replace it."""
    try:
        screen.say(f"✓ Logged in as {context.site.check_token().name}.", "green")
    except TemporaryError as error:
        screen.warn(f"The token could not be checked. {error.cause}")


class _Scaffold:
    """The writer of a day's missing files, which prints a line for each file.

    With `retry`, a slow site or an early clock gets more tries.
    """

    def __init__(self, screen: Screen, context: Context, puzzle: Puzzle, *, retry: bool) -> None:
        self._screen, self._context, self._puzzle = screen, context, puzzle
        self._pauses = list(_RETRY_PAUSES) if retry else []
        self._parts = context.calendar.computed_parts(puzzle)
        self.workspace = context.require_workspace("`aoc new`")

    def build(self) -> list[Path]:
        """Write what is missing, and return the solution's files.

        If the site fails, the solution and the examples file are written before that is raised.
        """
        context, puzzle = self._context, self._puzzle
        for miss in context.registry.misnamed(puzzle, ".py"):
            context.notes.add(miss.advice(puzzle.year))
        store = InputStore(self.workspace, context.notes.add_once)
        input_path, examples_path = store.input_path(puzzle), self.workspace.examples_path(puzzle)
        has_place = self._prepare_place(store, input_path)
        page, failure = None, None
        try:
            if context.token:
                page = self._with_retries(self._page)
        except AocError as error:
            failure = error
        # The examples come first, since their parameters go into the signatures.
        is_new = files.create(examples_path, BLANK.encode())
        guessed = self._add_examples(examples_path, page) if page else []
        solution_paths = self._write_solution((page and page.title) or "", guessed)
        outcome = "created" if is_new else "updated" if guessed else "kept"
        self._show_file(examples_path, outcome)
        for example in guessed:
            _show_example(self._screen, example)
        if failure:
            raise failure
        if input_path.exists():
            self._show_file(input_path, "kept")
        elif page and has_place:
            store.add(puzzle, self._with_retries(lambda: context.site.input(puzzle)))
            self._show_file(input_path, "created")
        elif has_place:
            input_path.parent.mkdir(parents=True, exist_ok=True)
        keep_answers(context, puzzle, page.answers if page and has_place else {})
        return solution_paths

    def _prepare_place(self, store: InputStore, path: Path) -> bool:
        """Hide the input before it is fetched or pasted, and return whether that worked."""
        try:
            store.hide_folder_of(path)
            if not path.exists():
                store.hide_input(path)
        except SetupError as error:
            self._context.notes.add(f"The input cannot be kept in the workspace. {error}")
            return False
        return True

    def _page(self) -> PuzzlePage:
        cached = self._context.site.cached_page(self._puzzle)
        # Until part 2 shows, a star won in the browser may have changed it.
        return cached if cached and cached.stars else self._context.site.page(self._puzzle)

    def _with_retries(self, request: Callable[[], T]) -> T:
        while self._pauses:
            try:
                return request()
            except TemporaryError as error:
                pause = self._pauses.pop(0)
                self._screen.warn(f"{error.cause} Trying again in {pause} s.")
                self._context.clock.sleep(pause)
        return request()

    def _add_examples(self, path: Path, page: PuzzlePage) -> list[Case]:
        try:
            return add_examples(path, self._puzzle, page, self._parts)
        except AocError as error:
            self._context.notes.add(f"No example was added. {error}")
            return []

    def _write_solution(self, title: str, examples: Sequence[Case]) -> list[Path]:
        puzzle = self._puzzle
        if written := self._context.registry.find(puzzle):
            for path in written.paths:
                self._show_file(path, "kept")
            return written.paths
        slug = "_".join(re.findall("[a-z0-9]+", title.lower()))
        paths = self.workspace.new_solution_files(puzzle, slug)
        if not paths:
            raise SetupError(
                f"No pattern of `solutions` in [tool.aoc] is for {puzzle}.",
                "Add one that has {year}, or one for that year under [tool.aoc.days].",
            )
        paths = {part: path for part, path in paths.items() if part in (None, *self._parts)}
        for part, path in paths.items():
            parts = self._parts if part is None else (part,)
            source = new_source(self.workspace, path, puzzle, parts, title, examples)
            is_new = files.create(path, source.encode())
            self._show_file(path, "created" if is_new else "kept")
        return list(paths.values())

    def _show_file(self, path: Path, outcome: str) -> None:
        style = "dim" if outcome == "kept" else "green"
        self._screen.print(["  ", Span(f"{outcome:8}", style), display_path(path)])


def _open_in_editor(screen: Screen, path: Path, environment: Mapping[str, str]) -> None:
    """Open the file in the user's editor. The system's default for a .py file may be to run it."""
    editor = environment.get("VISUAL") or environment.get("EDITOR") or ""
    if not editor.strip() and environment.get("TERM_PROGRAM") == "vscode":
        editor = "code"
    if not editor.strip():
        screen.warn(f"Set VISUAL or EDITOR to have {display_path(path)} opened.")
        return
    try:
        is_posix = os.name == "posix"
        words = [editor] if os.path.isfile(editor) else shlex.split(editor, posix=is_posix)
        program, *flags = (word.strip('"') for word in words)
        subprocess.run([shutil.which(program) or program, *flags, str(path)], check=False)
    except (OSError, ValueError):
        screen.warn(f"The editor `{editor}` could not be started. Check VISUAL and EDITOR.")


def _show_example(screen: Screen, example: Case) -> None:
    lines = example.text.split("\n")
    facts = ", ".join(f"part {part} = {answer}" for part, answer in example.expected.items())
    if example.params:
        facts += ", with " + ", ".join(f"{key}={value!r}" for key, value in example.params.items())
    screen.print(["    ", Span("guessed", "yellow"), f" {facts} for:"])
    screen.print(*(Span(f"      {line}", "cyan") for line in lines[:_MAX_LINES]))
    if len(lines) > _MAX_LINES:
        screen.print(dim(f"      and {pluralize(len(lines) - _MAX_LINES, 'more line')}"))
