"""Noticing the files that a solution reads and writes, by standing in for `open`."""

from __future__ import annotations

import builtins
import io
import os
import stat
from binascii import crc32
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, update_wrapper
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import IO, Any
from weakref import WeakSet

from .libraries import is_library

_real_open = io.open
_LARGEST_HASHED = 1024 * 1024
_MOST_REPORTED = 2000


def stamp_of(path: str, content: bytes | None = None) -> str | None:
    """A text that changes when the file or folder does. None if there is none."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return _stamp_of_folder(path, status.st_mtime_ns)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_HASHED:
            return f"{status.st_size} at {status.st_mtime_ns}"
        if content is None:
            with _real_open(path, "rb") as stream:
                content = stream.read()
    except (OSError, ValueError):
        return None
    # By content, because two quick saves can share a time.
    return f"{len(content)} with {crc32(content)}"


@lru_cache(maxsize=32)
def _stamp_of_folder(path: str, _changed_at: int) -> str:
    """Not by the folder's own time, which a mere import changes when it makes `__pycache__`."""
    with os.scandir(path) as entries:
        # A package is stamped by its .dist-info, since an import may write inside the package.
        facts = [
            (entry.name, "." in entry.name and entry.stat(follow_symlinks=False).st_mtime_ns)
            for entry in entries
            if entry.name != "__pycache__"
        ]
    return f"folder with {crc32(ascii(sorted(facts)).encode())}"


class Opener:
    """Takes the place of `open`, and reports each of the user's files that passes through it.

    It is an object and not a function, so that a class which keeps it does not bind it.
    """

    def __init__(self) -> None:
        update_wrapper(self, _real_open)
        self.report: Callable[..., None] | None = None
        """Sends a message. Until it is set, this is just `open`."""
        self.redirect: Callable[[str], str] = lambda path: path
        """Gives the path to read in place of another."""
        self.unreported: set[str] = set()
        """The files that were reported already, or are not to be."""
        self._written: WeakSet[IO[Any]] = WeakSet()

    def __call__(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if self.report is None or not isinstance(file, (str, bytes, os.PathLike)):
            return _real_open(file, mode, *args, **options)
        path = os.fsdecode(file)
        if isinstance(mode, str) and "r" in mode:
            if (other := self.redirect(path)) != path:
                file = path = other
            self.note_read(os.path.abspath(path))
        writes = isinstance(mode, str) and not set(mode) <= set("rbtU")
        if writes:
            self.report("wrote", path=os.path.abspath(path))
        stream = _real_open(file, mode, *args, **options)
        if writes:
            self._written.add(stream)
        return stream

    def note_read(self, path: str, content: bytes | None = None) -> None:
        if self.report is None or path in self.unreported:
            return
        if content is None and (is_library(path) or path.startswith(("/dev/", "/proc/", "/sys/"))):
            return
        self.unreported.add(path)
        if len(self.unreported) <= _MOST_REPORTED:
            self.report("used", path=path, stamp=stamp_of(path, content))
        elif len(self.unreported) == _MOST_REPORTED + 1:  # one that will never be found unchanged
            self.report("used", path=path, stamp="one of too many")

    def flush(self) -> None:
        """Write out the files that were left open, as Python would when it ends."""
        for stream in list(self._written):
            with suppress(OSError, ValueError):
                stream.flush()


opener = Opener()


def install() -> None:
    """Called before any library is imported, since some keep `open` under a name of their own."""
    builtins.open = io.open = opener


def notice_code_loaded_by_path() -> None:
    """`runpy.run_path` and `spec_from_file_location` pass by both `open` and our importer."""
    open_code, get_code = io.open_code, SourceFileLoader.get_code

    def noted_open_code(path: str) -> IO[bytes]:
        opener.note_read(os.path.abspath(path))
        return open_code(path)

    def noted_get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = os.path.abspath(loader.path)
        if opener.report is None or is_library(path):
            return get_code(loader, name)
        source = loader.get_data(path)
        opener.note_read(path, source)
        return loader.source_to_code(source, loader.path)  # never a .pyc, which may be stale

    vars(io)["open_code"] = noted_open_code
    SourceFileLoader.get_code = noted_get_code  # type: ignore[method-assign, assignment]
