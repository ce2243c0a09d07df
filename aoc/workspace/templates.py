"""The text that a new day's solution starts with."""

import json
import keyword
import os
import re
from collections.abc import Sequence
from pathlib import Path

from aoc.core.case import Case
from aoc.core.puzzle import Puzzle
from aoc.core.text import read_file
from aoc.workspace.layout import Layout

_PARSE = """

def parse(text: str) -> list[str]:
    return text.split("\\n")
"""
# It has no return type, because `int | str | None` is an error in Python 3.9.
_PART = """

def part{part}(lines: list[str]{params}):
{comments}    return None
"""


def new_source(
    layout: Layout,
    path: Path,
    puzzle: Puzzle,
    parts: Sequence[int],
    title: str,
    examples: Sequence[Case],
) -> str:
    """Return a new solution's source, from the workspace's template for the suffix of `path`.

    With no template, Python gets the plain functions and a notebook gets a heading for each part.
    A file in any other language starts empty.
    """
    # The title is the site's text, and must not be able to end a string or begin a field.
    title = re.sub(r"[^\w ,.:;!?&()/+'-]|'(?!\w)|(?<!\w)'", "", title)
    heading = "Day ${day}: ${title}" if title else "Day ${day}"
    template = layout.template_path.with_suffix(path.suffix)
    if template.exists():
        source = read_file(template) + "\n"
    elif path.suffix == ".py":
        source = f'"""{heading}."""\n{_PARSE}' + "".join(_part_source(n, examples) for n in parts)
    elif path.suffix == ".ipynb":
        input_path = os.path.relpath(layout.usual_input_paths(puzzle)[0], path.parent)
        source = _notebook(heading, Path(input_path).as_posix(), parts)
    else:
        source = ""
    values = {"year": str(puzzle.year), "day": str(puzzle.day), "title": title}
    return re.sub(r"\$\{(year|day|title)\}", lambda field: values[field[1]], source)


def _part_source(part: int, examples: Sequence[Case]) -> str:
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
    # The default is None, because the example's value would give a wrong answer to the input.
    defaults = "".join(f", {name}=None" for name in params)
    return _PART.format(part=part, params=defaults, comments=comments)


def _notebook(heading: str, input_path: str, parts: Sequence[int]) -> str:
    def markdown(text: str) -> dict[str, object]:
        return {"cell_type": "markdown", "metadata": {}, "source": text}

    def code(text: str) -> dict[str, object]:
        return markdown(text) | {"cell_type": "code", "execution_count": None, "outputs": []}

    cells = [markdown(f"# {heading}"), code(f"lines = open({input_path!r}).read().splitlines()")]
    for part in parts:
        cells += [markdown(f"## Part {part}"), code("")]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1) + "\n"
