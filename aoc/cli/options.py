"""Arguments and options that several commands share."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from aoc.actions.context import Context
from aoc.cli.terminal.screen import Screen
from aoc.errors import AocError, SetupError
from aoc.puzzles.clock import Clock
from aoc.puzzles.selectors import Selection
from aoc.storage.text import read_file, read_stream
from aoc.workspace.discovery import DayModule
from aoc.workspace.inputs import flaw_in

SEASON_TIMEOUT = 60.0


def _written_modules() -> list[DayModule]:
    with suppress(AocError, OSError):
        registry = Context(Path.cwd(), os.environ, Clock()).registry
        return [module for puzzle in registry.puzzles for module in registry.modules(puzzle)]
    return []


def _complete_day(incomplete: str) -> list[str]:
    puzzles = sorted({module.puzzle for module in _written_modules()})
    days = [str(puzzle.day) for puzzle in puzzles if puzzle.year == puzzles[-1].year]
    return [word for word in [*days, *(p.selector for p in puzzles)] if word.startswith(incomplete)]


def _complete_variant(incomplete: str) -> list[str]:
    variants = {module.variant for module in _written_modules() if module.variant}
    return sorted(variant for variant in variants if variant.startswith(incomplete))


Day = Annotated[
    str | None,
    typer.Argument(
        metavar="[DAY]",
        help="4 or 2022/7. Default: the day that was saved last.",
        autocompletion=_complete_day,
    ),
]
Days = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[DAYS]...",
        help="4, 1-4, 2022/7, 2022/1-4 or 2022. Default: the day that was saved last.",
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
NoExamples = Annotated[bool, typer.Option("--no-examples", help="Skip the examples.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="The limit for each part; 0 is none. Default: none for one day, 60 for several.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]


def require_number(flag: str, value: float, example: int) -> float:
    if not 0 <= value < float("inf"):
        raise SetupError(f"{flag} cannot be {value:g}.", f"Give a number such as {example}.")
    return value


def timeout_for(option: float | None, default: float | None) -> float | None:
    return default if option is None else require_number("--timeout", option, 15) or None


def given_input(option: str | None, selection: Selection, screen: Screen) -> str | None:
    """The text that --input names."""
    if option is None:
        return None
    if not selection.single:
        raise SetupError("--input is one day's input.", "Give a single day with it.")
    name = "Standard input" if option == "-" else option
    if option == "-":
        if sys.stdin.isatty():
            screen.warn(f"Paste the input, then press Ctrl-{'Z' if os.name == 'nt' else 'D'}.")
        text = read_stream(sys.stdin.buffer, name)
    else:
        text = read_file(Path(os.path.expanduser(option)))
    if flaw := flaw_in(text):
        raise SetupError(f"{name} {flaw}.", "Give the puzzle input itself.")
    return text
