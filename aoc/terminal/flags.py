"""Turning the flags that several commands share into checked records."""

import re
import sys
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from aoc.core.case import Case, CaseKind
from aoc.core.puzzle import PARTS
from aoc.engine.cases import CaseFilter
from aoc.engine.options import RunOptions
from aoc.engine.report import Limits
from aoc.engine.runner import Runner
from aoc.errors import SetupError, contradiction
from aoc.registry.solution import Solution
from aoc.terminal.screen import Screen
from aoc.worker.wire import FOR_SOLUTION, NO_KEYBOARD
from aoc.workspace.inputs import why_not_an_input

SEASON_TIMEOUT = 60.0


def run_options(
    timeout: float | None,
    default_timeout: float | None,
    max_memory: str | None,
    has_keyboard: bool,
    measures_memory: bool = False,
    pdb: bool = False,
    keeps_output: bool = False,
) -> RunOptions:
    """Return the runner's options for these flags. A timeout of 0 is no limit."""
    seconds = default_timeout if timeout is None else require_number("--timeout", timeout, 15)
    limits = Limits(seconds or None, _parse_size(max_memory), measures_memory)
    keyboard = FOR_SOLUTION if has_keyboard else NO_KEYBOARD
    return RunOptions(
        limits, timeout is not None, keyboard=keyboard, pdb=pdb, keeps_output=keeps_output
    )


def case_filter(
    screen: Screen,
    inputs: list[str] | None,
    only_examples: bool = False,
    example: int | None = None,
    no_examples: bool = False,
    all_inputs: bool = False,
) -> CaseFilter:
    """Return the filter for the cases that these flags ask for."""
    if only_examples or example:
        others = {"--no-examples": no_examples, "--input": inputs, "--all-inputs": all_inputs}
        for flag, is_given in others.items():
            if is_given:
                raise contradiction("--example" if example else "--examples", flag)
        return CaseFilter(example=example, own=False, shrunk=False)
    given = tuple(_piped(screen) if word == "-" else word for word in dict.fromkeys(inputs or ()))
    own = all_inputs or not given
    return CaseFilter(not no_examples, own=own, shrunk=own, named=all_inputs, given=given)


def with_params(wanted: CaseFilter, words: Sequence[str] | None) -> CaseFilter:
    """Return the filter with the values of `--param` for its inputs."""
    if words and not (wanted.own or wanted.given):
        remedy = "Give an example its own with `aoc example --param`."
        raise SetupError("--param is for an input, and only examples are to run.", remedy)
    return wanted._replace(params=parse_params(words or ()))


def require_one_day(flags: Mapping[str, object]) -> None:
    """Raise SetupError if any of these flags, which make no sense for several days, has a value."""
    for flag, value in flags.items():
        if value:
            raise SetupError(f"{flag} is for one day.", "Give a single day with it.")


def require_functions(runner: Runner, solution: Solution, wanted: CaseFilter) -> None:
    """Raise SetupError if `--param` was given for a solution that cannot take a parameter."""
    programs = [runner.program(solution, part) for part in PARTS] if wanted.params else []
    programs = [runner.use_fallback(each) or each for each in programs if each]
    if any(program and (program.is_script or solution.entry_point) for program in programs):
        raise SetupError(
            f"--param goes to a function's parameter, and {solution} is run as a whole.",
            "Change the value in its source.",
        )


def parse_params(words: Sequence[str]) -> dict[str, Any]:
    """Parse words like `steps=6`. A value is what TOML makes of it, and otherwise text."""
    params = {}
    for word in words:
        name, sign, value = word.partition("=")
        if not (sign and name.strip().isidentifier() and value.isprintable()):
            raise SetupError(f"--param cannot be `{word}`.", "Write it as in `--param steps=6`.")
        try:
            params[name.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            params[name.strip()] = value
    return params


def require_number(flag: str, value: float, example: int) -> float:
    """Return a flag's value. Raises SetupError unless it is finite and not negative."""
    if not 0 <= value < float("inf"):
        raise SetupError(f"{flag} cannot be {value:g}.", f"Give a number such as {example}.")
    return value


def _piped(screen: Screen) -> Case:
    from aoc.terminal.paste import read_pasted

    text = read_pasted(screen, "input")
    if reason := why_not_an_input(text):
        raise SetupError(f"Standard input {reason}.", "Give the puzzle input itself.")
    return Case(CaseKind.INPUT, "", text)


def _parse_size(text: str | None) -> int | None:
    """Return the bytes that --max-memory allows. As with --timeout, 0 is no limit."""
    if text is None:
        return None
    if text.strip() == "0":
        return sys.maxsize
    size = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([KMGT])(?:I?B)?", text.strip().upper())
    if size is None or not float(size[1]):
        raise SetupError(f"--max-memory cannot be `{text}`.", "Give a size such as 500M or 2G.")
    return int(float(size[1]) * 1024 ** ("KMGT".index(size[2]) + 1))
