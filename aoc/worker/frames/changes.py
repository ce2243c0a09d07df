"""Finding the cells in which a grid differs from the last one, mostly at the speed of C."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, compress, count, repeat, starmap, zip_longest
from operator import is_not, ne
from typing import Any, NamedTuple

from .canvas import EMPTY, FIRST_CODE, MAX_CODES, Area, Run
from .grids import (
    DICT,
    MAX_AREA,
    MAX_SIDE,
    ROWS,
    SET,
    Snapshot,
    TooLarge,
    are_equal,
    are_unchangeable,
    is_written_as_xy,
    point_of,
    text_of_cell,
)

_Items = tuple[list[Any], list[Any]]
_CHUNK = 256
_CHANGED_BYTES = {size: re.compile(rb"[^\0](?:\0{0,%d}[^\0])*" % (8 * size)) for size in (1, 4)}
"""Changes that are only a few cells apart, and so make one run, by the bytes that a cell has."""


class Change(NamedTuple):
    """What makes one frame out of the one before."""

    runs: list[Run]
    clears: bool
    """Whether nothing of the frame before stays."""


class Differ:
    """The memory of the last grid, and of the area and the legend of all grids so far."""

    def __init__(self) -> None:
        self.area: Area | None = None
        self.legend: list[str] = []
        self.is_xy = False
        self._codes = _Codes(self.legend)
        self.last = Snapshot("", (), False)
        self._rows: list[str] = []

    def change_to(self, new: Snapshot) -> Change:
        """Return the change, and remember the grid. Raises TypeError or TooLarge, and then not."""
        clears = (new.kind, new.xy) != (self.last.kind, self.last.xy)
        old: Any = {ROWS: [], SET: set(), DICT: ([], [])}[new.kind] if clears else self.last.data
        if new.kind == ROWS:
            rows = self._coded_rows(new.data, old)
            if any(rows):
                self._include(Area(0, 0, len(rows), max(map(len, rows))))
            runs = list(_runs_between([] if clears else self._rows, rows))
            self._rows, self.is_xy = rows, new.xy
        else:
            runs = self._runs_of_points(new, old)
            points = new.data if new.kind == SET else new.data[0]
            self.is_xy = is_written_as_xy(next(iter(points), ()), new.xy)
        self.last = new
        return Change(runs, clears)

    def frozen(self, snapshot: Snapshot) -> Snapshot:
        """Return a snapshot that is to wait, with the texts of any cells that can change."""
        if snapshot.kind == DICT:
            _freeze(snapshot.data[1], slice(None))
        elif snapshot.kind == ROWS:
            old = chain(self.last.data if self.last.kind == ROWS else (), repeat(None))
            for row in compress(snapshot.data, map(is_not, snapshot.data, old)):
                if isinstance(row, list):
                    _freeze(row, slice(None))
        return snapshot

    def _coded_rows(self, rows: list[Any], old: list[Any]) -> list[str]:
        """Return each row's codes."""
        coded = (self._rows + [""] * len(rows))[: len(rows)]
        for number in compress(count(), map(is_not, rows, chain(old, repeat(None)))):
            row = rows[number]
            if isinstance(row, str):
                text = row.replace("\ufe0f", "")  # which only asks for an emoji's colours
                coded[number] = text if text.isprintable() else self._codes.of(list(text))
            else:
                coded[number] = self._codes.of(row)
        return coded

    def _runs_of_points(self, new: Snapshot, old: Any) -> list[Run]:
        grid = new.data
        if new.kind == DICT:
            cells, removed = _differences(old, grid)
            changed, codes = list(cells), self._codes.of(list(cells.values()))
        else:
            changed = list(grid - old)
            removed = list(old - grid) if len(old) + len(changed) > len(grid) else []
            codes = "#" * len(changed)
        places = [point_of(point, new.xy) for point in changed]
        if places:
            rows, columns = zip(*places)
            self._include(Area(min(rows), min(columns), max(rows) + 1, max(columns) + 1))
        emptied = dict.fromkeys((point_of(point, new.xy) for point in removed), EMPTY)
        return _joined({**emptied, **dict(zip(places, codes))})

    def _include(self, area: Area) -> None:
        old = self.area or area
        whole = Area(*map(min, old[:2], area[:2]), *map(max, old[2:], area[2:]))
        if whole.height * whole.width > MAX_AREA or max(whole.height, whole.width) > MAX_SIDE:
            raise TooLarge(f"A frame would make the area {whole.height:,} by {whole.width:,}")
        self.area = whole


