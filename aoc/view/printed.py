"""Finding the grids in what a solution prints. This decides only what is displayed."""

import re
from collections.abc import Callable
from functools import lru_cache

MIN_ROWS = 3
_MAX_PAGE_LINES, _MAX_LINE_LENGTH = 10_000, 100_000
CLEAR = re.compile(r"(?:\x1b(?:c|\[[23]J|\[(?:[01]?;[01]?)?[Hf](?:\x1b\[0?J)?))+")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[ -/]*[0-~])")
_PROSE = re.compile(r"([a-z])(?!\1)[a-z][ :=]|\w: |[a-z]=-?\d")


def plain(line: str) -> str:
    """Return what a printed line leaves on the screen."""
    if line.isprintable():
        return line
    return _ESCAPE.sub("", line).rstrip("\r").rpartition("\r")[2].expandtabs()


def is_row(line: str) -> bool:
    """Return whether a plain line could be a row of a grid, and is no sentence."""
    return bool(line) and not _PROSE.search(line)


@lru_cache(maxsize=2000)  # Most rows of a grid were in the last one too.
def _is_plain_row(line: str) -> bool:
    return line.isprintable() and is_row(line)


class GridFinder:
    """A reader of output, which calls `on_grid` with the rows and the label of each grid in it.

    A grid is three or more lines of one width, or what lies between two clear-screen codes. Its
    label is the line above.
    """

    def __init__(self, on_grid: Callable[[list[str], str], None]) -> None:
        self._on_grid = on_grid
        self._unfinished, self._label = "", ""
        self._rows: list[str] = []
        self._page: list[str] | None = None
        """The lines since the screen was last cleared, unless a grid has been found among them."""
        self._clears = 0

    def add(self, text: str) -> None:
        *lines, rest = (self._unfinished + text).split("\n")
        self._unfinished = rest[-_MAX_LINE_LENGTH:]
        for line in lines:
            if self._is_next_row(line):
                self._rows.append(line)
                continue
            *ended, last = CLEAR.split(line)
            for piece in ended:
                if piece:
                    self._add_line(plain(piece))
                self._end_page()
                self._page, self._clears = [], self._clears + 1
            self._add_line(plain(last))

    def pause(self) -> None:
        """Take note that nothing has been printed for a while, so that an open grid is whole."""
        if len(self._rows) >= MIN_ROWS and not self._unfinished:
            self._end_rows()

    def end(self) -> None:
        """Take note that nothing more will be printed."""
        self.add("\n" if self._unfinished else "")
        self._page = self._page if self._clears > 1 else None
        self._end_page()

    def _is_next_row(self, line: str) -> bool:
        """Return whether the line simply goes on with a grid, as nearly every line does."""
        rows = self._rows
        is_open = self._page is None and 0 < len(rows) < _MAX_PAGE_LINES
        return is_open and len(line) == len(rows[0]) and _is_plain_row(line)

    def _add_line(self, line: str) -> None:
        if self._page is not None:
            self._page.append(line)
            if len(self._page) > _MAX_PAGE_LINES:
                self._page = None
            elif self._clears > 1:  # One clearing alone may only have begun the output.
                return
        if self._rows and self._rows[0].startswith("[[") and line[len(self._rows[0]) :] == "]":
            line = line[:-1]  # numpy closes an array on its last row.
        if self._rows and (len(line) != len(self._rows[0]) or not is_row(line)):
            self._end_rows()
        if is_row(line):
            self._rows.append(line)
            if len(self._rows) > _MAX_PAGE_LINES:
                self._end_rows()
        elif line.strip():
            self._label = line

    def _end_rows(self) -> None:
        rows, self._rows = self._rows, []
        if len(rows) >= MIN_ROWS and any(map(str.strip, rows)):
            self._on_grid(rows, self._label.strip())
            self._label, self._page = "", None
        elif rows:
            self._label = rows[-1]

    def _end_page(self) -> None:
        self._end_rows()
        lines, self._page, self._label = self._page or [], None, ""
        drawn = [number for number, line in enumerate(lines) if is_row(line)]
        if drawn:
            # An empty line above the first row is a row too, unless a label stands above it.
            above = [number for number, line in enumerate(lines[: drawn[0]]) if line]
            label = lines[above[-1]].strip() if above else ""
            self._on_grid(lines[drawn[0] if above else 0 : drawn[-1] + 1], label)
