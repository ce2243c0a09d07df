"""Reporting the files that a solution uses, and sending each of its paths through the overlay.

A report takes far longer than a call such as `os.path.exists`. So only a job's first few uses are
reported at once. The rest wait for `flush`, which is called a few times a second and at the end.
"""

from __future__ import annotations

import _thread
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING, TypeVar

from . import stopwatch
from .files import ANY_FOLDER, FileState, encoding_of, file_fingerprint, is_library, state_of
from .overlay import APPEND, ENTER, LIST, LOOK, READ, WRITE, overlay_for
from .wire import DUMMY_TOKEN

if TYPE_CHECKING:
    from .messages import JobSpec, Report, Use

    _Facts = dict[str, str | None]


STDIN = "<stdin>"
"""The name under which a reading of standard input is reported."""
_STDIN_PATHS = ("/dev/stdin", "/dev/fd/0")
_DEVICES = ("/dev/", "/proc/", "/sys/", "\\\\.\\")
_REPORTED_AT_ONCE, _MAX_REPORTED = 20, 2000
_MAX_PATH_LENGTH = 1000
_NO_FILES_FINGERPRINT = "unknown"
"""A fingerprint that no file has, so that the result is never taken from the cache."""
_T = TypeVar("_T")
unobserved_threads: set[int] = set()


@contextmanager
def unobserved() -> Iterator[None]:
    """Let this thread use files in the block without the tracker seeing them."""
    thread = _thread.get_ident()
    was_unobserved = thread in unobserved_threads
    unobserved_threads.add(thread)
    try:
        yield
    finally:
        if not was_unobserved:
            unobserved_threads.discard(thread)


