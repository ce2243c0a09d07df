"""The tool's own records: versioned JSON files, and locks between processes."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.errors import SetupError, explain

_VERSION = 1
T = TypeVar("T")


def load(path: Path, build: Callable[[dict[str, Any]], T], remedy: str) -> T | None:
    """Return what `build` makes of the record at `path`, or None if there is no such file.

    A damaged record, or one that `build` rejects, raises a SetupError with this remedy.
    """
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise explain(error, "read", display_path(path)) from None
    try:
        record = json.loads(data)
        if expect(record["version"], int) <= _VERSION:
            return build(record)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _Damaged(f"{display_path(path)} is damaged, and was left as it is.", remedy) from None
    raise SetupError(
        f"{display_path(path)} was written by a newer aoc-runner.", "Upgrade aoc-runner."
    )


def load_cache(path: Path, build: Callable[[dict[str, Any]], T]) -> T | None:
    """Load a record that the site can give us again, so that a damaged one counts as none."""
    try:
        return load(path, build, "")
    except _Damaged:
        return None


def save(path: Path, record: dict[str, Any], *, private: bool = True) -> None:
    text = json.dumps({"version": _VERSION, **record}, indent=1) + "\n"
    files.replace(path, text.encode(), private=private)


def expect(value: object, kind: type[T]) -> T:
    """Return `value` if it is a `kind`, and otherwise reject the record that is being built."""
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def expect_number(value: Any) -> float:
    """Return `value` if it is finite and not negative, and otherwise reject the record."""
    if not 0 <= value < float("inf"):
        raise ValueError("expected a finite number")
    return float(value)


def locked(path: Path) -> AbstractContextManager[None]:
    """Keep other processes from one of the tool's own records, by a lock beside it."""
    return files.holding(path.with_name(path.name + ".lock"), path)


class _Damaged(SetupError):
    """The error for a record that cannot be understood."""
