"""`aoc new`: starting a day with its module, its examples and its input."""

import keyword
import os
import re
import shlex
import shutil
import subprocess
import sys
import webbrowser
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import typer

from aoc.core import files
from aoc.core.case import Case
from aoc.core.formatting import display_path, pluralize
from aoc.core.puzzle import Puzzle, is_year
from aoc.core.text import read_file
from aoc.engine.context import BESIDE_OTHERS, Context
from aoc.engine.fetching import keep_answers
from aoc.engine.selection import newest_plugin_year, select_puzzle, stated_year
from aoc.errors import AocError, SetupError, TemporaryError
from aoc.examples.editor import BLANK
from aoc.examples.from_page import add_examples
from aoc.site.pages import PuzzlePage
from aoc.terminal import options
from aoc.terminal.options import begin
from aoc.terminal.results import explain_missing_input
from aoc.terminal.screen import Countdown, Screen, Span, bold, dim
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Layout

T = TypeVar("T")
_RETRY_PAUSES = (2, 4, 8, 15, 30)
_MAX_LINES = 10
_PARSE = """

def parse(text: str) -> list[str]:
    return text.split("\\n")
"""
# With no return type: `int | str | None` is an error in Python 3.9.
_PART = """

def part{part}(lines: list[str]{params}):
{comments}    return None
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
        self,
        context: Context,
        puzzle: Puzzle,
        on_retry: Callable[[TemporaryError, int], None] | None,
    ) -> None:
        has_other_solutions = context.workspace is None and context.has_solutions_to_adopt()
        self.context = context.renewed(context.root or context.folder)  # now it is a workspace
        self.workspace = self.context.require_workspace("`aoc new`")
        self._puzzle, self._on_retry = puzzle, on_retry
        self.solution_paths: list[Path] = []
        if has_other_solutions:
            context.notes.add(BESIDE_OTHERS)
        self._pauses = list(_RETRY_PAUSES)

    def build(self) -> Iterator[Step]:
        """Write what is missing. If the site fails, the day's files are written all the same."""
        context, puzzle = self.context, self._puzzle
        for miss in context.registry.misnamed(puzzle, ".py"):
            self.context.notes.add(miss.advice(puzzle.year))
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
            context.notes.add(*store.git_warnings(puzzle))
        else:
            store.input_path(puzzle).parent.mkdir(parents=True, exist_ok=True)
        keep_answers(context, puzzle, page.answers if page else {})

    def _page(self) -> PuzzlePage:
        cached = self.context.site.cached_page(self._puzzle)
        # Until part 2 shows, a star won in the browser may have changed it.
        return cached if cached and cached.stars else self.context.site.page(self._puzzle)

    def _patiently(self, request: Callable[[], T]) -> T:
        while True:
            try:
                return request()
            except TemporaryError as error:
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
            self.context.notes.add(f"No example was added. {error}")
            guessed = []
        return Step(path, "created" if created else "updated" if guessed else "kept", guessed)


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
    screen, context = begin(call)
    has_no_year = bool(day and day.isdecimal() and year is None) and not (
        stated_year(context) or (context.workspace and context.registry.years)
    )
    if has_no_year and sys.stdin.isatty() and screen.is_terminal:
        year, has_no_year = _ask_year(screen, context), False
    if has_no_year and context.workspace is None and context.has_solutions_to_adopt():
        year = newest_plugin_year() or context.calendar.latest_year()
    puzzle = select_puzzle(context, day, year) if day else _by_the_clock(screen, context, wait)
    if wait and not context.calendar.is_open(puzzle):
        _check_token(screen, context)
        context.clock.wait_until(puzzle.unlock, Countdown(screen, f"{puzzle} unlocks in"))
    context.calendar.require_open(puzzle)

    def announce_retry(error: TemporaryError, pause: int) -> None:
        screen.warn(f"{error.cause} Trying again in {pause} s.")

    latest = context.calendar.latest_year()
    if has_no_year and puzzle.year != latest:
        screen.warn(f"This starts {puzzle.year}. For the latest event: `aoc new {latest}/{day}`.")
    scaffold = Scaffold(context, puzzle, announce_retry if wait else None)
    screen.print(bold(str(puzzle)))
    for step in scaffold.build():
        _show(screen, step)
    screen.show_notes(context.notes.take())
    examples = scaffold.workspace.examples_path(puzzle)
    if examples.read_bytes() == BLANK.encode():
        screen.say(f"Paste an example and its answer into {display_path(examples)}.")
    if not scaffold.workspace.input_path(puzzle).exists():
        explain_missing_input(screen, scaffold.context, puzzle)
    screen.say(f"Next: `aoc read {puzzle.selector}`, then `aoc watch {puzzle.selector}`.", "dim")
    if opens:
        address = f"https://adventofcode.com/{puzzle.year}/day/{puzzle.day}"
        open_in_browser(screen, address)
        open_in_editor(screen, scaffold.solution_paths[0], context.environment)


