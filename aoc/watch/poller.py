"""Noticing saves, by polling the few files that a run used.

The system's own notifications are tied to folders. They miss a file behind a link, and all that
happens in a folder which was removed and made again.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from aoc.worker.files import ANY_FOLDER, file_fingerprint, state_of

_SETTLE_SECONDS = 0.003
"""The longest gap between the several steps of an editor's save."""
_MAX_POLLING_SHARE = 0.05


class Save(NamedTuple):
    """A write to a tracked file."""

    path: str
    differs: bool
    """Whether the content has changed."""


class FilePoller:
    """The files that are tracked, and what each was like when it was last seen."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, str | None]] = {}
        """Each file's status at the last poll, and the fingerprint of what was read."""
        self._listings: dict[str, tuple[Callable[[], object], object]] = {}
        self._ignored: set[str] = set()
        self._next_poll = 0.0

    def track(self, path: str) -> None:
        """Track a file from the content that it has now."""
        self._seen[path] = state_of(path), file_fingerprint(path)

    def track_from(self, path: str, fingerprint: str | None) -> None:
        """Track a file from the content that a run read, which may be out of date already."""
        if path not in self._seen and path not in self._ignored and fingerprint != ANY_FOLDER:
            status = state_of(path)
            is_current = file_fingerprint(path) == fingerprint
            self._seen[path] = (status if is_current else "out of date"), fingerprint

    def track_listing(self, folder: str, listing: Callable[[], object]) -> None:
        """Track a folder, which counts as saved when `listing` returns something new."""
        self._listings[folder] = listing, listing()

    def ignore(self, path: str) -> None:
        """Stop tracking a file that the run itself writes, which must not start the next run."""
        self._ignored.add(path)
        self._seen.pop(path, None)

    def poll(self, at_once: bool = False) -> list[Save]:
        """Return the saves since the last poll. Slow polls are spaced out, unless `at_once`."""
        started = time.monotonic()
        if started < self._next_poll and not at_once:
            return []
        touched = [path for path, (status, _) in self._seen.items() if state_of(path) != status]
        saves = []
        for folder, (listing, before) in list(self._listings.items()):
            if listing() != before:
                self.track_listing(folder, listing)
                saves.append(Save(folder, True))
        self._next_poll = started + (time.monotonic() - started) / _MAX_POLLING_SHARE
        if touched:
            _wait_until_stable(touched)
        for path in touched:
            before = self._seen[path][1]
            self.track(path)
            saves.append(Save(path, self._seen[path][1] != before))
        return saves


def _wait_until_stable(paths: list[str]) -> None:
    for _ in range(20):
        before = list(map(state_of, paths))
        # A file that is gone or empty is most likely about to be written.
        have_content = all(state and state.size for state in before)
        time.sleep(_SETTLE_SECONDS if have_content else 10 * _SETTLE_SECONDS)
        if before == list(map(state_of, paths)):
            return
