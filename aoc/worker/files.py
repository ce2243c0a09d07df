"""Stamps: short texts that change when a file or a folder does."""

from __future__ import annotations

import os
import stat
from binascii import crc32
from functools import lru_cache
from io import FileIO

from .libraries import is_library

ANY_FOLDER = "a folder"
"""The stamp of a folder of which only the existence matters."""
_MAX_HASHED_BYTES = 1024 * 1024


def stamp_of(path: str, content: bytes | None = None) -> str | None:
    """Return the stamp of a file or a folder, or None if there is none."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return _stamp_of_folder(path, status.st_mtime_ns)
        is_small_file = stat.S_ISREG(status.st_mode) and status.st_size <= _MAX_HASHED_BYTES
        if not is_small_file or is_library(path):
            return f"{status.st_size} at {status.st_mtime_ns}"
        if content is None:
            with FileIO(path) as stream:
                content = stream.readall()
    except (OSError, ValueError):
        return None
    # By content, because two quick saves can share a time.
    return f"{len(content)} with {crc32(content)}"


def has_stamp(path: str, stamp: str | None) -> bool:
    """Return whether the file or folder is still as it was when it got this stamp."""
    return os.path.isdir(path) if stamp == ANY_FOLDER else stamp_of(path) == stamp


@lru_cache(maxsize=32)
def _stamp_of_folder(path: str, _changed_at: int) -> str:
    """Stamp a folder by its entries, since a mere import changes its time by making __pycache__."""
    with os.scandir(path) as entries:
        # A package is stamped by its .dist-info, since an import may write inside the package.
        facts = [
            (entry.name, "." in entry.name and entry.stat(follow_symlinks=False).st_mtime_ns)
            for entry in entries
            if entry.name != "__pycache__"
        ]
    return f"folder with {crc32(ascii(sorted(facts)).encode())}"
