"""Giving the case's text to a solution that fetches its input by itself, with no file changed."""

from __future__ import annotations

import os
import re
import sys
from io import FileIO
from typing import Any

from .files import opener
from .libraries import is_library
from .programs import Program
from .wire import Message

SAMPLE_NAME = re.compile(r"test|sample|ex[ae]mpl|demo|small|(?<![a-z])(ex|s|t)(?![a-z])", re.I)
_NOT_DATA = re.compile(r"session|cookie|token|^\.|\.(py\w?|toml|json|ini|cfg|ya?ml|md)$", re.I)
NEXT_ROUND = "\x1b]aoc;round\x07"
"""Printed between the rounds of a benchmark. A terminal shows nothing for it."""
_real_stat = os.stat


class Redirected(Program):
    """A program that may open its input by a path of its own, or read standard input."""

    _stdin: int | None = None
    _has_run = False
    _early_lines = 0
    """How many lines were printed before the input was opened."""
    _late_lines: int | None = None
    """How many were printed since a sample was opened, if they may be about it."""
    _first_counts: Message | None = None
    """Those two as they were after the first round, which the later rounds repeat."""

    def hand_over_input(self) -> None:
        self._file: str | None = self.case["file"]
        if self._file is None:
            return
        self._usual = {_canonical(path) for path in (self._file, *self.fields["input_paths"])}
        self._names = {os.path.basename(path) for path in self.fields["input_paths"]}
        self._is_guessing: bool = self.fields["guesses_input_path"]
        opener.redirect = self._to_read
        opener.unreported.add(self._file)
        os.stat = self._stat
        self.rewind_stdin()
        self._output, self._write = sys.stdout, sys.stdout.write
        self._count_lines()

    def rewind_stdin(self) -> None:
        if self._file is not None:
            if self._stdin is not None:
                os.close(self._stdin)
            self._stdin = os.open(self._file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            if self._stdin == 0:  # the last round closed it, as `open(0).read()` does
                self._stdin = os.dup(0)
            os.dup2(self._stdin, 0)
            newline = None if sys.platform == "win32" else "\n"  # as Python opens it
            sys.stdin = os.fdopen(0, encoding="utf-8", newline=newline, closefd=False)

    def close(self) -> None:
        """Let go of the case's file, in a process that goes on to other work."""
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        self._has_run = True
        return {} if value is None else super().answers(phase, value)

    def begin_again(self) -> None:
        """Called on each load but the first."""
        if self._has_run:
            self._first_counts = self._first_counts or self._counts()
            sys.stdout.write(NEXT_ROUND)
        self.rewind_stdin()

    def afterword(self) -> Message:
        return {**super().afterword(), **(self._first_counts or self._counts())}

    def _counts(self) -> Message:
        self._note_stdin_read()
        early_lines = self._early_lines if self._has_read_input else 0
        return {"early_lines": early_lines, "late_lines": self._late_lines or 0}

    def note_input_read(self) -> None:
        if self._late_lines:  # the sample's results are printed, and the input's are to come
            self._late_lines = None
        super().note_input_read()

    def _note_stdin_read(self) -> None:
        if self._has_read_input or self._stdin is None:
            return
        if os.lseek(self._stdin, 0, os.SEEK_CUR):
            self.note_input_read()

    def _count_lines(self) -> None:
        """Stand in for the output's `write` while its lines are in doubt, and then cost nothing."""
        stream, write = self._output, self._write

        def counting_write(text: str) -> int:
            self._note_stdin_read()
            lines = text.count("\n") if isinstance(text, str) else 0
            if self._late_lines is not None:
                self._late_lines += lines
            if not self._has_read_input:
                self._early_lines += lines
            elif self._late_lines is None:
                vars(stream).pop("write", None)
            return write(text)

        vars(stream)["write"] = counting_write

    def _to_read(self, path: str) -> str:
        assert self._file is not None
        if path in ("/dev/stdin", "/dev/fd/0") or self._is_input(path, opening=True):
            self.note_input_read()
            return self._file
        if self._is_sample(path):
            self._note_stdin_read()
            self._late_lines = self._late_lines or 0
            self._count_lines()
        return self._located(path)

    def _stat(self, path: Any, *args: Any, **options: Any) -> os.stat_result:
        """Lets a check that the input exists pass, although it is somewhere else."""
        try:
            return _real_stat(path, *args, **options)
        except FileNotFoundError:
            if not isinstance(path, (str, os.PathLike)) or self._file is None:
                raise
            if not self._is_input(os.fsdecode(path), opening=False):
                raise
        return _real_stat(self._file)

    def _is_input(self, path: str, opening: bool) -> bool:
        if any(_canonical(place) in self._usual for place in self._places(path)):
            return True
        name = os.path.basename(path)
        found = next(filter(_exists, self._places(path)), None)
        is_named_so = self._is_named_as_input(name) and self._may_be_input(path)
        if found is None and (name in self._names or (opening and is_named_so)):
            return True
        if found and opening and self._is_copy_of_input(found):
            return True
        if opening and is_named_so and self.fields["guesses_input_path"]:
            self._is_guessing = False
            return True
        # With no setting to say where the input is, it is the first data file that is opened.
        if self._is_guessing and opening and self._may_be_input(path):
            self._usual.add(_canonical(path))
            self._is_guessing = False
            return True
        return False

    def _is_named_as_input(self, name: str) -> bool:
        """Whether it is called `input` or is named for this day, and for no other."""
        numbers = {int(number) for number in re.findall("[0-9]+", name)}
        year, day = self.fields["puzzle"]
        is_this_days = numbers <= {year, day} or not day
        has_data_suffix = os.path.splitext(name)[1] in ("", ".txt", ".in")
        return is_this_days and has_data_suffix and ("input" in name.lower() or day in numbers)

    def _is_copy_of_input(self, path: str) -> bool:
        """As where each part has an input file of its own."""
        own = next(filter(_exists, self.fields["input_paths"]), None)
        if own is None or not 0 < _real_stat(path).st_size == _real_stat(own).st_size:
            return False
        return self._may_be_input(path) and _content(path) == _content(own)

    def _may_be_input(self, path: str) -> bool:
        return not SAMPLE_NAME.search(os.path.basename(path)) and _is_data(path)

    def _is_sample(self, path: str) -> bool:
        return bool(SAMPLE_NAME.search(os.path.basename(path))) and _is_data(path)

    def _located(self, path: str) -> str:
        return next(filter(_exists, self._places(path)), path)

    def _places(self, path: str) -> list[str]:
        """Its owner may run it from any folder above it, so a missing path is looked for there."""
        if os.path.isabs(path) or _exists(path):
            return [path]
        return [path, *(os.path.join(folder, path) for folder in self.fields["folders_above"])]


def _is_data(path: str) -> bool:
    whole = os.path.abspath(path)
    if is_library(whole) or whole.startswith(("/dev/", "/proc/", "/sys/", "/etc/", "/usr/")):
        return False
    return not _NOT_DATA.search(os.path.basename(path))


def _exists(path: str) -> bool:
    try:
        _real_stat(path)
    except (OSError, ValueError):
        return False
    return True


def _content(path: str) -> bytes:
    with FileIO(path) as stream:  # not by `open`, which leads back here
        return stream.readall()


def _canonical(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))
