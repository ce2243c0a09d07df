"""Parsing a solution, in its own Python if it has syntax that the tool's does not know."""

import ast
import json
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from aoc.engine.connection import WORKER_SCRIPT
from aoc.engine.source import is_notebook
from aoc.worker.compat.cells import NotANotebook, code_of, read_cells

_UNREADABLE = (OSError, SyntaxError, ValueError, RecursionError, MemoryError, NotANotebook)


def syntax_tree(path: Path, python: str) -> ast.Module | None:
    """Return the tree of a file or a notebook, or None. Cells that do not parse are left out."""
    if tree := _parsed_here(path, blanks_broken=python == sys.executable):
        return tree
    if python != sys.executable:
        from aoc.engine.versions import output_of

        with suppress(ValueError, RecursionError):
            answer = output_of(python, WORKER_SCRIPT, "parse", str(path))
            return json.loads(answer, object_hook=_node_from)  # type: ignore[no-any-return]
    return _parsed_here(path, blanks_broken=True)


def _parsed_here(path: Path, blanks_broken: bool) -> ast.Module | None:
    with suppress(*_UNREADABLE), warnings.catch_warnings(action="ignore"):  # as about `"\\d"`
        data = path.read_bytes()
        return ast.parse(code_of(read_cells(data), blanks_broken) if is_notebook(path) else data)
    return None


def _node_from(fields: dict[str, Any]) -> ast.AST:
    """Rebuild a node. One of a kind that is too new becomes the nearest that this Python has."""
    name, base = fields.pop("$class"), fields.pop("$base")
    if not hasattr(ast, name):
        values = fields.get("values") or [fields.get("value")]
        fields |= {"elts": list(filter(None, values)), "ctx": ast.Load()}
        name = "Tuple" if base == "expr" else "Pass"
    node_class: type[ast.AST] = getattr(ast, name)
    node = node_class.__new__(node_class)
    vars(node).update(fields)
    return node
