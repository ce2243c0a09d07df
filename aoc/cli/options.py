"""Arguments and options that several commands share."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from aoc.actions.cases import Wanted
from aoc.actions.context import Context
from aoc.cli.terminal.screen import Screen
from aoc.errors import AocError, SetupError, contradiction
from aoc.puzzles.case import Case, CaseKind
from aoc.puzzles.clock import Clock
from aoc.running.job import Limits
from aoc.running.runner import RunOptions
from aoc.storage.text import read_stream
from aoc.workspace.inputs import flaw_in
from aoc.workspace.solution import Solution

SEASON_TIMEOUT = 60.0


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


def require_number(flag: str, value: float, example: int) -> float:
    if not 0 <= value < float("inf"):
        raise SetupError(f"{flag} cannot be {value:g}.", f"Give a number such as {example}.")
    return value


def run_options(
    timeout: float | None,
    default_timeout: float | None,
    max_memory: str | None,
    has_keyboard: bool,
    measures_memory: bool = False,
    pdb: bool = False,
) -> RunOptions:
    seconds = default_timeout if timeout is None else require_number("--timeout", timeout, 15)
    limits = Limits(seconds or None, _size(max_memory), measures_memory)
    return RunOptions(limits, timeout is not None, has_keyboard, pdb)


def wanted(
    screen: Screen,
    inputs: list[str] | None,
    only_examples: bool = False,
    example: int | None = None,
    no_examples: bool = False,
    all_inputs: bool = False,
) -> Wanted:
    """The cases that those flags ask for."""
    if only_examples or example:
        for flag, is_given in (
            ("--no-examples", no_examples),
            ("--input", inputs),
            ("--all-inputs", all_inputs),
        ):
            if is_given:
                raise contradiction("--example" if example else "--examples", flag)
        return Wanted(example=example, own=False, shrunk=False)
    given = tuple(_piped(screen) if word == "-" else word for word in dict.fromkeys(inputs or ()))
    own = all_inputs or not given
    return Wanted(not no_examples, own=own, shrunk=own, named=all_inputs, given=given)


def _piped(screen: Screen) -> Case:
    if sys.stdin.isatty():
        screen.warn(f"Paste the input, then press Ctrl-{'Z' if os.name == 'nt' else 'D'}.")
    text = read_stream(sys.stdin.buffer, "Standard input")
    if flaw := flaw_in(text):
        raise SetupError(f"Standard input {flaw}.", "Give the puzzle input itself.")
    return Case(CaseKind.INPUT, "", text)


def _size(text: str | None) -> int | None:
    """In bytes. As with --timeout, 0 is no limit."""
    if text is None:
        return None
    if text.strip() == "0":
        return sys.maxsize
    size = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([KMGT])(?:I?B)?", text.strip().upper())
    if size is None or not float(size[1]):
        raise SetupError(f"--max-memory cannot be `{text}`.", "Give a size such as 500M or 2G.")
    return int(float(size[1]) * 1024 ** ("KMGT".index(size[2]) + 1))