def _ask_year(screen: Screen, context: Context) -> int:
    latest = context.calendar.latest_year()
    screen.say(f"Which year? [{latest}]", "bold")
    line = sys.stdin.readline()
    reply = line.strip() or str(latest)
    if not (line and is_year(reply)):
        raise SetupError("That is not a year.", f"Give it in full, as in `aoc new {latest}/1`.")
    return int(reply)


def _by_the_clock(screen: Screen, context: Context, wait: bool) -> Puzzle:
    calendar = context.calendar
    today, coming = calendar.today(), calendar.next_to_unlock()
    if wait:
        if today and not (context.workspace and context.registry.solutions(today)):
            screen.warn(f"{today} is open already: `aoc new` starts that one.")
        return coming
    if today is None:
        raise TemporaryError(
            f"No puzzle opened today. {coming} unlocks in {calendar.time_until(coming)}.",
            f"Name a day, as in `aoc new {calendar.latest_year()}/1`, or count down with `--wait`.",
        )
    return today


def _check_token(screen: Screen, context: Context) -> None:
    """Now, while there is still time to replace it."""
    try:
        screen.say(f"✓ Logged in as {context.site.check_token().name}.", "green")
    except TemporaryError as error:
        screen.warn(f"The token could not be checked. {error.cause}")


def _show(screen: Screen, step: Step) -> None:
    style = "dim" if step.outcome == "kept" else "green"
    screen.print(["  ", Span(f"{step.outcome:8}", style), display_path(step.path)])
    for example in step.guessed:
        lines = example.text.split("\n")
        answers = ", ".join(f"part {part} = {answer}" for part, answer in example.expected.items())
        if example.params:
            answers += ", with " + ", ".join(
                f"{key}={value!r}" for key, value in example.params.items()
            )
        screen.print(["    ", Span("guessed", "yellow"), f" {answers} for:"])
        screen.print(*(Span(f"      {line}", "cyan") for line in lines[:_MAX_LINES]))
        if len(lines) > _MAX_LINES:
            screen.print(dim(f"      and {pluralize(len(lines) - _MAX_LINES, 'more line')}"))


def source_for(
    layout: Layout, puzzle: Puzzle, parts: Sequence[int], title: str, examples: Sequence[Case]
) -> str:
    """The workspace's template if it has one, and otherwise the three plain functions."""
    # The title is the site's text, and must not be able to end a string or begin a field.
    title = re.sub(r"[^\w ,.:;!?&()/+'-]|'(?!\w)|(?<!\w)'", "", title)
    if layout.template_path.exists():
        source = read_file(layout.template_path) + "\n"
    else:
        heading = '"""Day ${day}: ${title}."""\n' if title else '"""Day ${day}."""\n'
        source = heading + _PARSE + "".join(_part(part, examples) for part in parts)
    values = {"year": str(puzzle.year), "day": str(puzzle.day), "title": title}
    return re.sub(r"\$\{(year|day|title)\}", lambda field: values[field[1]], source)


def _part(part: int, examples: Sequence[Case]) -> str:
    """A parameter's default is None: the example's value would give a wrong answer to the input."""
    own = [case for case in examples if part in case.expected] or examples
    params = {
        name: value
        for case in reversed(own)
        for name, value in case.params.items()
        if name.isidentifier() and not keyword.iskeyword(name) and name != "lines"
    }
    comments = "".join(
        f"    # The example has {name}={value!a}. Make the default what the real input needs.\n"
        for name, value in params.items()
    )
    return _PART.format(
        part=part, params="".join(f", {name}=None" for name in params), comments=comments
    )


def open_in_browser(screen: Screen, address: str) -> None:
    if not webbrowser.open(address):
        screen.warn(f"No browser could be opened. The puzzle is at {address}")


def open_in_editor(screen: Screen, path: Path, environment: Mapping[str, str]) -> None:
    """Never by the system's own choice, which for a .py file may be to run it."""
    editor = environment.get("VISUAL") or environment.get("EDITOR") or ""
    if not editor.strip() and environment.get("TERM_PROGRAM") == "vscode":
        editor = "code"
    if not editor.strip():
        return screen.warn(f"Set VISUAL or EDITOR to have {display_path(path)} opened.")
    try:
        words = (
            [editor] if os.path.isfile(editor) else shlex.split(editor, posix=os.name == "posix")
        )
        program, *flags = (word.strip('"') for word in words)
        subprocess.run([shutil.which(program) or program, *flags, str(path)], check=False)
    except (OSError, ValueError):
        screen.warn(f"The editor `{editor}` could not be started. Check VISUAL and EDITOR.")
    return None
