"""Reporting the files that a solution uses, and sending each of its paths through the overlay."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from .files import ANY_FOLDER, UNREAD_NS, file_fingerprint, is_library
from .interception import APPEND, LIST, LOOK, READ, WRITE, Handler, unobserved
from .overlay import overlay_for

if TYPE_CHECKING:
    from .messages import JobSpec, Report


STDIN = "<stdin>"
"""The name under which a reading of standard input is reported."""
UNSEEN = "<unseen>"
"""The name for a reading of the text by another program or by compiled code."""
_STDIN_PATHS = ("/dev/stdin", "/dev/fd/0")
_SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/")
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_MAX_REPORTED = 2000
_MAX_PATH_LENGTH = 1000


class FileTracker(Handler):
    """The observer of one job's files.

    It reports a file by its `real` path, the user's own, even if the overlay sends the call to
    another `place`.
    """

    def __init__(self, job: JobSpec, report: Report) -> None:
        self._job, self._report = job, report
        self.overlay = overlay_for(job["files"], self._note_refusal)
        self.on_text_read: Callable[[str], None] = lambda _: None
        """The callback for the path by which the solution has opened the case's text."""
        self.on_other_read: Callable[[str], None] = lambda _: None
        """The callback for the path of any other file that it has opened."""
        self._text_file = job["files"].get("text_file")
        self._text_fingerprint = job["files"].get("text_fingerprint")
        self._text_paths = set(job["files"].get("text_paths", ()))
        self.has_refused = False
        """Whether the job was kept from changing a file, and so will be run again in a copy."""
        self._used: set[str] = set()
        self._probed: dict[str, object] = {}
        self._written: dict[str, int] = {}

    @property
    def has_written(self) -> bool:
        return bool(self._written)

    def scratch_folder(self) -> str:
        """Return the job's temporary folder, which is made now if need be. `aoc` removes it."""
        if "scratch" not in self._job:
            from tempfile import mkdtemp

            with unobserved():
                self._job["scratch"] = os.path.realpath(mkdtemp(prefix="aoc-"))
            self._report({"message": "scratch", "path": self._job["scratch"]})
        return self._job["scratch"]

    def path(self, path: str, access: int) -> str:
        """Report what a call does with the path, and return the path that it is to use."""
        if path in _STDIN_PATHS and self._text_file and access == READ:
            self.on_text_read(STDIN)
            return self._text_file
        absolute = os.path.abspath(path)
        real = self.overlay.real(absolute)
        if _is_system_path(real):
            return path if real == absolute else real
        place = self.overlay.locate(absolute, access)
        # The job does not depend on a file that it has written itself.
        if not self._written.get(real, 0) & WRITE:
            if access & READ:
                self._note_read(real, place)
            elif not access & (WRITE | APPEND):
                self._note_probe(real, place, lists=access == LIST)
            if not access & (WRITE | APPEND) and not os.path.lexists(place):
                self._note_missing(real, None if os.path.isabs(path) else path)
        if access & (WRITE | APPEND):
            self._note_write(real, place, access)
        return path if place == absolute else place

    def command(self, words: list[str], folder: str) -> list[str]:
        """Note the files that a command names, since what it opens cannot be seen from here."""
        if not words or (words[0] == sys.executable and "multiprocessing" in " ".join(words)):
            return words
        self._report({"message": "started_program"})
        for word in words:
            for name in {word, *(piece.strip("'\"<>;") for piece in word.split())}:
                absolute = os.path.abspath(os.path.join(folder, name))
                if len(name) < _MAX_PATH_LENGTH and os.path.isfile(absolute):
                    self._note_named_file(absolute)
        first = self._with_program_located(words[0], folder)
        return [self.overlay.command_word(word) for word in (first, *words[1:])]

    def import_folder(self, folder: str) -> str:
        """Return a folder of the import path as the solution is to know it."""
        if not os.path.isabs(folder) or _is_system_path(os.path.join(folder, "")):
            return folder
        return self.overlay.locate(folder, LOOK)

    def source_of(self, path: str) -> bytes:
        """Return the source of a module that is about to be run, and report the file as used."""
        with unobserved():
            absolute = os.path.abspath(path)
            real, place = self.overlay.real(absolute), self.overlay.locate(absolute, READ)
            with open(place, "rb") as stream:
                source = stream.read()
            if real not in self._written:
                self._note_used(real, place, file_fingerprint(place, source))
        # PowerShell's `>` saves UTF-16, which Python cannot compile.
        return source.decode("utf-16").encode() if source.startswith(_UTF16_BOMS) else source

    def note_missing_module(self, name: str, folders: list[str]) -> None:
        """Note where a module was looked for in vain, since it may appear there later."""
        for folder in map(self.overlay.real, folders):
            if not _is_system_path(os.path.join(folder, "")) and os.path.isdir(folder):
                for path in (os.path.join(folder, name + end) for end in (".py", "")):
                    self._note_probe(path, path, lists=False)

    def _note_refusal(self, path: str) -> None:
        self.has_refused = True
        self._report({"message": "refused", "path": path})

    def _note_read(self, real: str, place: str) -> None:
        if real in self._text_paths:  # Fingerprinting it would change its access time.
            return self.on_text_read(real)
        fingerprint = file_fingerprint(place)
        self._note_used(real, place, fingerprint)
        is_text = fingerprint is not None and fingerprint == self._text_fingerprint
        return self.on_text_read(real) if is_text else self.on_other_read(real)

    def _with_program_located(self, word: str, folder: str) -> str:
        """Note the program that a command begins with. One that a copy lacks gets its real path."""
        from shutil import which

        name = word.partition(" ")[0]
        if not os.path.dirname(name):
            if found := which(name):
                self._note_named_file(os.path.abspath(found))
            return word
        absolute = os.path.abspath(os.path.join(folder, name))
        real = self.overlay.real(absolute)
        if real == absolute or os.path.lexists(absolute) or not os.path.isfile(real):
            return word
        return real + word[len(name) :] if name == word or " " not in real else word

    def _note_named_file(self, absolute: str) -> None:
        real = self.overlay.real(absolute)
        if real in self._text_paths:
            if self.overlay.locate(absolute, READ) == absolute:
                self.on_text_read(real)
        elif not _is_system_path(real) and real not in self._written:
            self._note_probe(real, real, lists=False)

    def _note_used(self, real: str, place: str, fingerprint: str | None) -> None:
        if real in self._used or (place != real and fingerprint != file_fingerprint(real)):
            return
        self._used.add(real)
        if len(self._used) <= _MAX_REPORTED:
            fingerprint = ANY_FOLDER if os.path.isdir(place) else fingerprint
            self._report({"message": "used", "path": real, "fingerprint": fingerprint})
        elif len(self._used) == _MAX_REPORTED + 1:
            # No file has this fingerprint, so the result will never be taken from the cache.
            self._report({"message": "used", "path": real, "fingerprint": "one of too many"})

    def _note_probe(self, real: str, place: str, lists: bool) -> None:
        """Report a look at a path, and again if it changes: a solution may wait for a file."""
        if real in self._text_paths or len(self._probed) > _MAX_REPORTED:
            return
        seen = None
        with suppress(OSError):
            status = os.stat(place)
            seen = status.st_size, status.st_mtime_ns
        if lists or self._probed.get(real, "nothing yet") != seen:
            self._probed[real] = seen
            is_any_folder = os.path.isdir(real) and not lists
            fingerprint = ANY_FOLDER if is_any_folder else file_fingerprint(real)
            self._report({"message": "probed", "path": real, "fingerprint": fingerprint})

    def _note_missing(self, real: str, relative: str | None) -> None:
        if len(self._used) + len(self._probed) <= _MAX_REPORTED:
            self._report({"message": "missing", "path": real, "relative": relative})

    def _note_write(self, real: str, place: str, access: int) -> None:
        before = self._written.get(real, 0)
        self._written[real] = before | access
        if before & WRITE or before == self._written[real]:
            return
        if place != real and real in self._text_paths and self._job["files"].get("shows_reading"):
            with suppress(OSError):  # This is the last chance to see that another program read it.
                if not before and os.stat(place).st_atime_ns > UNREAD_NS:
                    self.on_text_read(UNSEEN)
        if place == real:
            old, appends = file_fingerprint(real), not access & WRITE
            self._report({"message": "wrote", "path": real, "before": old, "appends": appends})


def _is_system_path(path: str) -> bool:
    is_device = path.startswith(_SYSTEM_FOLDERS) and not path.startswith("/dev/shm/")
    return is_device or is_library(path)