class FileTracker:
    """The observer of one job's files.

    It reports a file by its `real` path, the user's own, even if the overlay sends the call to
    another `place`. `variables` are those that every program must get.
    """

    def __init__(self, job: JobSpec, report: Report, variables: dict[str, str]) -> None:
        self._job, self._send, self.variables = job, report, variables
        self.overlay = overlay_for(job)
        self.swapped_names = tuple(map(os.path.basename, job["place"]["substituted"]))
        self.looks: dict[str, None] | None = None
        """A shortcut for calls such as `os.stat`, which add their path here and skip `path`.

        It is None while every call must go through `path`, as any with a swapped name must.
        """
        self.on_text_read: Callable[[str], None] = lambda _: None
        """The callback for the path by which the solution has opened the case's text."""
        self.on_other_read: Callable[[str], None] = lambda _: None
        """The callback for the path of any other file that it has opened."""
        self._text_file = job["case"]["file"]
        self._text_state = state_of(self._text_file) if self._text_file else None
        self._text_fingerprint = self._text_state and file_fingerprint(self._text_file)
        self._text_paths = set(job["case"]["paths"])
        self._used: set[str] = set()
        self._probed: dict[str, str | None] = {}
        self._written: dict[str, int] = {}
        self._waiting_looks: dict[str, None] = {}
        self._waiting_lists: dict[str, None] = {}
        self._waiting_reads: dict[str, FileState | None] = {}
        self.known_reads: set[str] = set()
        """The paths whose reading has been noted, so that `open` need not report it again."""
        self._reports_left = float("inf")
        """The number of uses that are still to be reported at once."""
        self._has_compiled_code = False

    @property
    def has_written(self) -> bool:
        return bool(self._written)

    def report_in_batches(self) -> None:
        """Let uses wait from now on, since something will call `flush`. A fork has no such call."""
        self._reports_left = _REPORTED_AT_ONCE
        if hasattr(os, "register_at_fork"):
            at_once = {"looks": None, "_reports_left": float("inf")}
            os.register_at_fork(after_in_child=lambda: vars(self).update(at_once))

    def path(self, path: str, access: int) -> str:
        """Note what a call does with the path, and return the path that it is to use."""
        if path in _STDIN_PATHS and self._text_file and access == READ:
            self.on_text_read(STDIN)
            return self._text_file
        absolute = os.path.abspath(path)
        real = self.overlay.real(absolute)
        if _is_device(real):
            return path if real == absolute else real
        if real in self._job["token_files"] and access in (READ, LOOK) and os.path.exists(real):
            return self._dummy_token_file()
        if access & (WRITE | APPEND | ENTER):
            self.flush()  # The uses that wait are of the files, and the folder, as they are now.
            self.known_reads.clear()
        place = self.overlay.locate(absolute, access)
        # The job does not depend on a file that it has written itself.
        if not self._written.get(real, 0) & WRITE:
            if access & READ:
                self._note_read(path, real, place)
            elif not access & (WRITE | APPEND):
                (self._waiting_lists if access == LIST else self._waiting_looks)[path] = None
            self._flush_if_due(is_urgent=access & (WRITE | APPEND | ENTER))
        if access & (WRITE | APPEND):
            self._note_write(real, place, access)
        return path if place == absolute else place

    def entries(self, path: str) -> list[os.DirEntry[str]] | None:
        """Return what a folder holds, or None if a plain listing of it is right."""
        if self.overlay.is_in_place:
            return None
        absolute = os.path.abspath(path)
        return None if _is_device(absolute + os.sep) else self.overlay.entries(absolute)

    def command(self, words: list[str], folder: str) -> list[str]:
        """Note the files that a command names, and return the words to start it with."""
        if not words or (words[0] == sys.executable and "multiprocessing" in " ".join(words)):
            return words
        with stopwatch.paused():
            self.before_program(folder)
            first = self._with_program_located(words[0], folder)
            for word in (first, *words[1:]):
                for name in {word, *(piece.strip("'\"<>;") for piece in word.split())}:
                    if len(name) < _MAX_PATH_LENGTH:
                        self._note_named_file(os.path.abspath(os.path.join(folder, name)))
            self.flush()
            return [self.overlay.command_word(word) for word in (first, *words[1:])]

    def before_program(self, folder: str) -> None:
        """Get ready for another program that starts in the folder, whose files cannot be seen."""
        self._send({"message": "started_program"})
        self.overlay.fill(os.path.abspath(folder))

    def compiled_code(self) -> None:
        """Note that compiled code is loaded, whose use of files cannot be seen."""
        if not self._has_compiled_code:
            self._has_compiled_code = True
            with stopwatch.paused():
                self._send({"message": "compiled_code"})
                self.overlay.fill_nearby()

    def source_of(self, path: str) -> bytes:
        """Return the source of a module that is about to be run, and report the file as used."""
        with unobserved():
            absolute = os.path.abspath(path)
            self.overlay.bring(absolute)  # where a traceback finds its lines
            real, place = self.overlay.real(absolute), self.overlay.locate(absolute, READ)
            with open(place, "rb") as stream:
                source = stream.read()
            if real not in self._written:
                self.report("used", self._newly_used(real, file_fingerprint(place, source)))
        # PowerShell's `>` saves UTF-16, which Python cannot compile.
        return source if encoding_of(source) == "utf-8" else source.decode("utf-16").encode()

    def note_missing_module(self, name: str, folders: list[str]) -> None:
        """Note where a module was looked for in vain, since it may appear there later."""
        probed: _Facts = {}
        for folder in map(self.overlay.real, folders):
            if not is_library(os.path.join(folder, "")) and os.path.isdir(folder):
                for end in (".py", ""):
                    probed |= self._newly_probed(os.path.join(folder, name + end))
        self.report("probed", probed)

    def report(self, use: Use, paths: _Facts) -> None:
        """Report at once that the job has used these paths in that way."""
        if paths:
            self._send({"message": "files", "use": use, "paths": paths})

    def flush(self) -> None:
        """Report the uses that are waiting. Any thread may call this."""
        if not (self._waiting_looks or self._waiting_lists or self._waiting_reads):
            return
        missing: _Facts = {}
        probed: _Facts = {}
        used: _Facts = {}
        with unobserved():
            for waiting in (self._waiting_looks, self._waiting_lists):
                for path, _ in _taken_from(waiting):
                    if real := self._looked_up(path, missing):
                        probed |= self._newly_probed(real, lists=waiting is self._waiting_lists)
            for path, state in _taken_from(self._waiting_reads):
                if real := self._looked_up(path, missing):
                    used |= self._newly_read(real, state)
        self.report("missing", missing)
        self.report("probed", probed)
        self.report("used", used)

    def _flush_if_due(self, is_urgent: object) -> None:
        self._reports_left -= 1
        if is_urgent or self._reports_left >= 0:
            self.flush()
        elif self.overlay.is_in_place:
            self.looks = self._waiting_looks

    def _note_read(self, path: str, real: str, place: str) -> None:
        if is_library(real):
            return
        if real.endswith(".py") and not _is_showing_a_warning():
            self.report("read_sources", {real: None})
        state, text = state_of(place), self._text_state
        if real not in self._used:
            self._waiting_reads.setdefault(path, state)
        if self.looks is not None and place == real:
            self.known_reads.add(path)
        may_be_text = state and text and state.size == text.size
        if real in self._text_paths or (
            may_be_text and file_fingerprint(place) == self._text_fingerprint
        ):
            self.on_text_read(real)
        else:
            self.on_other_read(real)

    def _note_write(self, real: str, place: str, access: int) -> None:
        if not (self._written or self.overlay.is_in_place):
            self._send({"message": "wrote_in_copy"})
        before = self._written.get(real, 0)
        self._written[real] = before | access
        if before & WRITE or before == self._written[real] or _is_importing_a_library():
            return
        if place == real and self.overlay.is_in_place:
            self.report("written", {real: file_fingerprint(real)})
            if access & WRITE:
                self.report("overwritten", {real: None})
        elif real in self._used:
            self.report("updated_copies", {real: None})

    def _note_named_file(self, absolute: str) -> None:
        self.overlay.bring(absolute)
        real = self.overlay.real(absolute)
        if real in self._text_paths:
            if self.overlay.locate(absolute, LOOK) == absolute:
                self.on_text_read(real)
        elif os.path.isfile(real) and real not in self._written:
            self._waiting_looks[real] = None

    def _with_program_located(self, word: str, folder: str) -> str:
        """Note the program that a command begins with. One that a copy lacks gets its real path."""
        from shutil import which

        name = word.partition(" ")[0]
        if not os.path.dirname(name):
            if found := which(name):
                self._note_named_file(os.path.abspath(found))
            return word
        name = word if os.path.isfile(self.overlay.real(word)) else name
        absolute = os.path.abspath(os.path.join(folder, name))
        real = self.overlay.real(absolute)
        if real == absolute or os.path.lexists(absolute) or not os.path.isfile(real):
            return word
        return real + word[len(name) :] if name == word or " " not in real else word

    def _dummy_token_file(self) -> str:
        path = os.path.join(self._job["scratch"], "token")
        with open(path, "w", encoding="ascii") as stream:
            stream.write(DUMMY_TOKEN)
        return path

    def _looked_up(self, path: str, missing: _Facts) -> str | None:
        """Return the real path, or None if it is ignored. Add it to `missing` if it is absent."""
        if len(self._probed) > _MAX_REPORTED and len(self._used) > _MAX_REPORTED:
            return None
        with suppress(OSError, ValueError):  # The current folder is gone, or the path is none.
            absolute = os.path.abspath(path)
            real = self.overlay.real(absolute)
            if not path or _is_device(real) or is_library(real) or real in self._written:
                return None
            is_reported = len(self._used) + len(self._probed) <= _MAX_REPORTED
            if is_reported and not os.path.lexists(self.overlay.locate(absolute, LOOK)):
                missing[real] = None if os.path.isabs(path) else path
            return None if real in self._text_paths else real
        return None

    def _newly_read(self, real: str, state: FileState | None) -> _Facts:
        """Return the entry to report for a file that was read, and that then had this state.

        There is none if the job read its own changed copy, and not the user's file.
        """
        if len(self._used) > _MAX_REPORTED:
            return {}
        place = self.overlay.locate(real, LOOK)
        fingerprint = ANY_FOLDER if os.path.isdir(place) else file_fingerprint(place)
        if place != real and fingerprint != file_fingerprint(real):
            return {}
        is_as_read = state_of(place) == state or fingerprint == ANY_FOLDER
        return self._newly_used(real, fingerprint if is_as_read else _NO_FILES_FINGERPRINT)

    def _newly_used(self, real: str, fingerprint: str | None) -> _Facts:
        if real in self._used:
            return {}
        self._used.add(real)
        return {real: _NO_FILES_FINGERPRINT if len(self._used) > _MAX_REPORTED else fingerprint}

    def _newly_probed(self, real: str, lists: bool = False) -> _Facts:
        """Return the entry to report for a path that was asked about, unless it is as reported.

        A path can change during a job, as when a solution waits for a file.
        """
        if len(self._probed) > _MAX_REPORTED:
            return {}
        fingerprint = ANY_FOLDER if os.path.isdir(real) and not lists else file_fingerprint(real)
        known = self._probed.get(real, _NO_FILES_FINGERPRINT)
        is_listed = fingerprint == ANY_FOLDER and known not in (None, _NO_FILES_FINGERPRINT)
        if fingerprint == known or is_listed:
            return {}
        self._probed[real] = fingerprint
        return {real: fingerprint}


def _taken_from(waiting: dict[str, _T]) -> list[tuple[str, _T]]:
    """Remove and return the items of a dict that another thread may be adding to."""
    items = list(waiting.copy().items())
    for key, _ in items:
        waiting.pop(key, None)
    return items


def _is_device(path: str) -> bool:
    return path.startswith(_DEVICES) and not path.startswith("/dev/shm/")


def _is_showing_a_warning() -> bool:
    """Return whether Python is looking up the line that it prints under a warning."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "_formatwarnmsg_impl":
        frame = frame.f_back
    return frame is not None


def _is_importing_a_library() -> bool:
    """Return whether a library's import is at work. What that writes holds for every text."""
    frame: FrameType | None = sys._getframe()
    while frame and is_library(frame.f_code.co_filename):
        if frame.f_code.co_name == "_find_and_load":
            return True
        frame = frame.f_back
    return False
