"""Saves that change only comments or layout, after which a run and its answer still hold."""

import ast
import warnings
from functools import lru_cache

from aoc.core.files import content_of
from aoc.worker.files import file_fingerprint


class Edits:
    """The sources that runs have read, by which a later save can be compared with them."""

    def __init__(self) -> None:
        self._sources: dict[tuple[str, str | None], bytes] = {}
        self._read_as_text: set[tuple[str, str | None]] = set()

    def remember(self, path: str, fingerprint: str | None) -> None:
        """Keep a Python file's source, if it still is as it was when it had this fingerprint."""
        if path.endswith(".py") and (path, fingerprint) not in self._sources:
            source = content_of(path)
            if file_fingerprint(path, source) == fingerprint:
                self._sources[path, fingerprint] = source

    def note_read_as_text(self, path: str, fingerprint: str | None) -> None:
        """Note that a solution reads this version of the file, so its comments may count."""
        self._read_as_text.add((path, fingerprint))

    def fingerprint_now(self, path: str, fingerprint: str | None) -> str | None:
        """Return the file's present fingerprint if it has the same code, and else the one given."""
        source = content_of(path) if (path, fingerprint) in self._sources else b""
        is_same = self._moved_lines(path, fingerprint, source) is not None
        return file_fingerprint(path, source) if is_same else fingerprint

    def line_now(self, path: str, fingerprint: str | None, line: int) -> int:
        """Return where a line of the file, as it was read, is now."""
        source = content_of(path) if (path, fingerprint) in self._sources else b""
        return (self._moved_lines(path, fingerprint, source) or {}).get(line, line)

    def _moved_lines(
        self, path: str, fingerprint: str | None, source: bytes
    ) -> dict[int, int] | None:
        old = self._sources.get((path, fingerprint))
        if old is None or (path, fingerprint) in self._read_as_text:
            return None
        return {} if old == source else _line_moves(old, source)


@lru_cache(maxsize=16)
def _line_moves(old: bytes, new: bytes) -> dict[int, int] | None:
    """Return the new number of each line of code, or None if the code itself differs."""
    try:
        with warnings.catch_warnings(action="ignore"):
            before, after = ast.parse(old), ast.parse(new)
        if ast.dump(before) != ast.dump(after):
            return None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    moves: dict[int, int] = {}
    for one, other in zip(ast.walk(before), ast.walk(after), strict=True):
        if hasattr(one, "lineno"):
            moves.setdefault(one.lineno, getattr(other, "lineno", 0))
    return moves
