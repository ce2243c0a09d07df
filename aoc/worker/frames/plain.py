"""A grid as plain text: for `aoc.show` outside a run, and for a part that returns points."""

from __future__ import annotations

from typing import Any

from .canvas import Canvas, lines_of
from .changes import Differ
from .grids import ROWS, TooLarge, snapshot_of


def show(grid: object, label: object = "", *, xy: bool = False) -> None:
    """Make one frame of a simulation, for `aoc view` to play. Under plain Python, print it.

    `grid` is rows of text, lists of cells, one text, a 2-D array, a dict from points to cells, or a
    set of points. A point is `(row, column)`, or `(x, y)` with `xy`, or complex with y downwards.
    """
    try:
        lines = lines_of_grid(grid, xy)
    except TooLarge as error:
        lines = [str(error)]
    print("\n".join([str(label), *lines] if str(label) else lines), end="\n\n")


def lines_of_grid(grid: Any, xy: bool = False) -> list[str]:
    """Return the grid's rows as text. Raises TypeError or TooLarge."""
    differ, canvas, snapshot = Differ(), Canvas(), snapshot_of(grid, xy)
    canvas.paint(differ.change_to(snapshot).runs)
    rows = canvas.rows(differ.area) if differ.area else []
    return lines_of(rows, differ.legend, is_sparse=snapshot.kind != ROWS)
