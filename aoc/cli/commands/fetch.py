"""`aoc fetch`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from aoc.actions.choosing import select
from aoc.actions.fetch import Fetched, fetch_days, fetch_named
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.lines import Span, dim
from aoc.cli.terminal.progress import show_progress
from aoc.cli.terminal.screen import Screen
from aoc.errors import BAD_SETUP, AocError, contradiction
from aoc.puzzles.calendar import Puzzle
from aoc.site.other_accounts import account_tokens
from aoc.site.token import Refused
from aoc.storage.text import shown


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Download again; keep a copy of what is replaced.")
    ] = False,
    accounts: Annotated[
        list[str] | None,
        typer.Option(
            "--account",
            metavar="NAME",
            help="Named inputs, for this account of aocd's tokens.json.",
        ),
    ] = None,
    all_accounts: Annotated[
        bool, typer.Option("--all-accounts", help="Named inputs, for every account there.")
    ] = False,
) -> None:
    """Bring inputs, and the answers that the site has accepted.

    \b
    Examples:
      aoc fetch 1-4
      aoc fetch --all --year 2023
      aoc fetch 4 --refresh
      aoc fetch 4 --account joe
    """
    if accounts and all_accounts:
        raise contradiction("--account", "--all-accounts")
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context(days)
    selection = select(context, days, year, every)
    puzzles = list(filter(context.calendar.is_open, selection.puzzles))
    if not puzzles:
        context.calendar.require_open(selection.puzzles[0])
    problems: list[AocError] = []
    if accounts or all_accounts:
        tokens = account_tokens(context.folders, accounts)
        width = max(map(len, tokens))
        for name, token in tokens.items():
            try:
                fetching = fetch_named(context, name, token, puzzles, refresh)
                _show(screen, puzzles, fetching, f"{name:{width}} ")
            except Refused as error:  # the other accounts may still be good
                problems.append(error)
    else:
        _show(screen, puzzles, fetch_days(context, puzzles, refresh))
    if context.workspace is None and context.store:
        folder = context.store.layout.inputs_folder
        screen.say(f"There is no workspace here, so they are in {shown(folder)}.")
    if screen.conclude([], problems):
        raise typer.Exit(BAD_SETUP)
    for puzzle in sorted(selection.named.difference(puzzles)):
        context.calendar.require_open(puzzle)


def _show(
    screen: Screen, puzzles: list[Puzzle], fetching: Iterator[Fetched], name: str = ""
) -> None:
    for done, puzzle in enumerate(puzzles):
        if len(puzzles) > 1:
            show_progress(screen, done, len(puzzles), f"{name}{puzzle}")
        fetched = next(fetching)
        answers = [[dim(f"  part {part}: "), answer] for part, answer in fetched.answers.items()]
        style = {"already here": "dim", "differs": "yellow"}.get(fetched.input, "green")
        screen.print([f"{puzzle!s:13}", Span(f"input {name}{fetched.input:12}", style), answers])
        for note in fetched.notes:
            screen.say(note, "yellow")
