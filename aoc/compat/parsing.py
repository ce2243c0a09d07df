"""Parsing a solution, in its own Python if it has syntax that the tool's does not know."""

import ast
import atexit
import json
import sys
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from aoc.engine.connection import WORKER_SCRIPT
from aoc.worker.compat.cells import NotANotebook
from aoc.worker.compat.syntax_tree import tree_of

_UNREADABLE = (OSError, SyntaxError, ValueError, RecursionError, MemoryError, NotANotebook)


def syntax_tree(path: Path, python: str) -> ast.Module | None:
    """Return the tree of a file or a notebook, or None. Cells that do not parse are left out."""
    with suppress(*_UNREADABLE), warnings.catch_warnings(action="ignore"):  # as about `"\\d"`
        try:
            return tree_of(path, blanks_broken=python == sys.executable)
        except SyntaxError:
            tree = None if python == sys.executable else _parser_in(python).parse(path)
            return tree or tree_of(path)
    return None


class _Parser:
    """One process of another Python for all files, since an old repository may have hundreds."""

    def __init__(self, python: str) -> None:
        from subprocess import DEVNULL, PIPE, Popen

        self._process = Popen(
            [python, WORKER_SCRIPT, "parse"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True
        )
        atexit.register(self._process.communicate)

    def parse(self, path: Path) -> ast.Module | None:
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(f"{json.dumps(str(path.absolute()))}\n")
            self._process.stdin.flush()
            answer = self._process.stdout.readline()
            return json.loads(answer, object_hook=_node_from)  # type: ignore[no-any-return]
        except BaseException:  # Its next line could be the answer to this question.
            _parser_in.cache_clear()
            self._process.kill()
            raise


_parser_in = cache(_Parser)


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
