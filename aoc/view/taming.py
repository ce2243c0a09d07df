"""Keeping printed grids from flooding a terminal, and from wrapping in it."""

import re
import time

from aoc.terminal.screen import clipped
from aoc.view.printed import CLEAR, MIN_ROWS, is_row, plain

_MIN_WIDTH, _MIN_WIDTH_OF_DIGITS = 5, 10
_MAX_HOLD_SECONDS = 0.1


def is_plainly_a_row(line: str) -> bool:
    """Return whether a line is a grid's row, and hardly a number or a tuple printed in a loop."""
    width = _MIN_WIDTH_OF_DIGITS if re.fullmatch(r"[-\d ]*\d[-\d ]*", line) else _MIN_WIDTH
    return len(line) >= width and ", " not in line and is_row(line)


class GridTamer:
    """A filter of output, which cuts a grid's rows to `width`, and hides grids after `rows` rows.

    All else passes as it is. So does an animation that clears the screen, which floods nothing.
    """

    def __init__(self, width: int, rows: float) -> None:
        self._width, self._rows_left = width, rows
        self.hidden = 0
        """The number of grids that were hidden."""
        self.has_cut = False
        self._held: list[str] = []
        """The lines that may yet turn out to be a grid's label or its first rows."""
        self._unfinished, self._held_since = "", 0.0
        self._block_width = self._block_rows = 0
        self._is_hiding = self._follows_hidden = self._is_off = self._is_mid_line = False

    def add(self, text: str) -> str:
        """Take in what was printed, and return what is to be shown now."""
        if self._is_off or CLEAR.search(text):
            self._is_off = True
            return self.flush() + text
        if not (self._held or self._unfinished):
            self._held_since = time.monotonic()
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        return "".join(f"{shown}\n" for line in lines for shown in self._pass(line))

    def overdue(self) -> str:
        """Return what has been held for too long, such as a prompt or a progress bar."""
        return self.flush() if time.monotonic() - self._held_since > _MAX_HOLD_SECONDS else ""

    def flush(self) -> str:
        text = "".join(f"{line}\n" for line in self._release()) + self._unfinished
        self._is_mid_line, self._unfinished = self._is_mid_line or bool(self._unfinished), ""
        return text

    def _pass(self, line: str) -> list[str]:
        bare, is_rest, self._is_mid_line = plain(line), self._is_mid_line, False
        if is_rest or not is_plainly_a_row(bare):
            self._block_width = self._block_rows = 0
            return self._pass_other(line, is_blank=not (bare.strip() or is_rest))
        shown = []
        if len(bare) != self._block_width:
            self._block_width, self._block_rows = len(bare), 0
            self._is_hiding = self._rows_left <= 0
            shown, self._held = self._held[:-1], self._held[-1:]
        self._block_rows += 1
        self._held.append(line)
        is_wide = len(bare) > self._width
        if self._block_rows < MIN_ROWS:
            return shown if self._is_hiding or is_wide else [*shown, *self._release()]
        self._rows_left -= MIN_ROWS if self._block_rows == MIN_ROWS else 1
        self._follows_hidden, rows = self._is_hiding, self._release()
        if self._is_hiding:
            self.hidden += self._block_rows == MIN_ROWS
            return shown
        self.has_cut |= is_wide
        label, rows = rows[:-MIN_ROWS], rows[-MIN_ROWS:]
        return [*shown, *label, *map(self._cut, rows)]

    def _pass_other(self, line: str, is_blank: bool) -> list[str]:
        if is_blank and self._follows_hidden and not self._held:
            return []
        shown, self._follows_hidden = self._release(), False
        if self._rows_left > 0:
            return [*shown, line]
        self._held, self._held_since = [line], time.monotonic()
        return shown

    def _release(self) -> list[str]:
        held, self._held, self._held_since = self._held, [], time.monotonic()
        return held

    def _cut(self, row: str) -> str:
        bare = plain(row)
        return f"{clipped(bare, self._width - 1)}…" if len(bare) > self._width else row
