"""A frame as rows of codes, and the runs of cells by which one frame becomes the next.

Each cell is one character, its code. A printable character stands for itself. Any other text, such
as a number of several digits, gets a code from the private use area, which a legend explains.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

EMPTY = "\0"
"""The code of a place that the frame has no cell for."""
FIRST_CODE, MAX_CODES = 0xF0000, 130_000
_MAX_CELL_WIDTH = 12
Run = tuple[int, int, str]
"""A row, the first column, and the codes of the cells from there on."""


class Area(NamedTuple):
    """A rectangle of cells, without its bottom and right edges."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left


class Canvas:
    """The cells of one frame."""

    def __init__(self, rows: dict[int, tuple[int, str]] | None = None) -> None:
        self._rows = dict(rows or {})
        """Each row's first column and its codes."""

    def copy(self) -> Canvas:
        return Canvas(self._rows)

    def paint(self, runs: Iterable[Run]) -> None:
        rows = self._rows
        for row, column, codes in runs:
            left, old = rows.get(row) or (column, "")
            if column < left:
                left, old = column, EMPTY * (left - column) + old
            start = column - left
            rows[row] = left, old[:start].ljust(start, EMPTY) + codes + old[start + len(codes) :]

    def row(self, row: int, left: int, right: int) -> str:
        """Return the codes of a row from one column up to another."""
        first, codes = self._rows.get(row) or (left, "")
        codes = (
            codes[left - first :]
            if left >= first
            else EMPTY * min(first - left, right - left) + codes
        )
        return codes[: right - left].ljust(right - left, EMPTY)

    def rows(self, area: Area) -> list[str]:
        return [self.row(row, area.left, area.right) for row in range(area.top, area.bottom)]


def packed(runs: Iterable[Run]) -> str:
    return "\n".join([f"{row} {column} {codes}" for row, column, codes in runs])


def unpacked(text: str) -> list[Run]:
    fields = (line.split(" ", 2) for line in text.split("\n") if line)
    return [(int(row), int(column), codes) for row, column, codes in fields]


def text_of_code(code: str, legend: Sequence[str]) -> str:
    """Return a cell's text, with escapes for any character that a terminal would obey."""
    text = legend[ord(code) - FIRST_CODE] if ord(code) >= FIRST_CODE else code
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def lines_of(
    rows: list[str], legend: Sequence[str], is_sparse: bool, measure: Callable[[str], int] = len
) -> list[str]:
    """Return rows of codes as text, in columns if any cell is wider than one character."""
    texts = {code: text_of_code(code, legend) for code in set("".join(rows)) - {EMPTY}}
    width = min(_MAX_CELL_WIDTH, max(map(measure, texts.values()), default=1))
    gap = " " if any(len(text) > 1 for text in texts.values()) else ""
    texts[EMPTY] = "." if is_sparse else " "
    table = {ord(code): " " * (width - measure(text)) + text + gap for code, text in texts.items()}
    lines = [(row if is_sparse else row.rstrip(EMPTY)).translate(table) for row in rows]
    while not is_sparse and lines and not lines[-1]:
        lines.pop()
    return [line.rstrip(" ") if gap else line for line in lines]
