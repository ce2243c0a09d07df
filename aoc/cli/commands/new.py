"""`aoc new`."""

import sys
from typing import Annotated

import typer

from aoc.actions.choosing import newest_plugin_year, select_one, stated_year
from aoc.actions.context import Context
from aoc.actions.new import Scaffold, Step
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.lines import Span, bold, dim
from aoc.cli.terminal.progress import Countdown
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.run import explain_missing_input
from aoc.errors import NotNow, SetupError
from aoc.puzzles.calendar import Puzzle, is_year
from aoc.puzzles.units import counted
from aoc.storage.text import shown
from aoc.workspace.examples_writing import BLANK

_MOST_LINES = 10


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
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context()
    has_no_year = bool(day and day.isdecimal() and year is None) and not (
        stated_year(context) or (context.workspace and context.registry.years)
    )
    if has_no_year and sys.stdin.isatty() and screen.is_terminal:
        year, has_no_year = _ask_year(screen, context), False
    if has_no_year and context.workspace is None and context.has_solutions_to_adopt():
        year = newest_plugin_year() or context.calendar.latest_year()
    puzzle = select_one(context, day, year) if day else _by_the_clock(screen, context, wait)
    if wait and not context.calendar.is_open(puzzle):
        _check_token(screen, context)
        context.clock.wait_until(puzzle.unlock, Countdown(screen, f"{puzzle} unlocks in"))
    context.calendar.require_open(puzzle)

    def announce_retry(error: NotNow, pause: int) -> None:
        screen.warn(f"{error.cause} Trying again in {pause} s.")

    latest = context.calendar.latest_year()
    if has_no_year and puzzle.year != latest:
        screen.warn(f"This starts {puzzle.year}. For the latest event: `aoc new {latest}/{day}`.")
    scaffold = Scaffold(context, puzzle, announce_retry if wait else None)
    screen.print(bold(str(puzzle)))
    for step in scaffold.build():
        _show(screen, step)
    for note in scaffold.notes:
        screen.say(note, "yellow")
    examples = scaffold.workspace.examples_path(puzzle)
    if examples.read_bytes() == BLANK.encode():
        screen.say(f"Paste an example and its answer into {shown(examples)}.")
    if not scaffold.workspace.input_path(puzzle).exists():
        explain_missing_input(screen, scaffold.context, puzzle)
    screen.say(f"Next: `aoc read {puzzle.selector}`, then `aoc watch {puzzle.selector}`.", "dim")
    if opens:
        from aoc.cli.terminal.opening import open_in_browser, open_in_editor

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
        raise NotNow(
            f"No puzzle opened today. {coming} unlocks in {calendar.time_until(coming)}.",
            f"Name a day, as in `aoc new {calendar.latest_year()}/1`, or count down with `--wait`.",
        )
    return today


def _check_token(screen: Screen, context: Context) -> None:
    """Now, while there is still time to replace it."""
    try:
        screen.say(f"✓ Logged in as {context.site.check_token().name}.", "green")
    except NotNow as error:
        screen.warn(f"The token could not be checked. {error.cause}")


def _show(screen: Screen, step: Step) -> None:
    style = "dim" if step.outcome == "kept" else "green"
    screen.print(["  ", Span(f"{step.outcome:8}", style), shown(step.path)])
    for example in step.guessed:
        lines = example.text.split("\n")
        answers = ", ".join(f"part {part} = {answer}" for part, answer in example.expected.items())
        if example.params:
            answers += ", with " + ", ".join(
                f"{key}={value!r}" for key, value in example.params.items()
            )
        screen.print(["    ", Span("guessed", "yellow"), f" {answers} for:"])
        screen.print(*(Span(f"      {line}", "cyan") for line in lines[:_MOST_LINES]))
        if len(lines) > _MOST_LINES:
            screen.print(dim(f"      and {counted(len(lines) - _MOST_LINES, 'more line')}"))
