"""Finding each example's own lines in an examples file.

tomlkit takes the comments above an example to be the end of the one before, and would drop them
with it.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = re.compile(r"""\s*\[\[\s*["']?example["']?\s*\]\]""")


class Excerpt(NamedTuple):
    """A file in three pieces. The middle one goes from `[[example]]` to its last value."""

    before: str
    statements: list[str]
    after: str


def excerpt_of(text: str, number: int) -> Excerpt | None:
    """None if the examples are written inline, as `example = [...]`. Numbers begin at 1."""
    statements = list(_statements(text))
    starts = [n for n, statement in enumerate(statements) if _HEADER.match(statement)]
    if not starts:
        return None
    start, end = starts[number - 1], [*starts, len(statements)][number]
    while is_comment(statements[end - 1]) or not statements[end - 1].strip():
        end -= 1
    return Excerpt("".join(statements[:start]), statements[start:end], "".join(statements[end:]))


def is_comment(statement: str) -> bool:
    return statement.lstrip().startswith("#")


def _statements(text: str) -> Iterator[str]:
    """The file's lines, except that a value of several lines comes in one piece."""
    statement = ""
    for line in text.removesuffix("\n").split("\n"):
        statement += f"{line}\n"
        try:
            tomllib.loads(statement)
        except tomllib.TOMLDecodeError:
            continue
        yield statement
        statement = ""
    if statement:
        yield statement
