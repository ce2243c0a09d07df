"""The tool's own records: versioned JSON files, and locks between processes."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from aoc.errors import NotNow, SetupError, explain
from aoc.storage import files
from aoc.storage.text import shown

VERSION = 1
_LOCK_PATIENCE = 60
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
        raise explain(error, "read", shown(path)) from None
    try:
        record = json.loads(data)
        if expect(record["version"], int) <= VERSION:
            return build(record)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Damaged(f"{shown(path)} is damaged, and was left as it is.", remedy) from None
    raise SetupError(f"{shown(path)} was written by a newer aoc-runner.", "Upgrade aoc-runner.")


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


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes from `path`. The system frees the lock if its holder is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(path.name + ".lock"))
    try:
        files.make_private_folder(path.parent)
        # In short naps, because on Windows Ctrl-C does not end a blocking wait.
        lock.acquire(_LOCK_PATIENCE, poll_interval=0.02)
    except Timeout:
        raise NotNow(
            f"Another aoc has held {shown(path)} for a minute.", "Resume or end it, and try again."
        ) from None
    except OSError as error:
        raise explain(error, "write in", shown(path.parent)) from None
    try:
        yield
    finally:
        lock.release()
