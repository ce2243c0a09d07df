"""Arguments and options that several commands share, and `begin`, their first step."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated

import typer

from aoc.engine.context import Context
from aoc.engine.selection import context_for
from aoc.errors import AocError
from aoc.registry.solution import Solution
from aoc.terminal.screen import Screen


def _written_solutions() -> list[Solution]:
    with suppress(AocError, OSError):
        return Context().registry.all_solutions
    return []


def _complete_day(incomplete: str) -> list[str]:
    puzzles = sorted({each.puzzle for each in _written_solutions() if each.puzzle})
    days = [str(puzzle.day) for puzzle in puzzles if puzzle.year == puzzles[-1].year]
    return [word for word in [*days, *(p.selector for p in puzzles)] if word.startswith(incomplete)]


def _complete_variant(incomplete: str) -> list[str]:
    variants = {each.variant for each in _written_solutions() if each.variant}
    return sorted(variant for variant in variants if variant.startswith(incomplete))


Day = Annotated[
    str | None,
    typer.Argument(
        metavar="[DAY]",
        help="4, 2022/7 or a solution's file. Default: the day that was saved last.",
        autocompletion=_complete_day,
    ),
]

Days = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[DAYS]...",
        help="4, 1-4, 2022/7, 2022/1-4, 2022 or a file. Default: the day that was saved last.",
        autocompletion=_complete_day,
    ),
]

Year = Annotated[
    int | None, typer.Option("--year", "-y", metavar="YEAR", help="The year, for days without one.")
]

Every = Annotated[bool, typer.Option("--all", help="Every day of every year, or of --year.")]

Part = Annotated[
    int | None, typer.Option("--part", "-p", min=1, max=2, metavar="1|2", help="Only this part.")
]

Variant = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Use dayNN_NAME.py for dayNN.py.", autocompletion=_complete_variant
    ),
]

Input = Annotated[
    str | None,
    typer.Option("--input", "-i", metavar="FILE", help="Use this input; - is standard input."),
]

Inputs = Annotated[
    list[str] | None,
    typer.Option(
        "--input",
        "-i",
        metavar="FILE",
        help="Use this file, folder or named input; - is standard input. May be repeated.",
    ),
]

Params = Annotated[
    list[str] | None,
    typer.Option(
        "--param", metavar="K=V", help="Try a parameter on the input, unchecked. May be repeated."
    ),
]

OnlyExamples = Annotated[bool, typer.Option("--examples", "-e", help="Only the examples.")]

Example = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only this example.")]

Plugin = Annotated[
    str | None, typer.Option(metavar="NAME", help="Use an installed package's solutions.")
]

Python = Annotated[
    str | None,
    typer.Option(
        metavar="PYTHON", help="Run solutions in this Python: a version, name, file or folder."
    ),
]

MaxMemory = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE", help="The limit for each part, as in 2G. Default: most of what is free."
    ),
]

NoExamples = Annotated[bool, typer.Option("--no-examples", help="Skip the examples.")]

Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="The limit for each part; 0 is none. Default: none for one day, 60 for several.",
    ),
]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]


def begin(
    call: typer.Context,
    days: Sequence[str] | str | None = None,
    *,
    python: str | None = None,
    as_json: bool = False,
    empty_json: Mapping[str, object] | None = None,
) -> tuple[Screen, Context]:
    """Return the screen and the context for a command that was given these days and flags.

    `empty_json` holds the keys that the command's JSON has even when it could not start.
    """
    screen, context = call.obj
    screen.as_json, screen.empty_json = as_json, empty_json or {}
    return screen, context_for(context, [days] if isinstance(days, str) else days, python=python)
