"""Reading a day's examples file."""

from pathlib import Path
from typing import Any

from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS
from aoc.core.text import normalise, read_toml, require_known_keys
from aoc.errors import SetupError
from aoc.workspace.inputs import answers_in

ONLY_PART_2 = "part2"
"""The value of `guessed` for an example whose part 1 has been confirmed by its star."""
_KEYS = ("input", "part1", "part2", "params", "guessed", "skip")


def read_examples(path: Path) -> list[Case]:
    """Return the examples in `path`. A missing file has none."""
    document = read_toml(path)
    if stray := [key for key in document if key in _KEYS]:
        raise SetupError(
            f"{display_path(path)} has `{stray[0]}` outside any example.",
            "Put a line `[[example]]` above it.",
        )
    require_known_keys(document, ["example"], display_path(path))
    tables = document.get("example", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise SetupError(
            f"{display_path(path)} does not hold a list of examples.",
            "Begin each one with `[[example]]`, in double brackets.",
        )
    return [_example(table, n, path) for n, table in enumerate(tables, 1)]


def _example(table: dict[str, Any], number: int, path: Path) -> Case:
    where = f"{display_path(path)}, example {number},"
    require_known_keys(table, _KEYS, where)
    text, params = table.get("input"), table.get("params", {})
    if not isinstance(text, str):
        raise SetupError(f"{where} has no `input` text.", "Write it between ''' and '''.")
    if not isinstance(params, dict):
        raise SetupError(f"{where} has wrong `params`.", "Write them as `params = { steps = 6 }`.")
    guessed, skip = table.get("guessed", False), table.get("skip", False)
    if not isinstance(guessed, bool) and guessed != ONLY_PART_2:
        remedy = f'Write true or false, unquoted, or "{ONLY_PART_2}" if only that is a guess.'
        raise SetupError(f"{where} has a wrong `guessed`.", remedy)
    if not isinstance(skip, bool):
        raise SetupError(f"{where} has a wrong `skip`.", "Write true or false, unquoted.")
    parts = frozenset([2] if guessed == ONLY_PART_2 else PARTS if guessed else [])
    name, expected = str(number), answers_in(table, where)
    return Case(CaseKind.EXAMPLE, name, normalise(text), expected, params, parts, skip=skip)
