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

_NOT_AN_INPUT = re.compile(
    r"test|sample|ex[ae]mpl|demo|small|(?<![a-z])(ex|s|t)(?![a-z])|session|cookie|token|^\.|"
    r"\.(py\w?|toml|json|ini|cfg|ya?ml|md)$",
    re.I,
)
_real_stat = os.stat


class Redirected(Program):
    """A program that may open its input by a path of its own, or read standard input."""

    _stdin: int | None = None
    _early_lines = 0
    """How many lines were printed before the input was opened."""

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
        self._count_early_lines()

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

    def afterword(self) -> Message:
        self._note_stdin_read()
        early_lines = self._early_lines if self._has_read_input else 0
        return {**super().afterword(), "early_lines": early_lines}

    def _note_stdin_read(self) -> None:
        if self._stdin is not None and os.lseek(self._stdin, 0, os.SEEK_CUR):
            self.note_input_read()

    def _count_early_lines(self) -> None:
        """Stand in for the output's `write` until the input is read, and cost nothing after."""
        stream, write = sys.stdout, sys.stdout.write

        def counting_write(text: str) -> int:
            self._note_stdin_read()
            if self._has_read_input:
                vars(stream).pop("write", None)
            elif isinstance(text, str):
                self._early_lines += text.count("\n")
            return write(text)

        vars(stream)["write"] = counting_write

    def _to_read(self, path: str) -> str:
        assert self._file is not None
        if path in ("/dev/stdin", "/dev/fd/0") or self._is_input(path, opening=True):
            self.note_input_read()
            return self._file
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
        whole = os.path.abspath(path)
        if is_library(whole) or whole.startswith(("/dev/", "/proc/", "/sys/", "/etc/", "/usr/")):
            return False
        return not _NOT_AN_INPUT.search(os.path.basename(path))

    def _located(self, path: str) -> str:
        return next(filter(_exists, self._places(path)), path)

    def _places(self, path: str) -> list[str]:
        """Its owner may run it from any folder above it, so a missing path is looked for there."""
        if os.path.isabs(path) or _exists(path):
            return [path]
        return [path, *(os.path.join(folder, path) for folder in self.fields["folders_above"])]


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
