"""`aoc fetch`."""

from typing import Annotated

import typer

from aoc.actions.choosing import select
from aoc.actions.fetch import fetch_days
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.lines import Span, dim
from aoc.cli.terminal.progress import show_progress
from aoc.storage.text import shown


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Download again; keep a copy of what is replaced.")
    ] = False,
) -> None:
    """Bring inputs, and the answers that the site has accepted.

    \b
    Examples:
      aoc fetch 1-4
      aoc fetch --all --year 2023
      aoc fetch 4 --refresh
    """
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context(days)
    selection = select(context, days, year, every)
    puzzles = list(filter(context.calendar.is_open, selection.puzzles))
    if not puzzles:
        context.calendar.require_open(selection.puzzles[0])
    fetching = fetch_days(context, puzzles, refresh)
    for done, puzzle in enumerate(puzzles):
        if len(puzzles) > 1:
            show_progress(screen, done, len(puzzles), str(puzzle))
        fetched = next(fetching)
        answers = [[dim(f"  part {part}: "), answer] for part, answer in fetched.answers.items()]
        style = {"already here": "dim", "differs": "yellow"}.get(fetched.input, "green")
        screen.print([f"{puzzle!s:13}", Span(f"input {fetched.input:12}", style), answers])
        for note in fetched.notes:
            screen.say(note, "yellow")
    if context.workspace is None and context.store:
        folder = context.store.layout.inputs_folder
        screen.say(f"There is no workspace here, so they are in {shown(folder)}.")
    for puzzle in sorted(selection.named.difference(puzzles)):
        context.calendar.require_open(puzzle)
