"""`aoc repl`."""

from typing import Annotated

import typer

from aoc.actions.choosing import choose_one
from aoc.actions.one_case import one_case
from aoc.actions.repl import open_prompt, prompt_job, python_for
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.lines import dim
from aoc.cli.views.results import heading
from aoc.errors import SetupError


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    example: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Load this example, not the input.")
    ] = None,
    given: Annotated[
        str | None,
        typer.Option("--input", "-i", metavar="FILE", help="Load this file or named input."),
    ] = None,
    part: Annotated[
        int | None,
        typer.Option(
            "--part", "-p", min=1, max=2, metavar="1|2", help="Where each part has a file: which."
        ),
    ] = None,
    variant: options.Variant = None,
    python: options.Python = None,
) -> None:
    """Open a Python prompt with a day's names, its `text` and its parsed `data`.

    \b
    Examples:
      aoc repl 4
      aoc repl 4 --example 1
      aoc repl 7 --input shrunk
    """
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context([day] if day else None, python=python)
    if given == "-":
        raise SetupError("The prompt needs standard input for itself.", "Give --input a file.")
    choice = choose_one(context, day, year, variant, any_file=bool(given))
    solution, notes = choice.solutions[0], list(choice.notes)
    case = one_case(context, solution, notes, example, (given,) if given else ())
    runner = invocation.runner(context)
    chosen = python_for(runner, solution, notes)
    job = prompt_job(runner, solution, case, part or choice.part, notes)
    screen.print([heading(solution, chosen), dim(f"  {case.label}")])
    screen.conclude(notes, [])
    raise typer.Exit(open_prompt(chosen, job))
