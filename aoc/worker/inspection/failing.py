"""The values of the names on the lines where a solution has failed."""

from __future__ import annotations

import _ast as ast
from collections.abc import Iterator
from contextlib import suppress
from types import TracebackType
from typing import Any

from .syntax import Trees, bound_in, expressions_of
from .values import Scope, Unknown, described, hidden, is_data, names_of, source_of

_MAX_LINES, _MAX_LENGTH = 2, 160


def values_at(error: BaseException, trees: Trees) -> list[str]:
    """Return the values in an error's last two frames, or in its last and its cause's last."""
    lines = _lines_for(error.__traceback__, trees)
    cause = error.__cause__ if error.__suppress_context__ else error.__context__
    earlier = _lines_for(cause.__traceback__, trees) if cause is not None else []
    return list(dict.fromkeys([*earlier[-1:], *lines[-1:]])) if earlier else lines


def _lines_for(traceback: TracebackType | None, trees: Trees) -> list[str]:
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
    holders = trees.statements_at(link.tb_frame.f_code.co_filename, link.tb_lineno)
    statements = [each for each in holders if each.lineno == link.tb_lineno or each is holders[-1]]
    # From Python 3.12 on, most comprehensions have no frame, and their names are gone by now.
    nodes = (node for each in statements for node in expressions_of(each))
    gone = (name for n in nodes if isinstance(n, ast.comprehension) for name in bound_in(n.target))
    *inner, own = map(names_of, frames)
    scope = Scope(*inner, hidden(gone), own, link.tb_frame.f_globals)
    text = ""
    for name, value in dict(
        pair for each in statements for pair in _values_in(each, scope)
    ).items():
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
