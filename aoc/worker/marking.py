"""Rewriting the user's code so that each statement first says that it is the one that runs.

A statement does so by storing its mark, a number, in slot 0 of a built-in that is named MARKER.
"""

from __future__ import annotations

import ast
import re
from types import CodeType
from typing import Any

MARKER = "__aoc_marker__"
LINES_IN_A_FILE = 1 << 20
"""A mark is the file's number times this, plus the line's."""
_CALLER = "__aoc_caller__"
_JIT_LIBRARY = re.compile(rb"(?m)^\s*(import|from)\s.*\b(numba|jax|taichi)\b")
_JIT_CALL = re.compile(r"jit|vectorize|cfunc|stencil")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


def marked_code(source: bytes, path: str, file_number: int) -> CodeType:
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        source = source.decode("utf-16").encode()
    tree = ast.parse(source, path)
    compiled_by_jit = _jit_functions(tree) if _JIT_LIBRARY.search(source) else set()
    tree.body = _Marker(file_number * LINES_IN_A_FILE, compiled_by_jit).module(tree)
    return compile(tree, path, "exec", dont_inherit=True)


class _Marker:
    def __init__(self, base: int, left_alone: set[str]) -> None:
        self._base, self._left_alone = base, left_alone

    def module(self, tree: ast.Module) -> list[ast.stmt]:
        head, rest = _split_head(tree.body)
        return head + self._returning_to_caller(rest)

    def _returning_to_caller(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """Without this, what a line does after a call would count for the last line called."""
        if not body:
            return []
        text = f"{_CALLER} = {MARKER}[0]\ntry: pass\nfinally: {MARKER}[0] = {_CALLER}"
        keep, attempt = _statements(text, body[0].lineno)
        attempt.body = self._block(body, None)
        return [keep, attempt]

    def _block(self, body: list[ast.stmt], loop: ast.stmt | None) -> list[ast.stmt]:
        marked: list[ast.stmt] = []
        for statement in body:
            self._descend(statement, loop)
            marked += self._mark(loop if isinstance(statement, ast.Continue) else statement)
            marked.append(statement)
        return marked

    def _descend(self, node: Any, loop: ast.stmt | None) -> None:
        if isinstance(node, _FUNCTIONS):
            if node.name not in self._left_alone:
                head, rest = _split_head(node.body)
                node.body = head + self._returning_to_caller(rest)
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                self._descend(member, None)
        elif isinstance(node, _LOOPS):
            # The loop's own line runs again before each turn.
            node.body = self._block(node.body, node) + self._mark(node)
            node.orelse = self._block(node.orelse, loop)
        else:
            for field in ("body", "orelse", "finalbody"):
                if hasattr(node, field):
                    setattr(node, field, self._block(getattr(node, field), loop))
            for branch in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                self._descend(branch, loop)

    def _mark(self, statement: ast.stmt | None) -> list[Any]:
        assert statement is not None
        return _statements(f"{MARKER}[0] = {self._base + statement.lineno}", statement.lineno)


def _statements(text: str, line: int) -> list[Any]:
    """Parsed, and placed on `line`, so that a traceback names a line of the user's."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            for name, value in (("lineno", line), ("col_offset", 0)):
                setattr(node, name, value)
                setattr(node, f"end_{name}", value)
    return tree.body


def _split_head(body: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """A docstring and imports from `__future__` have to stay first."""
    count = 0
    for statement in body:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not (is_text or getattr(statement, "module", None) == "__future__"):
            break
        count += 1
    return body[:count], body[count:]


def _jit_functions(tree: ast.Module) -> set[str]:
    """The functions that a JIT library may compile, which would refuse a mark."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, _FUNCTIONS) and node.decorator_list:
            names.add(node.name)
        elif isinstance(node, ast.ClassDef) and node.decorator_list:
            names |= {member.name for member in node.body if isinstance(member, _FUNCTIONS)}
        elif isinstance(node, ast.Call) and _JIT_CALL.search(ast.unparse(node.func)):
            names |= {argument.id for argument in node.args if isinstance(argument, ast.Name)}
    return names
