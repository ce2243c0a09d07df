"""The forms in which people hold a grid, and a quick copy of each."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from enum import Enum
from functools import cache
from itertools import chain, compress, count, repeat
from numbers import Number
from typing import Any, NamedTuple

ROWS, SET, DICT = "rows", "set", "dict"
MAX_CELLS, MAX_AREA, MAX_SIDE = 1_000_000, 4_000_000, 10_000
_MAX_TEXT = 40
_TAKES = (
    "It takes rows of text, lists of cells, one text, a 2-D array, a dict from points to cells, or "
    "a set of points. A point is (row, column), or (x, y) with xy=True, or a complex number."
)


class TooLarge(Exception):
    """A grid that is past the limits. It is left out, and the part goes on."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what}, so it was left out. A frame may have {MAX_CELLS:,} cells, and all frames "
            f"must lie in an area of {MAX_AREA:,} that is at most {MAX_SIDE:,} across."
        )


class Snapshot(NamedTuple):
    """A copy of a grid, which later changes to the grid do not reach."""

    kind: str
    data: Any
    """A list of rows, a set of points, or a list of points and a list of their cells."""
    xy: bool


def snapshot_of(grid: Any, xy: bool, last: Snapshot | None = None) -> Snapshot:
    """Return a copy of the grid that shares rows with `last`. Raises TypeError or TooLarge."""
    if isinstance(grid, (Mapping, Set)):
        _require_size(len(grid))
        _require_no_plain_numbers(grid)
        if isinstance(grid, Set):
            return Snapshot(SET, set(grid), xy)
        return Snapshot(DICT, (list(grid), list(grid.values())), xy)
    if hasattr(grid, "to_numpy"):
        grid = grid.to_numpy()
    if hasattr(grid, "tolist") and hasattr(grid, "shape"):
        if len(grid.shape) > 2:
            raise _not_a_grid(f"an array of {len(grid.shape)} dimensions")
        _require_size(grid.size)
        grid = grid.tolist()
    if isinstance(grid, (bytes, bytearray)):
        grid = grid.decode("latin-1")
    if isinstance(grid, str):
        grid = grid.replace("\r\n", "\n").strip("\n").split("\n")
    if not hasattr(grid, "__iter__"):
        raise _not_a_grid(described(grid))
    rows = list(grid)
    if rows and all(map(_is_a_listed_point, rows)):  # such as a rope, or a path
        return snapshot_of(set(rows), xy)
    rows = _copied_rows(rows, last.data if last and last.kind == ROWS else [])
    _require_size(sum(map(len, rows)))
    return Snapshot(ROWS, rows, xy)


def point_of(point: Any, xy: bool) -> tuple[int, int]:
    """Return a point's row and column. Raises TypeError if it is no point."""
    try:
        if isinstance(point, (complex, int)):  # A complex grid's origin is often a plain 0.
            row, column = point.imag, point.real
        elif isinstance(point, tuple) and not hasattr(point, "x"):
            row, column = point[::-1] if xy else point
        else:
            row, column = point.y, point.x
        return _whole(row), _whole(column)
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise _not_a_grid(f"{described(point)} as a point") from None


def is_written_as_xy(point: object, xy: bool) -> bool:
    return xy or not isinstance(point, tuple) or hasattr(point, "x")


def text_of_cell(value: Any) -> str:
    """Return the text that a cell is shown as."""
    if isinstance(value, Enum):
        is_sign = isinstance(value.value, str) and len(value.value) == 1
        value = value.value if is_sign else value.name
    elif isinstance(value, Number) or hasattr(value, "dtype"):
        value = value.item() if hasattr(value, "item") and value.size == 1 else value
    if value is None or isinstance(value, bool):
        return "#" if value else "."
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    text = f"{value:.12g}" if isinstance(value, float) else str(value)
    return text[:_MAX_TEXT] or " "


def are_unchangeable(values: list[Any]) -> bool:
    """Return whether each of the cells will look the same for as long as it is equal."""
    return all(map(_is_unchangeable, set(map(type, values))))


def are_equal(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except Exception:  # A cell may be an array, or have an `__eq__` for its own class alone.
        return False


def described(value: object) -> str:
    return f"{reprlib.repr(value)} ({type(value).__name__})"


@cache
def _is_unchangeable(kind: type) -> bool:
    return issubclass(kind, (str, bytes, Number, Enum, type(None)))


def _not_a_grid(what: str) -> TypeError:
    return TypeError(f"show() was given {what}. {_TAKES}")


def _is_a_listed_point(row: Any) -> bool:
    is_pair = isinstance(row, tuple) and len(row) == 2 and all(type(each) is int for each in row)
    return is_pair or isinstance(row, complex)


def _require_no_plain_numbers(points: Iterable[Any]) -> None:
    """Raise TypeError if whole numbers are all that there is, as in a dict of rows."""
    if all(type(each) is int for each in points) and (number := next(filter(None, points), 0)):
        raise _not_a_grid(f"{described(number)} as a point")


def _copied_rows(rows: list[Any], old_rows: list[Any]) -> list[Any]:
    if len(rows) == len(old_rows) and set(map(type, rows)) <= {list, str}:
        with suppress(Exception):  # as in `are_equal`
            copies = old_rows.copy()
            for number in compress(count(), map(operator.ne, rows, old_rows)):
                copies[number] = _row_of(rows[number])
            return copies
    pairs = zip(map(_row_of, rows), chain(old_rows, repeat(None)))
    return [old if are_equal(row, old) else row for row, old in pairs]


def _row_of(row: Any) -> str | list[Any]:
    if isinstance(row, str):
        return row.rstrip("\r\n")
    if isinstance(row, (bytes, bytearray)):
        return row.decode("latin-1").rstrip("\r\n")
    if isinstance(row, (Mapping, Set)) or not hasattr(row, "__iter__"):
        raise _not_a_grid(f"{described(row)} as a row")
    return list(row.tolist() if hasattr(row, "tolist") else row)


def _whole(number: Any) -> int:
    if isinstance(number, float) and number.is_integer():
        return int(number)
    return operator.index(number)


def _require_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLarge(f"A frame has {cells:,} cells")
