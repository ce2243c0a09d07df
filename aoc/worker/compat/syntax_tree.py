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
            data = Path(path).read_bytes()
            is_notebook = path.lower().endswith(".ipynb")
            tree = ast.parse(code_of(read_cells(data), blanks_broken=True) if is_notebook else data)
            print(json.dumps(tree, default=_as_json), flush=True)
        except Exception:
            print("null", flush=True)


def _as_json(value: object) -> object:
    if not isinstance(value, ast.AST):  # a constant that JSON lacks, such as bytes
        return None
    return {**vars(value), "$class": type(value).__name__, "$base": type(value).__mro__[1].__name__}
