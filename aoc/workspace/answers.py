"""The expected answers of an input, in a TOML file."""

from typing import Any

from aoc.errors import SetupError
from aoc.puzzles.answer import answer_of
from aoc.puzzles.calendar import PARTS
from aoc.worker.answers import NotAnAnswer


def answers_in(table: dict[str, Any], where: str) -> dict[int, str]:
    """The table's `part1` and `part2`, as the text that answers are compared with."""
    answers = {}
    for part in PARTS:
        if (value := table.get(f"part{part}")) is not None:
            try:
                answers[part] = answer_of(value).text
            except NotAnAnswer:
                raise SetupError(
                    f"{where} has `part{part} = {value!r}`, which is not an answer.",
                    "Write a whole number, or text in quotes.",
                ) from None
    return answers
