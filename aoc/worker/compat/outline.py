"""What a notebook's text says of its cells: each one's part and name, and whether it is a test."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .cells import Cell, parse

_PART_NAMES = {
    1: re.compile(r"(?:part|teil)\W{0,2}(?:0?1|one|i|a)\b|first (?:part|star|half)", re.I),
    2: re.compile(r"(?:part|teil)\W{0,2}(?:0?2|two|ii|b)\b|second (?:part|star|half)", re.I),
}
_WORD_OF_A_HEADING = re.compile(
    r"day|tag|dec\w*|advent|aoc|code|puzzle|problem|task|question|sol\w+|answer|result|final|main"
    r"|now|on|to|for|of|the|start|begin|run|h\d?|b|strong|center",
    re.I,
)
"""A word that may come before the part in a heading. With any other, the part is only mentioned."""
_REMARK_AFTER_PART = re.compile(r"\W*(?:was|is|has|will|needs|took|uses)\b|.*\d{2,}\W*$", re.I)
_SAMPLE_WORD = re.compile(r"(?<![a-z])(?:test|sample|example|demo)", re.I)
_MAX_NAME_LENGTH = 60


def part_headed(cell: Cell) -> int | None:
    """Return the part that a Markdown cell's last heading of one names. Its first line counts."""
    first, *rest = [line.strip() for line in cell.lines if line.strip()] or [""]
    headings = [first, *(line for line in rest if line.startswith(("#", "--", "**", "<h")))]
    return next(filter(None, map(_part_named, reversed(headings))), None)


def parts_commented(cell: Cell, statements: Sequence[ast.stmt]) -> Iterator[tuple[int, int]]:
    """Yield the line and the part of each comment that names one, unless it is in a block.

    After code on its line, a comment counts only if that code may show an answer.
    """
    showing = {each.lineno for each in statements if isinstance(each, ast.Expr)}
    for number, line in enumerate(cell.lines, start=1):
        is_placed = line.startswith("#") or number in showing
        if is_placed and (part := _part_named(line.partition("#")[2])):
            yield number, part


def names_of(cells: Sequence[Cell]) -> dict[int, str]:
    """Return each cell's name in the settings, by its number.

    The name is the cell's last line, which stays the same when cells are added above. A long number
    is left out of it, since that may be the answer.
    """
    lines = {
        cell.number: re.sub(r"\d{3,}", "…", last_line(cell))[:_MAX_NAME_LENGTH] for cell in cells
    }
    totals, seen = Counter(lines.values()), Counter[str]()
    names = {}
    for number, line in lines.items():
        seen[line] += 1
        names[number] = line if totals[line] == 1 else f"{line}  # {seen[line]} of {totals[line]}"
    return names


def last_line(cell: Cell) -> str:
    """Return a cell's last line of code. A last expression of several lines is joined into one."""
    lines = [re.sub(r"(?:^|\s)#.*", "", line).strip() for line in cell.lines]
    with suppress(SyntaxError, IndexError):
        if isinstance(last := parse(cell)[0].body[-1], ast.Expr) and last.lineno != last.end_lineno:
            return " ".join(filter(None, lines[last.lineno - 1 :]))
    return next(filter(None, reversed(lines)), "")


def is_on_sample(statements: Sequence[ast.stmt]) -> bool:
    """Return whether the last expression among the statements names a sample, as `f(test)` does."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    expressions = [node for node in nodes if isinstance(node, ast.Expr)]
    if not expressions:
        return False
    words = []
    for node in ast.walk(max(expressions, key=lambda each: each.lineno)):
        if isinstance(node, ast.keyword):  # `test=False` says that it is not
            words.append(node.arg if getattr(node.value, "value", None) is True else "")
        else:
            words += [getattr(node, field, "") for field in ("id", "attr", "value")]
    return any(isinstance(word, str) and _SAMPLE_WORD.search(word) for word in words)


def _part_named(heading: str) -> int | None:
    """Return the part that the text is a heading for."""
    named = {part: found for part, name in _PART_NAMES.items() if (found := name.search(heading))}
    if len(named) != 1:
        return None
    [(part, found)] = named.items()
    words_before = re.findall(r"[^\W\d]+", heading[: found.start()].rpartition(":")[2])
    is_heading = all(map(_WORD_OF_A_HEADING.fullmatch, words_before))
    return part if is_heading and not _REMARK_AFTER_PART.match(heading, found.end()) else None
