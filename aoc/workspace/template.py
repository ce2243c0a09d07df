"""What a new day's file starts as."""

import keyword
import re
from collections.abc import Sequence

from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case
from aoc.storage.text import read_file
from aoc.workspace.layout import Layout

_PARSE = """

def parse(text: str) -> list[str]:
    return text.split("\\n")
"""
# With no return type: `int | str | None` is an error in Python 3.9.
_PART = """

def part{part}(lines: list[str]{params}):
{comments}    return None
"""


def source_for(
    layout: Layout, puzzle: Puzzle, parts: Sequence[int], title: str, examples: Sequence[Case]
) -> str:
    """The workspace's template if it has one, and otherwise the three plain functions."""
    # The title is the site's text, and must not be able to end a string or begin a field.
    title = re.sub(r"[^\w ,.:;!?&()/+'-]|'(?!\w)|(?<!\w)'", "", title)
    if layout.template_path.exists():
        source = read_file(layout.template_path) + "\n"
    else:
        heading = '"""Day ${day}: ${title}."""\n' if title else '"""Day ${day}."""\n'
        source = heading + _PARSE + "".join(_part(part, examples) for part in parts)
    values = {"year": str(puzzle.year), "day": str(puzzle.day), "title": title}
    return re.sub(r"\$\{(year|day|title)\}", lambda field: values[field[1]], source)


def _part(part: int, examples: Sequence[Case]) -> str:
    """A parameter's default is None: the example's value would give a wrong answer to the input."""
    own = [case for case in examples if part in case.expected] or examples
    params = {
        name: value
        for case in reversed(own)
        for name, value in case.params.items()
        if name.isidentifier() and not keyword.iskeyword(name) and name != "lines"
    }
    comments = "".join(
        f"    # The example has {name}={value!a}. Make the default what the real input needs.\n"
        for name, value in params.items()
    )
    return _PART.format(
        part=part, params="".join(f", {name}=None" for name in params), comments=comments
    )
