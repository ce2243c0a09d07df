"""What scripts and other people's functions share: they may fetch their input by themselves."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

from .interception import unobserved
from .programs import Program
from .tracking import STDIN
from .wire import Message

SAMPLE_NAME = re.compile(r"test|sample|ex[ae]mpl|demo|small|(?<![a-z])(ex|s|t)(?![a-z])", re.I)
_NOT_DATA = re.compile(r"session|cookie|token|^\.|\.(py\w?|toml|json|ini|cfg|ya?ml|md)$", re.I)
NEXT_ROUND = "\x1b]aoc;round\x07"
"""Printed between the rounds of a benchmark. A terminal shows nothing for it."""
_SCREEN = os.terminal_size((200, 50))


def may_be_data(path: str) -> bool:
    """Return whether a file could be an input or a sample, and is no code, setting or secret."""
    return not (path.startswith(("/etc/", "/usr/")) or _NOT_DATA.search(os.path.basename(path)))


def is_sample(path: str) -> bool:
    """Return whether a file is named as a puzzle's example."""
    return may_be_data(path) and bool(SAMPLE_NAME.search(os.path.basename(path)))


class ForeignProgram(Program):
    """A program that may open its input, or read standard input, and may print its answers."""

    _stdin: int | None = None
    _has_run = False
    _early_lines = 0
    """How many lines were printed before the input was opened."""
    _late_lines: int | None = None
    """How many were printed since a sample was opened, if they may be about it."""
    _first_late_lines: int | None = None
    """That count after the first round of a benchmark, which the later rounds repeat."""

    def hand_over_input(self) -> None:
        self._file: str | None = self.case["file"]
        if self._file is None:
            return
        self.importer.tracker.on_text_read = self.note_input_read
        self.importer.tracker.on_other_read = self._note_other_read
        self.rewind_stdin()
        self._output, self._write = sys.stdout, sys.stdout.write
        self._count_lines()

    def fix_width(self) -> None:
        """Give it a wide screen of a fixed size, so that no terminal wraps an answer's line."""
        os.environ["COLUMNS"] = str(_SCREEN.columns)
        real_size = os.get_terminal_size
        # Its standard output is a pipe, where the real function would raise.
        vars(os)["get_terminal_size"] = lambda fd=1, /: _SCREEN if fd == 1 else real_size(fd)

    def rewind_stdin(self) -> None:
        """Put the case's text on standard input, from its start."""
        if self._file is None:
            return
        self.close()
        with unobserved():
            self._stdin = os.open(self._file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        if self._stdin == 0:  # the last round closed it, as `open(0).read()` does
            self._stdin = os.dup(0)
        os.dup2(self._stdin, 0)
        os.set_inheritable(0, True)
        newline = None if sys.platform == "win32" else "\n"  # as Python opens it
        sys.stdin = os.fdopen(0, encoding="utf-8", newline=newline, closefd=False)

    def close(self) -> None:
        """Let go of the case's file."""
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        self._has_run = True
        return {} if value is None else super().answers(phase, value)

    def begin_again(self) -> None:
        """Prepare another round of a benchmark."""
        if self._has_run:
            self._first_late_lines = self.afterword()["late_lines"]
            sys.stdout.write(NEXT_ROUND)
        self.rewind_stdin()

    def afterword(self) -> Message:
        self._note_stdin_read()
        first = self._first_late_lines
        return {"late_lines": (self._late_lines or 0) if first is None else first}

    def note_input_read(self, path: str) -> None:
        if self._late_lines:  # the sample's results are printed, and the input's are to come
            self._late_lines = None
        if self._early_lines and not self._read_paths:
            self.report("early_output", lines=self._early_lines)
        super().note_input_read(path)

    def _note_stdin_read(self) -> None:
        if STDIN in self._read_paths or self._stdin is None:
            return
        if os.lseek(self._stdin, 0, os.SEEK_CUR):
            self.note_input_read(STDIN)

    def _note_other_read(self, path: str) -> None:
        if is_sample(path):
            self._note_stdin_read()
            self._late_lines = self._late_lines or 0
            self._count_lines()

    def _count_lines(self) -> None:
        """Wrap the output's `write` while its lines are in doubt. The wrapper removes itself."""
        stream, write = self._output, self._write

        def counting_write(text: str) -> int:
            self._note_stdin_read()
            lines = text.count("\n") if isinstance(text, str) else 0
            if self._late_lines is not None:
                self._late_lines += lines
            if not self._read_paths:
                self._early_lines += lines
            elif self._late_lines is None:
                vars(stream).pop("write", None)
            return write(text)

        vars(stream)["write"] = counting_write
