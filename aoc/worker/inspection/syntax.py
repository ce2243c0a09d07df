"""The syntax trees of a job's own files, as they were when they were compiled."""

from __future__ import annotations

import _ast as ast  # A file of the user's may hide `ast`, but not this.
import warnings
from collections.abc import Iterator
from typing import Any

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


class Trees:
    """The trees of the sources that an importer has compiled, each parsed when it is needed."""

    def __init__(self, sources: dict[str, list[Any]]) -> None:
        self._sources = sources
        self._parsed: dict[bytes, Any] = {}

    def statements_at(self, file: str, line: int) -> list[Any]:
        """Return the statements that hold the line, from the outermost in."""
        statements = [each for source in self._sources.get(file, ()) for each in self._body(source)]
        found = []
        while holders := [each for each in statements if holds(each, line)]:
            found += holders
            statements = [inner for each in holders for inner in _inner_statements(each)]
        return found

    def _body(self, source: Any) -> list[Any]:
        if isinstance(source, bytes):
            if source not in self._parsed:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # They were given when it was compiled.
                    self._parsed[source] = compile(source, "", "exec", ast.PyCF_ONLY_AST)
            source = self._parsed[source]
        return list(source.body)


def holds(node: Any, line: int) -> bool:
    return bool(node.lineno <= line <= (node.end_lineno or node.lineno))


def children(node: Any) -> Iterator[Any]:
    for field in node._fields:
        value = getattr(node, field, None)
        yield from (
            each
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, ast.AST)
        )


def walk(node: Any) -> Iterator[Any]:
    yield node
    for child in children(node):
        yield from walk(child)


def expressions_of(statement: Any) -> Iterator[Any]:
    """Yield all that is in a statement, without the statements of its body."""
    for child in children(statement):
        if not isinstance(child, ast.stmt):
            yield child
            yield from expressions_of(child)


def bound_in(node: Any) -> set[str]:
    """Return the names that the node assigns, with those of its comprehensions."""
    names = (each for each in walk(node) if isinstance(each, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, ast.Store)}


def _inner_statements(node: Any) -> Iterator[Any]:
    for child in children(node):
        if isinstance(child, ast.stmt):
            yield child
        elif not isinstance(child, ast.expr):  # such as an `except` or a `case`
            yield from _inner_statements(child)
