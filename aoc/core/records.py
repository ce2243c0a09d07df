"""The tool's own records: versioned JSON files, and locks between processes."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.errors import SetupError, explain

VERSION = 1
T = TypeVar("T")


class Damaged(SetupError):
    """A record that cannot be understood."""


def load(path: Path, build: Callable[[dict[str, Any]], T], remedy: str) -> T | None:
    """What `build` makes of the record, or None if there is none."""
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise explain(error, "read", display_path(path)) from None
    try:
        record = json.loads(data)
        if expect(record["version"], int) <= VERSION:
            return build(record)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Damaged(f"{display_path(path)} is damaged, and was left as it is.", remedy) from None
    raise SetupError(
        f"{display_path(path)} was written by a newer aoc-runner.", "Upgrade aoc-runner."
    )


def load_cache(path: Path, build: Callable[[dict[str, Any]], T]) -> T | None:
    """As `load`, for what the site can tell us again: a damaged copy counts as none."""
    try:
        return load(path, build, "")
    except Damaged:
        return None


def save(path: Path, record: dict[str, Any], *, private: bool = True) -> None:
    text = json.dumps({"version": VERSION, **record}, indent=1) + "\n"
    files.replace(path, text.encode(), private=private)


def expect(value: object, kind: type[T]) -> T:
    """For `build` functions: `value`, if it is a `kind`."""
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def expect_number(value: Any) -> float:
    """For `build` functions: `value`, if it is a finite number from zero up."""
    if not 0 <= value < float("inf"):
        raise ValueError("expected a finite number")
    return float(value)


def locked(path: Path) -> AbstractContextManager[None]:
    """Keep other processes from one of the tool's own records, by a lock beside it."""
    return files.holding(path.with_name(path.name + ".lock"), path)