class _Codes(dict[Any, str]):
    """The code of each value of a cell. One that is new is added to the legend if need be."""

    def __init__(self, legend: list[str]) -> None:
        self._legend = legend

    def of(self, values: list[Any]) -> str:
        """Return the codes of the cells. Any that can change are replaced by their texts."""
        with suppress(TypeError):  # Most cells are characters.
            text = "".join(values)
            if len(text) == len(values) and text.isprintable() and all(values):
                return text
        _freeze(values, slice(None))
        if bool in map(type, values):  # As a key, True would be the same as 1.
            values = list(map(text_of_cell, values))
        return "".join(map(self.__getitem__, values))

    def __missing__(self, value: Any) -> str:
        code = text = text_of_cell(value)
        if len(text) != 1 or not text.isprintable():
            if len(self._legend) == MAX_CODES:
                return "?"
            code = chr(FIRST_CODE + len(self._legend))
            self._legend.append(text)
        if value == value:  # Each NaN would be a key of its own.
            self[value] = code
        return code


def _runs_between(old_rows: list[str], rows: list[str]) -> Iterator[Run]:
    pairs = list(zip_longest(old_rows, rows, fillvalue=""))
    for number in compress(count(), starmap(ne, pairs)):
        old, new = pairs[number]
        new = new.ljust(len(old), EMPTY)
        size, codec = (1, "ascii") if old.isascii() and new.isascii() else (4, "utf-32-le")
        bits = int.from_bytes(old.encode(codec), "little") ^ int.from_bytes(
            new.encode(codec), "little"
        )
        for run in _CHANGED_BYTES[size].finditer(bits.to_bytes(size * len(new), "little")):
            start, end = run.start() // size, -(-run.end() // size)
            yield number, start, new[start:end]


def _differences(old: _Items, new: _Items) -> tuple[dict[Any, Any], list[Any]]:
    """Return the cells that are new or have another value, and the points that are gone.

    New values that can change are replaced by their texts.
    """
    (old_points, before), (points, after), size = old, new, len(old[0])
    if not are_equal(points[:size], old_points):
        _freeze(after, slice(None))
        changed = set(zip(points, after)).difference(zip(old_points, before))
        return dict(changed), list(set(old_points).difference(points))
    _freeze(after, slice(size, None))
    cells = dict(zip(points[size:], after[size:]))
    for chunk in (slice(start, min(start + _CHUNK, size)) for start in range(0, size, _CHUNK)):
        if not are_equal(after[chunk], before[chunk]):
            _freeze(after, chunk)
            differs = map(ne, before[chunk], after[chunk])
            cells.update(compress(zip(points[chunk], after[chunk]), differs))
    return cells, []


def _freeze(values: list[Any], piece: slice) -> None:
    if not are_unchangeable(values[piece]):
        values[piece] = map(text_of_cell, values[piece])


def _joined(cells: dict[tuple[int, int], str]) -> list[Run]:
    """Return the cells as runs, with neighbours in a row joined."""
    runs: list[Run] = []
    for (row, column), code in sorted(cells.items()):
        if runs and runs[-1][0] == row and runs[-1][1] + len(runs[-1][2]) == column:
            runs[-1] = row, runs[-1][1], runs[-1][2] + code
        else:
            runs.append((row, column, code))
    return runs
