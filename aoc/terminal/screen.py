"""The screen, through which all output goes, and the styled lines that it shows.

It aligns its own columns, because importing rich's tables takes longer than all the rest of
`aoc run 4`.
"""

import errno
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from threading import RLock
from typing import NamedTuple, TextIO

from aoc.core.formatting import escape_controls, format_wait
from aoc.errors import OK, AocError, explain, worst

_ONE_CELL_EACH = re.compile("[ -~µ✓✗·★█░×±…─]*")
_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_PLAIN_SIGNS = {
    "✓": "ok", "✗": "X", "★": "*", "█": "#", "░": "-", "─": "-",
    "µ": "u", "×": "x", "±": "+-", "·": ".", "…": "...",
}  # fmt: skip
_GRACE_SECONDS = 1.0
"""The time for which a solution may go on printing to a closed pipe."""
_PROGRESS_WIDTH = 20
_VIRTUAL_TERMINAL_PROCESSING = 0x0004


class Span(NamedTuple):
    """A piece of text in one style."""

    text: str
    style: str = ""
    """A colour, `bold` or `dim`, or several with spaces between."""


Line = str | Span | Sequence["Line"]


class Screen:
    """The writer of all output, which adapts it to a terminal or a pipe.

    With `as_json`, standard output is kept for the JSON and all else goes to standard error.
    """

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.as_json = False
        self.empty_json: Mapping[str, object] = {}
        """The keys that the command's JSON has even when the command could not start."""
        self._closed_at: dict[TextIO, float] = {}
        self._bar_width = 0
        self._environment = environment
        self._lock = RLock()
        self._live: list[str] = []
        self._mid_line: TextIO | None = None
        _enable_escape_codes()

    @property
    def is_output_closed(self) -> bool:
        """Whether an output was a pipe that has been closed."""
        return bool(self._closed_at)

    @property
    def stream(self) -> TextIO:
        return sys.stderr if self.as_json else sys.stdout

    @property
    def is_terminal(self) -> bool:
        return self._is_terminal(self.stream)

    @property
    def has_colour(self) -> bool:
        return self._has_colour(self.stream)

    @property
    def width(self) -> int:
        return shutil.get_terminal_size((100, 24)).columns

    def measure(self, line: Line) -> int:
        """Return the number of terminal columns that the line takes."""
        return sum(cells(self._fitted(span.text, self.stream)) for span in _spans_of(line))

    def columns(self, rows: Sequence[Sequence[Line]], align: str) -> list[Line]:
        """Return the rows as lines whose cells line up. An empty column takes no room.

        `align` has `<` (left) or `>` (right) for each column, after the spaces to put before it.
        So `"  < >"` indents by two, and puts one space between a left and a right column:

            [["parse", "12 ms"],    ->    "  parse  12 ms"
             ["part 1", "3 s"]]           "  part 1   3 s"
        """
        layout = re.findall(r"( *)([<>])", align)
        sizes = [[self.measure(cell) for cell in row] for row in rows]
        widths = [max(column) for column in zip_longest(*sizes, fillvalue=0)]
        lines: list[Line] = []
        for row, row_sizes in zip(rows, sizes, strict=True):
            line: list[Line] = []
            for cell, size, width, (gap, side) in zip(row, row_sizes, widths, layout, strict=False):
                if width:
                    padding = " " * (width - size)
                    line += [gap, cell, padding] if side == "<" else [gap, padding, cell]
            lines.append(line)
        return lines

    def print(self, *lines: Line, stream: TextIO | None = None) -> None:
        stream = stream or self.stream
        self.write("".join(self._rendered(line, stream) + "\n" for line in lines), stream)

    def say(self, text: str, style: str = "", stream: TextIO | None = None) -> None:
        """Print prose, folded at spaces if it goes to a terminal."""
        stream = stream or self.stream
        lines = text.split("\n")
        if self._is_terminal(stream):
            lines = [piece for line in lines for piece in _folded(line, self.width)]
        self.print(*(Span(line, style) for line in lines), stream=stream)

    def warn(self, text: str) -> None:
        self.say(text, "yellow", sys.stderr)

    def error(self, error: AocError) -> None:
        with self._lock:
            self.say(error.cause, "red", sys.stderr)
            if error.remedy:
                self.say(error.remedy, "", sys.stderr)

    def show_notes(self, notes: Iterable[str]) -> None:
        """Show notes among the results that they are about."""
        for note in notes:
            self.say(note, "yellow")

    def conclude(
        self,
        notes: Iterable[str],
        problems: Iterable[AocError] = (),
        record: Mapping[str, object] | None = None,
        exit_code: int = OK,
    ) -> int:
        """End a command: show its notes and problems, and with `--json` print `record`.

        Returns the worst of `exit_code` and the problems' own codes.
        """
        for note in notes:
            self.warn(note)
        distinct = {str(problem): problem for problem in problems}
        for problem in distinct.values():
            self.error(problem)
        if self.as_json and record is not None:
            whole = {"schema": 1, **record, "errors": list(distinct)}
            self.write(json.dumps(whole) + "\n", sys.stdout)
        return worst([exit_code, *(problem.exit_code for problem in distinct.values())])

    def relay(self, text: str, to_stderr: bool) -> None:
        """Pass on a solution's own output, as it is."""
        stream = sys.stderr if to_stderr else self.stream
        if time.monotonic() - self._closed_at.get(stream, time.monotonic()) > _GRACE_SECONDS:
            raise OutputClosed
        with self._lock:
            self.clear_live()
            self._mid_line = None if text.endswith("\n") else stream
            _, returns, progress = text.rpartition("\n")[2].rstrip("\r").rpartition("\r")
            self._bar_width = cells(progress) if returns else 0
            self._send(text, stream)

    def write(self, text: str, stream: TextIO) -> None:
        """Write text that is already safe and styled, starting on a line of its own."""
        with self._lock:
            self.clear_live()
            if self._mid_line and text:
                # A progress bar is erased and not left behind, since it will draw itself again.
                erasure = f"\r{' ' * self._bar_width}\r"
                unfinished, self._mid_line = self._mid_line, None
                self._send(erasure if self._bar_width else "\n", unfinished)
            self._send(text, stream)

    def show_live(self, *lines: Line) -> bool:
        """Show lines below the rest, until the next output. Returns whether they could be shown.

        That takes a terminal, and no unfinished line on it, which may be a solution's prompt.
        """
        if not self.is_terminal or self._mid_line:
            return False
        width, height = shutil.get_terminal_size()
        live = [self._rendered(line, self.stream, width - 1) for line in lines[1 - height :]]
        self._replace_live(live)
        return True

    def clear_live(self) -> None:
        self._replace_live([])

    def _replace_live(self, live: list[str]) -> None:
        with self._lock:
            if live != self._live:
                text = self._erasure() + "\n".join(live)
                self._live = live
                self._send(text, self.stream)

    def _erasure(self) -> str:
        return "\r\x1b[K" + "\x1b[A\x1b[K" * (len(self._live) - 1) if self._live else ""

    def _is_terminal(self, stream: TextIO) -> bool:
        return stream.isatty() and self._environment.get("TERM") != "dumb"

    def _has_colour(self, stream: TextIO) -> bool:
        if self._environment.get("NO_COLOR"):
            return False
        is_forced = self._environment.get("FORCE_COLOR", "") not in ("", "0")
        return is_forced or self._is_terminal(stream)

    def _fitted(self, text: str, stream: TextIO) -> str:
        """Return the text with its controls escaped, in characters that the stream can encode."""
        text, encoding = escape_controls(text), stream.encoding or "utf-8"
        if text.isascii():
            return text
        for sign, plain in _PLAIN_SIGNS.items():
            if sign in text and not sign.encode(encoding, "ignore"):
                text = text.replace(sign, plain)
        return _encodable(text, stream)

    def _rendered(self, line: Line, stream: TextIO, width: int | None = None) -> str:
        pieces, colour = [], self._has_colour(stream)
        for span in _spans_of(line):
            text = self._fitted(span.text, stream)
            if width is not None:
                text = clipped(text, width)
                width -= cells(text)
            if colour and span.style and text:
                codes = ";".join(str(_CODES[name]) for name in span.style.split())
                text = f"\x1b[{codes}m{text}\x1b[0m"
            pieces.append(text)
        return "".join(pieces).rstrip(" ")

    def _send(self, text: str, stream: TextIO) -> None:
        """Write the text now.

        Callers note its effect on the screen beforehand, since a Ctrl-C that comes during the
        write is raised once the text has been shown.
        """
        try:
            stream.write(_encodable(text, stream))
            stream.flush()
        except OSError as error:
            # From here on, write nowhere: the work goes on, so that nothing is left half done.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
            self._closed_at[stream] = time.monotonic()
            # Windows reports a closed pipe as an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise explain(error, "write", "the output") from None


