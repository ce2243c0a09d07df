"""Noticing saves, by looking at the few files that a run used.

The system's own notifications are tied to folders. They miss a file behind a link, and all that
happens in a folder which was removed and made again.
"""

import os
import time
from collections.abc import Callable
from typing import NamedTuple

from aoc.worker.files import ANY_FOLDER, file_fingerprint

_SETTLING = 0.003
"""An editor's save is several steps, which come closer together than this many seconds."""
_SHARE_OF_TIME = 0.05


class Save(NamedTuple):
    path: str
    differs: bool
    """False if it was saved with the content that it had."""


class Saves:
    """The files that are followed, and what each was like when it was last seen."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, str | None]] = {}
        """By path, its status when it was last looked at, and the fingerprint of what was read."""
        self._listings: dict[str, tuple[Callable[[], object], object]] = {}
        self._ignored: set[str] = set()
        self._next_look = 0.0

    def clear(self) -> None:
        self._seen, self._listings, self._ignored = {}, {}, set()

    def follow(self, path: str) -> None:
        """From the content that it has now."""
        self._seen[path] = _status(path), file_fingerprint(path)

    def follow_from(self, path: str, fingerprint: str | None) -> None:
        """From the content that a run read, which may be out of date already."""
        if path not in self._seen and path not in self._ignored and fingerprint != ANY_FOLDER:
            status = _status(path)
            self._seen[path] = (
                status if file_fingerprint(path) == fingerprint else "out of date",
                fingerprint,
            )

    def follow_listing(self, folder: str, listing: Callable[[], object]) -> None:
        """The folder counts as saved when `listing` gives something new."""
        self._listings[folder] = listing, listing()

    def ignore(self, path: str) -> None:
        """A file that the run itself writes must not start the next one."""
        self._ignored.add(path)
        self._seen.pop(path, None)

    def news(self, at_once: bool = False) -> list[Save]:
        """The saves since the last look. Among very many files, looks are spaced out."""
        started = time.monotonic()
        if started < self._next_look and not at_once:
            return []
        touched = [path for path, (status, _) in self._seen.items() if _status(path) != status]
        saves = []
        for folder, (listing, before) in list(self._listings.items()):
            if listing() != before:
                self.follow_listing(folder, listing)
                saves.append(Save(folder, True))
        self._next_look = started + (time.monotonic() - started) / _SHARE_OF_TIME
        if touched:
            _settle(touched)
        for path in touched:
            before = self._seen[path][1]
            self.follow(path)
            saves.append(Save(path, self._seen[path][1] != before))
        return saves


def _settle(paths: list[str]) -> None:
    for _ in range(20):
        before = list(map(_status, paths))
        # A file that is gone or empty is most likely about to be written.
        time.sleep(_SETTLING if all(status and status[0] for status in before) else 10 * _SETTLING)
        if before == list(map(_status, paths)):
            return


def _status(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
