"""The process that parses files in the solution's Python, for syntax that `aoc`'s own lacks."""

from __future__ import annotations

import ast
import json
import signal
import sys
from pathlib import Path

from .cells import code_of, read_cells


def start(_arguments: list[str]) -> None:
    """Read paths from standard input, and print each file's syntax tree, or null if it has none.

    Each path and each tree is one line of JSON.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # `watch` outlives a Ctrl-C.
    for path in map(json.loads, sys.stdin):
        try:
            print(json.dumps(tree_of(Path(path)), default=_as_json), flush=True)
        except Exception:
            print("null", flush=True)


def tree_of(path: Path, blanks_broken: bool = True) -> ast.Module:
    """Parse a file, or the code of a notebook's cells, in this Python."""
    data, is_notebook = path.read_bytes(), path.name.lower().endswith(".ipynb")
    return ast.parse(code_of(read_cells(data), blanks_broken) if is_notebook else data)


def _as_json(value: object) -> object:
    if not isinstance(value, ast.AST):  # a constant that JSON lacks, such as bytes
        return None
    return {**vars(value), "$class": type(value).__name__, "$base": type(value).__mro__[1].__name__}
