"""The process that parses a file in the solution's Python, for syntax that `aoc`'s own lacks."""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path

from .cells import code_of, read_cells


def start(arguments: list[str]) -> None:
    """Print a file's syntax tree as JSON. `arguments` are the role and the file's path."""
    data = Path(arguments[1]).read_bytes()
    is_notebook = arguments[1].lower().endswith(".ipynb")
    tree = ast.parse(code_of(read_cells(data), blanks_broken=True) if is_notebook else data)
    sys.stdout.write(json.dumps(tree, default=_as_json))


def _as_json(value: object) -> object:
    if not isinstance(value, ast.AST):  # a constant that JSON lacks, such as bytes
        return None
    return {**vars(value), "$class": type(value).__name__, "$base": type(value).__mro__[1].__name__}
