"""Arguments and options that several commands share."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aoc.core.puzzle import Clock
from aoc.engine.context import Context, Invocation
from aoc.errors import AocError
from aoc.registry.solution import Solution

if TYPE_CHECKING:
    pass


def _written_solutions() -> list[Solution]:
    with suppress(AocError, OSError):
        registry = Context(Path.cwd(), os.environ, Clock()).registry
        return [each for puzzle in registry.puzzles for each in registry.solutions(puzzle)]
    return []


def _complete_day(incomplete: str) -> list[str]:
    puzzles = sorted({each.puzzle for each in _written_solutions()})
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

OnlyExamples = Annotated[bool, typer.Option("--examples", "-e", help="Only the examples.")]

Example = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only this example.")]

Plugin = Annotated[
    str | None, typer.Option(metavar="NAME", help="Use an installed package's solutions.")
]

Python = Annotated[
    str | None,
    typer.Option(
        metavar="PYTHON", help="Run solutions in this Python: a name, file or environment."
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


def begin(call: "typer.Context", as_json: bool = False, **json_on_error: object) -> Invocation:
    invocation: Invocation = call.obj
    invocation.screen.as_json = as_json
    invocation.json_on_error = json_on_error
    return invocation
