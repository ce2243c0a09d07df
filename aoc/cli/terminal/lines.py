"""Styled lines and aligned columns.

Not rich's tables: importing those takes longer than all the rest of `aoc run 4`.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_ONE_CELL_EACH = re.compile("[ -~µ✓✗·★█░×±…─]*")


class Span(NamedTuple):
    text: str
    style: str = ""
    """A colour, `bold` or `dim`, or several with spaces between."""


Line = str | Span | Sequence["Line"]


def spans_of(line: Line) -> list[Span]:
    if isinstance(line, str):
        return [Span(line)]
    if isinstance(line, Span):
        return [line]
    return [span for piece in line for span in spans_of(piece)]


def dim(text: str) -> Span:
    return Span(text, "dim")


def bold(text: str) -> Span:
    return Span(text, "bold")


def cells(text: str) -> int:
    """How many columns of a terminal `text` takes."""
    if _ONE_CELL_EACH.fullmatch(text):
        return len(text)

    from rich.cells import cell_len

    return cell_len(text)


def clipped(text: str, width: int) -> str:
    """The start of `text` that fits `width` columns."""
    text = text[: max(0, width) * 8]
    while text and cells(text) > width:
        text = text[: len(text) - max(1, (cells(text) - width) // 2)]
    return text


def bar(share: float, width: int) -> str:
    """A bar of `share` of `width`. Anything above nothing shows."""
    return "█" * max(1, round(share * width)) if share > 0 else ""


def columns(
    rows: Sequence[Sequence[Line]], align: str, measure: Callable[[Line], int]
) -> list[Line]:
    """`align` has `<` or `>` for each column, each after the spaces that precede the column."""
    layout = re.findall(r"( *)([<>])", align)
    sizes = [[measure(cell) for cell in row] for row in rows]
    widths = [max((row[n] for row in sizes if n < len(row)), default=0) for n in range(len(layout))]
    lines: list[Line] = []
    for row, row_sizes in zip(rows, sizes, strict=True):
        line: list[Line] = []
        for cell, size, width, (gap, side) in zip(row, row_sizes, widths, layout, strict=False):
            if width:
                padding = " " * (width - size)
                line += [gap, cell, padding] if side == "<" else [gap, padding, cell]
        lines.append(line)
    return lines
