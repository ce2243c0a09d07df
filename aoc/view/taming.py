"""Keeping printed grids from flooding a terminal, and from wrapping in it."""

import re
import time

from aoc.terminal.screen import clipped
from aoc.view.printed import CLEAR, MIN_ROWS, is_row, plain

_MIN_WIDTH, _TALLEST_GRID = 5, 200
_MAX_HOLD_SECONDS, _PAUSE_SECONDS = 0.1, 0.5
_NOTICE = "… More grids are hidden here, with their labels. A pipe gets them all."


def is_plainly_a_row(line: str) -> bool:
    """Return whether a line is mostly signs, and so no number, word or tuple printed in a loop."""
    signs = len(re.findall(r"[^\w\s]", line))
    is_drawn = signs > 0 and signs + line.count(" ") >= len(line) / 2
    return len(line) >= _MIN_WIDTH and is_drawn and ", " not in line and is_row(line)


class GridTamer:
    """A filter of output, which cuts a grid's rows to `width`, and hides grids after `rows` rows.

    All else passes as it is. Nothing is hidden after a prompt or a pause, in which the user can
    look, or in an animation that clears the screen.
    """

    def __init__(self, width: int, rows: float) -> None:
        self._width, self._rows, self._rows_left = width, rows, rows
        self.has_hidden = self.has_cut = False
        self._held: list[str] = []
        """The lines that may yet turn out to be a grid's label or its first rows."""
        self._unfinished, self._held_since, self._last_output = "", 0.0, time.monotonic()
        self._block_width = self._block_rows = self._grid_width = 0
        self._label: str | None = None
        """The wording of the line above the last grid. Only one like it is hidden with a grid."""
        self._last_other = ""
        self._is_hiding = self._follows_hidden = self._is_mid_line = self._has_said = False

    def add(self, text: str) -> str:
        """Take in what was printed, and return what is to be shown now."""
        now = time.monotonic()
        if CLEAR.search(text):
            self._rows = self._rows_left = float("inf")
        elif now - self._last_output > _PAUSE_SECONDS:
            self._show_again()
        if not (self._held or self._unfinished):
            self._held_since = now
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        shown = "".join(f"{each}\n" for line in lines for each in self._pass(line))
        self._last_output = time.monotonic()
        return shown

    def overdue(self) -> str:
        """Return what has been held for too long, such as a prompt or a progress bar."""
        if time.monotonic() - self._held_since <= _MAX_HOLD_SECONDS:
            return ""
        if self._unfinished and "\r" not in self._unfinished:
            self._show_again()
        return self.flush()

    def flush(self) -> str:
        text = "".join(f"{line}\n" for line in self._release()) + self._unfinished
        self._is_mid_line, self._unfinished = self._is_mid_line or bool(self._unfinished), ""
        return text

    def _show_again(self) -> None:
        self._rows_left, self._has_said = self._rows, False
        if self._is_hiding:
            self._is_hiding, self._block_width = False, 0

    def _pass(self, line: str) -> list[str]:
        bare, is_rest, self._is_mid_line = plain(line), self._is_mid_line, False
        fits_a_grid = len(bare) in (self._block_width, self._grid_width) and is_row(bare)
        if is_rest or not (fits_a_grid or is_plainly_a_row(bare)):
            self._block_width = self._block_rows = 0
            return self._pass_other(line, bare, is_blank=not (bare.strip() or is_rest))
        shown = []
        if len(bare) != self._block_width:
            shown = self._begin_block(len(bare))
        self._block_rows += 1
        self._held.append(line)
        is_wide = len(bare) > self._width
        if self._block_rows < MIN_ROWS:
            return shown if self._is_hiding or is_wide else [*shown, *self._release()]
        self._rows_left -= MIN_ROWS if self._block_rows == MIN_ROWS else 1
        # Grids with no line between them look like one that never ends.
        self._is_hiding |= self._block_rows > _TALLEST_GRID and self._rows_left <= 0
        self._grid_width, self._label = len(bare), self._last_other
        self._follows_hidden, rows = self._is_hiding, self._release()
        if self._is_hiding:
            notice = [] if self._has_said else [_NOTICE]
            self._has_said = self.has_hidden = True
            return [*shown, *notice]
        self.has_cut |= is_wide
        return [*shown, *rows[:-MIN_ROWS], *map(self._cut, rows[-MIN_ROWS:])]

    def _begin_block(self, width: int) -> list[str]:
        """Begin a run of lines of one width, and return the held lines that are not its label."""
        has_label = self._block_width == 0 and self._last_other == self._label
        self._block_width, self._block_rows, self._is_hiding = width, 0, self._rows_left <= 0
        return [] if has_label else self._release()

    def _pass_other(self, line: str, bare: str, is_blank: bool) -> list[str]:
        if is_blank and self._follows_hidden and not self._held:
            return []
        shown, self._follows_hidden = self._release(), False
        self._last_other = re.sub(r"[-\d,.\s]+", "", bare)
        if self._rows_left > 0:
            return [*shown, line]
        self._held = [line]
        return shown

    def _release(self) -> list[str]:
        held, self._held, self._held_since = self._held, [], time.monotonic()
        return held

    def _cut(self, row: str) -> str:
        bare, clearing = plain(row), "".join(CLEAR.findall(row))
        return f"{clearing}{clipped(bare, self._width - 1)}…" if len(bare) > self._width else row