class OutputClosed(Exception):
    """The signal to stop a solution that goes on printing to a pipe that was closed."""


class Countdown:
    """A display of the seconds left, which is live in a terminal and printed once elsewhere."""

    def __init__(self, screen: Screen, before: str) -> None:
        self._screen, self._before, self._said = screen, before, False

    def __call__(self, seconds: float) -> None:
        line = [f"{self._before} ", Span(format_wait(seconds), "bold yellow")]
        if not self._screen.show_live(line) and not self._said:
            self._screen.print(line)
            self._said = True


def show_progress(screen: Screen, done: int, total: int, doing: str) -> None:
    filled = _PROGRESS_WIDTH * done // total
    meter = [Span("█" * filled, "cyan"), dim("░" * (_PROGRESS_WIDTH - filled))]
    screen.show_live([meter, f" {done}/{total}  ", dim(doing)])


def dim(text: str) -> Span:
    return Span(text, "dim")


def bold(text: str) -> Span:
    return Span(text, "bold")


def bar(share: float, width: int) -> str:
    """Return a bar that fills `share` of `width`. Any share above zero is visible."""
    return "█" * max(1, round(share * width)) if share > 0 else ""


def cells(text: str) -> int:
    """Return the number of terminal columns that `text` takes."""
    if _ONE_CELL_EACH.fullmatch(text):
        return len(text)

    from rich.cells import cell_len

    return cell_len(text)


