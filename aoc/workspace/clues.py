"""What a script's source says about how far its printed answers can be trusted."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from aoc.worker.foreign import SAMPLE_NAME
from aoc.workspace.habits import Clues
from aoc.workspace.solvers import part_named
from aoc.workspace.source import Source, last_name, read_source

_CHECK = re.compile(r"assert|check|expect|verify", re.I)
_READER = re.compile(r"open|read|load|input|get_data", re.I)


def clues_in(path: Path) -> Clues:
    source = read_source(path)
    if source is None:
        return Clues()
    return Clues(any(map(_is_check, source.nodes)), _prints_part2_first(source), _replaced(source))


def _is_check(node: ast.AST) -> bool:
    is_call = isinstance(node, ast.Call) and _CHECK.match(last_name(node.func))
    return bool(is_call) or isinstance(node, ast.Assert)


def _prints_part2_first(source: Source) -> bool:
    for node in source.nodes:
        if isinstance(node, ast.Module | ast.FunctionDef | ast.If | ast.With):
            parts = [part for statement in node.body for part in _parts_printed(statement)]
            if parts == [2, 1]:
                return True
    return False


def _parts_printed(statement: ast.stmt) -> Iterator[int]:
    """As in `print(part2(data))` or `print(answer2)`."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and last_name(call.func) == "print":
        for value in call.args:
            if part := part_named(last_name(value.func if isinstance(value, ast.Call) else value)):
                yield part


def _replaced(source: Source) -> int | None:
    unused: set[str] = set()  # the variables that hold what was read
    line = None
    for statement in _in_order(source.tree.body):
        nodes = list(ast.walk(statement))
        unused -= {
            node.id
            for node in source.reached_from([statement])
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        }
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            target = statement.targets[0].id
            if any(map(_is_sample, nodes)):
                line = statement.lineno if target in unused else line
            elif any(map(_is_reading, nodes)):
                unused.add(target)
                line = None
    return line


def _in_order(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that are run whenever the file is, apart from definitions."""
    for statement in body:
        if isinstance(statement, ast.With) or (
            isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test)
        ):
            yield from _in_order(statement.body)
        elif not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement


def _is_reading(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and bool(_READER.match(last_name(node.func)))


def _is_sample(node: ast.AST) -> bool:
    """Whether it is a text of several lines, or the name of a sample's file."""
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return False
    name = node.value.replace("\\", "/").rpartition("/")[2]
    return "\n" in node.value.strip() or ("." in name and bool(SAMPLE_NAME.search(name)))
