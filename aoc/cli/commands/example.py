"""`aoc example`."""

import os
import sys
from typing import Annotated

import typer

from aoc.actions.choosing import select_one
from aoc.actions.example import Changes, apply, blocks_of, parse_answers, parse_params, text_to_add
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.screen import Screen
from aoc.cli.views import example as view
from aoc.storage.text import read_stream
from aoc.workspace.examples import read_examples


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    add: Annotated[
        str | None,
        typer.Option(metavar="BLOCK|FILE|-", help="Add a code block, a file or standard input."),
    ] = None,
    part1: Annotated[str | None, typer.Option(metavar="X", help="Its answer to part 1.")] = None,
    part2: Annotated[str | None, typer.Option(metavar="X", help="Its answer to part 2.")] = None,
    params: Annotated[
        list[str] | None,
        typer.Option("--param", metavar="K=V", help="A parameter of it. May be repeated."),
    ] = None,
    confirm: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Vouch for this example, with any answers given."),
    ] = None,
    drop: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Remove this example.")
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download the page again.")] = False,
    as_json: options.Json = False,
) -> None:
    """List a day's examples and its page's code blocks, or change the examples.

    \b
    Examples:
      aoc example 8
      aoc example 8 --drop 1 --add 3 --part2 6
      aoc example 21 --confirm 1 --param steps=6
    """
    invocation = begin(call, as_json, examples=[])
    screen, context = invocation.screen, invocation.context([day] if day else None)
    workspace = context.require_workspace("Keeping examples")
    puzzle = select_one(context, day, year)
    path = workspace.examples_path(puzzle)
    changes = Changes(None, parse_answers(part1, part2), parse_params(params or ()), confirm, drop)
    if add is not None:
        text = _pasted(screen) if add == "-" else text_to_add(context, puzzle, add, refresh)
        changes = changes._replace(text=text)
    for sentence in apply(path, changes):
        screen.say(sentence, "green")
    examples, notes = read_examples(path), list[str]()
    blocks = blocks_of(context, puzzle, refresh, notes) if changes.are_none else []
    if as_json:
        screen.print_json({**view.as_json(puzzle, path, examples, blocks), "errors": []})
    else:
        view.show(screen, puzzle, path, examples, blocks)
    screen.conclude(notes, [])


def _pasted(screen: Screen) -> str:
    if sys.stdin.isatty():
        screen.warn(f"Paste the example, then press Ctrl-{'Z' if os.name == 'nt' else 'D'}.")
    return read_stream(sys.stdin.buffer, "Standard input")
