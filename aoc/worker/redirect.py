"""Giving the case's text to a solution that fetches its input by itself, with no file changed."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

from .files import opener
from .libraries import is_library
from .programs import Program
from .wire import Message

_NOT_AN_INPUT = re.compile(
    r"test|sample|example|demo|session|cookie|token|^\.|\.(py\w?|toml|json|ini|cfg|ya?ml|md)$", re.I
)
_real_stat = os.stat


class Redirected(Program):
    """A program that may open its input by a path of its own, or read standard input."""

    _stdin: int | None = None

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

    def rewind_stdin(self) -> None:
        if self._file is not None:
            self._stdin = os.open(self._file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            os.dup2(self._stdin, 0)
            newline = None if sys.platform == "win32" else "\n"  # as Python opens it
            sys.stdin = os.fdopen(0, encoding="utf-8", newline=newline, closefd=False)

    def close(self) -> None:
        """Let go of the case's file, in a process that goes on to other work."""
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def afterword(self) -> Message:
        if self._stdin is not None and os.lseek(self._stdin, 0, os.SEEK_CUR):
            self.note_input_read()
        return super().afterword()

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
        if name in self._names and not any(map(_exists, self._places(path))):
            return True
        # With no setting to say where the input is, it is the first data file that is opened.
        if self._is_guessing and opening and self._may_be_input(path):
            self._usual.add(_canonical(path))
            self._is_guessing = False
            return True
        return False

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


def _canonical(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))
