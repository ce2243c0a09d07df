"""The values of the names on the lines where a solution has failed."""

from __future__ import annotations

import _ast as ast
from collections.abc import Iterator
from contextlib import suppress
from types import TracebackType
from typing import Any

from .syntax import Trees, expressions_of
from .values import Scope, Unknown, described, is_data, names_of, source_of

_MAX_LINES, _MAX_LENGTH = 2, 160


def values_at(traceback: TracebackType | None, trees: Trees) -> list[str]:
    """Return a line of values for each of a traceback's last two frames that have any."""
    links = []
    while traceback:
        links.append(traceback)
        traceback = traceback.tb_next
    lines: dict[tuple[str, int], str] = {}
    for link in reversed(links):
        place = link.tb_frame.f_code.co_filename, link.tb_lineno
        if (
            place not in lines
            and len(lines) < _MAX_LINES
            and (line := _line_for(link, links, trees))
        ):
            lines[place] = line
    return list(lines.values())[::-1]


def _line_for(link: TracebackType, links: list[TracebackType], trees: Trees) -> str:
    frames = [link.tb_frame]
    # A comprehension's frame has only some of its line's names.
    for outer in links[: links.index(link)][::-1]:
        if frames[-1].f_code.co_name in ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"):
            frames.append(outer.tb_frame)
    scope = Scope(*map(names_of, frames), link.tb_frame.f_globals)
    statements = trees.statements_at(link.tb_frame.f_code.co_filename, link.tb_lineno)
    text = ""
    for name, value in dict(_values_in(statements[-1], scope) if statements else ()).items():
        if len(text) + len(name) + len(value) < _MAX_LENGTH:
            text += f"{', ' * bool(text)}{name} = {value}"
    name = frames[-1].f_code.co_name
    return text and f"{'At the top level' if name == '<module>' else f'In {name}'}: {text}"


def _values_in(statement: Any, scope: Scope) -> Iterator[tuple[str, str]]:
    nodes = [
        n
        for n in expressions_of(statement)
        if isinstance(n, (ast.Name, ast.Attribute, ast.Subscript))
    ]
    updated = getattr(statement, "target", None) if isinstance(statement, ast.AugAssign) else None
    owners = [node.value for node in nodes if isinstance(node, ast.Attribute)]
    for node in sorted(nodes, key=lambda node: isinstance(node, ast.Subscript)):
        if isinstance(node.ctx, ast.Store) and node is not updated:
            continue
        with suppress(Unknown):
            value = scope.value_of(node)
            text = described(value)
            # `self = <Machine>` says nothing that `self.pointer = 12` does not.
            if is_data(value) and not (node in owners and text.startswith("<")):
                yield source_of(node), text