def clipped(text: str, width: int) -> str:
    """Return the start of `text` that fits `width` columns."""
    text = text[: max(0, width) * 8]
    while text and cells(text) > width:
        text = text[: len(text) - max(1, (cells(text) - width) // 2)]
    return text


def _enable_escape_codes() -> None:
    """Have a console of Windows understand colours and cursor movements."""
    if sys.platform == "win32" and (os.isatty(1) or os.isatty(2)):
        import ctypes
        import msvcrt

        kernel, mode = ctypes.WinDLL("kernel32"), ctypes.c_ulong()
        for handle in (ctypes.c_void_p(msvcrt.get_osfhandle(number)) for number in (1, 2)):
            if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
                kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL_PROCESSING)


def _spans_of(line: Line) -> list[Span]:
    if isinstance(line, str):
        return [Span(line)]
    if isinstance(line, Span):
        return [line]
    return [span for piece in line for span in _spans_of(piece)]


def _encodable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _folded(line: str, width: int) -> list[str]:
    """Fold at spaces, but not inside a `command`, which the user may want to copy."""
    if len(line) <= width:
        return [line]
    pieces, indent = [""], " " * (len(line) - len(line.lstrip(" ")))
    for gap, word in re.findall(r"( *)((?:`[^`]*`|[^ ])+)", line):
        if pieces[-1] and len(pieces[-1] + gap + word) > width:
            pieces.append(indent + word)
        else:
            pieces[-1] += gap + word
    return pieces
