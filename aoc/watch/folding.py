"""Folding a part's long output, so that it does not bury the results."""

import re
from collections import deque

from aoc.core.formatting import pluralize

_LAST_LINES = 3
_MAX_KEPT_LINES = 200_000
_MAX_UNFINISHED = 1_000_000
_MAX_QUOTED = 1000
_ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Fold:
    """The output of one job, of which the first `rows` rows of that `width` are shown at once.

    Only whole lines are shown, since an unfinished one would keep the live lines off the screen.
    """

    def __init__(self, rows: float, width: int) -> None:
        self._rows_left, self._width = rows, width
        self._shown: list[str] = []
        self._held: deque[str] = deque(maxlen=_MAX_KEPT_LINES)
        self._held_count = 0
        self._unfinished = ""

    @property
    def latest(self) -> str:
        """The newest line that is not on the screen, such as a progress bar, as plain text."""
        line = _last_state(self._unfinished) or (self._held[-1] if self._held else "")
        return _plain(line[:_MAX_QUOTED])

    @property
    def whole(self) -> str:
        """The whole output, without the middle of one that is too long to keep."""
        lost = self._held_count - len(self._held)
        gap = [f"… {pluralize(lost, 'line')} not kept …"] if lost else []
        return _text_of([*self._shown, *gap, *self._held])

    def add(self, text: str) -> str:
        """Take in what was printed, and return the lines that are to be shown now."""
        *lines, rest = (self._unfinished + text).split("\n")
        self._unfinished = _last_state(rest) + ("\r" if rest.endswith("\r") else "")
        if len(self._unfinished) > _MAX_UNFINISHED:
            lines, self._unfinished = [*lines, rest], ""
        lines = list(map(_last_state, lines))
        count = 0
        while count < len(lines) and not self._held:
            self._rows_left -= self._rows_of(lines[count])
            if self._rows_left < 0:
                break
            count += 1
        if self._rows_left != float("inf"):
            self._shown += lines[:count]
        self._held.extend(lines[count:])
        self._held_count += len(lines) - count
        return _text_of(lines[:count])

    def unfold(self) -> str:
        """Return the lines that were held back, and hold none back from now on."""
        text, self._rows_left = _text_of(list(self._held)), float("inf")
        self._held.clear()
        return text

    def end(self) -> tuple[str, int, list[str]]:
        """Return the text still to be shown, the number of folded lines, and the last of them."""
        text = self.add("\n") if self._unfinished.strip() else ""
        is_short = len(self._held) <= _LAST_LINES + 1
        if is_short and sum(map(self._rows_of, self._held)) <= _LAST_LINES + 1:
            return text + self.unfold(), 0, []
        last = [_plain(line[:_MAX_QUOTED]) for line in list(self._held)[-_LAST_LINES:]]
        return text, self._held_count, last

    def _rows_of(self, line: str) -> int:
        return max(1, -(-len(_plain(line)) // self._width))


def _last_state(line: str) -> str:
    """Return what is left on the screen of a line that redraws itself with carriage returns."""
    return line.rstrip("\r").rpartition("\r")[2]


def _plain(line: str) -> str:
    return _ESCAPE_CODE.sub("", line).expandtabs()


def _text_of(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
