"""One job in a worker, followed from its start to its end and held to its limits."""

import os
import re
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.engine.connection import PRINTED, STDERR, Connection
from aoc.worker.files import unmirrored
from aoc.worker.wire import CHILD_LOG_SUFFIX, DEEP_THREAD, MAIN_THREADS, receive

if TYPE_CHECKING:
    from aoc.worker.messages import ErrorInfo, Message, Reply, SectionStarted

_TICK = 0.02
_GRACE = 1.0
_START_UP = 60.0
_QUICK = 0.25
"""The seconds for which a job's memory is not measured, so that a quick job pays nothing."""
_MAX_PRINTED = 32 * 1024 * 1024
_MAX_OTHER_PIECES = 1000
_OVERFLOW_STATUSES = (-11, -10, -4, 0xC00000FD, 0xC0000005)
"""The ways in which a full stack ends a process: SIGSEGV, macOS's SIGBUS, SIGILL, and Windows'."""
TIME, MEMORY, CRASH = "time", "memory", "crash"


class Limits(NamedTuple):
    """The time and memory that a job may use."""

    seconds: float | None = None
    bytes: int | None = None
    """The limit on memory. Without one, a job is stopped before the machine runs short."""
    measures_memory: bool = False
    """Whether even a quick job's children are to be measured."""
    seconds_once_loaded: float | None = None
    """A shorter limit for the work itself. A slow import is not the case's fault."""


class SourceLocation(NamedTuple):
    """A line in one of the user's files."""

    file: str
    line: int


class Write(NamedTuple):
    """A job's change to a real file."""

    fingerprint_before: str | None
    only_appends: bool


class Job:
    """One action in a worker's process. `follow` keeps the attributes up to date until it ends."""

    def __init__(self, connection: Connection, limits: Limits, mirror: str | None) -> None:
        self._connection, self.limits = connection, limits
        self.mirror = mirror
        """The folder of the copy that it runs in, if it does."""
        self.reply: Reply | None = None
        self.stopped_by: str | None = None
        """The reason why it has no reply that counts: TIME, MEMORY or CRASH."""
        self.status: int | None = None
        self.phases: list[str] | None = None
        """The phases that the solution has, once it is loaded."""
        self.marked_files: list[str] = []
        """The files that the line profiler has numbered, from 1."""
        self.used: dict[str, str | None] = {}
        """The fingerprints of the user's files, as they were when it read them."""
        self.probed: dict[str, str | None] = {}
        """The fingerprints of the files that it only asked about, as they were when it last did."""
        self.missing: dict[str, str | None] = {}
        """The files that it did not find, each with its relative path if it was given by one."""
        self.written: dict[str, Write] = {}
        self.refused: str | None = None
        """A file that it was kept from changing."""
        self.read_paths: set[str] = set()
        """The paths by which it fetched the case's text."""
        self.submitted: list[tuple[int | None, str]] = []
        """The answers that it gave to `aocd.submit`, each with its part if it named one."""
        self.early_lines = 0
        """The number of lines that it printed before it fetched the text."""
        self.sections: list[SectionStarted] = []
        """The sections of a notebook that it has begun, in order."""
        self.started_ns = time.time_ns()
        self.location: SourceLocation | None = None
        self.is_paused = self.has_started_program = self.has_taken_examples = False
        self.bytes = self.peak_bytes = 0
        self.has_printed_too_much = False
        self._printed: list[list[str]] = [[]]
        self._printed_size = 0
        self._other_output: deque[str] = deque(maxlen=_MAX_OTHER_PIECES)
        self._scratch_folders: list[str] = []
        self._pid: int | None = None
        self._last_events_by: float | None = None
        self._marks = 0
        self._is_exact = self._has_begun = self._has_deep_stack = False
        self._has_begun_dump = False
        self._started = self._last_sign = self._last_look = self._last_check = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def dependencies(self) -> dict[str, str | None]:
        """The fingerprints of the user's files that it read or asked about."""
        probed = {path: each for path, each in self.probed.items() if path not in self.written}
        return probed | self.used

    @property
    def has_read_input(self) -> bool:
        return bool(self.read_paths)

    @property
    def error(self) -> "ErrorInfo | None":
        """The worker's description of what the solution raised."""
        return self.reply.get("error") if self.reply else None

    @property
    def has_succeeded(self) -> bool:
        return not (self.stopped_by or self.error)

    @property
    def time_limit(self) -> float | None:
        """The seconds that it may now go without a sign of progress."""
        if not self._has_begun:
            return self.limits.seconds and max(self.limits.seconds, _START_UP)
        is_loaded = self.phases is not None
        return (is_loaded and self.limits.seconds_once_loaded) or self.limits.seconds

    @property
    def printed(self) -> str:
        """The standard output of a solution that prints its answers."""
        return "".join(self.printed_by_section)

    @property
    def printed_by_section(self) -> list[str]:
        """That output in pieces: what came before the first of `sections`, and then each one's."""
        return ["".join(pieces) for pieces in self._printed]

    @property
    def printed_to_stderr(self) -> str:
        """The end of the standard error of such a solution."""
        return "".join(self._other_output)

    def threads_needed(self) -> str | None:
        """Return the choice of threads under which a failed job may succeed, if there is one."""
        if self._has_deep_stack or self.written:
            return None  # A second run could read a file that this one left half written.
        last_line = self.error["text"].rstrip().rpartition("\n")[2] if self.error else ""
        is_crash = self.stopped_by == CRASH and self.status in _OVERFLOW_STATUSES
        if is_crash or re.match("RecursionError|MemoryError: Stack overflow", last_line):
            return DEEP_THREAD
        needs_main = re.search("main thread|event loop in thread|created in a thread", last_line)
        return MAIN_THREADS if needs_main else None

    def real_path(self, path: str) -> str:
        """Return the user's own path for one that the job reported."""
        return unmirrored(self.mirror, path) if self.mirror else path

    def follow(self, on_tick: Callable[[], None], on_output: Callable[[str, bool], None]) -> None:
        """Take in the job's events until its process is gone. A callback may raise to end it."""
        try:
            while not self._is_over():
                self._take(on_output)
                if self.reply is None and self.status is None:
                    self.stopped_by = self._broken_limit()
                    if self.stopped_by:
                        return self._stop(on_output, locate=True)
                    on_tick()
        except BaseException as error:
            self._stop(lambda *_: None, locate=isinstance(error, KeyboardInterrupt))
            raise
        finally:
            self._collect_scratch()
        if self.reply is None:
            self.stopped_by = CRASH
        else:
            self.peak_bytes = max(self.peak_bytes, self.reply["peak_bytes"] or 0)
            # It can outgrow its limit and end between two looks.
            if self.limits.bytes and self.peak_bytes > self.limits.bytes:
                self.stopped_by = MEMORY
        return None

    def _is_over(self) -> bool:
        # All three outputs get a mark, and what comes before the marks belongs to this job.
        return self.status is not None and self._marks >= 3

    def _take(self, on_output: Callable[[str, bool], None]) -> None:
        event = self._connection.next_event(_TICK)
        if event is None:
            if not self._connection.is_alive:
                self._worker_died()
            return
        match event["message"]:
            case "output":
                if event["stream"] == PRINTED:
                    self._keep(event["text"])
                else:
                    self._other_output.append(event["text"])
                on_output(event["text"], event["stream"] == STDERR)
            case "flushed":
                self._marks += 1
            case "divided":
                self._printed.append([])
            case "section":
                self.sections.append(event)
            case "started":
                self._pid = event["pid"]
            case "begun":
                self._has_begun, self._has_deep_stack = True, event["has_deep_stack"]
                self._started = self._last_sign = time.monotonic()
            case "loaded":
                self.phases, self._last_sign = event["phases"], time.monotonic()
            case "progress":
                self._last_sign = time.monotonic()
            case "marked":
                self.marked_files.append(event["path"])
            case "submitted":
                self.submitted.append((event["part"], event["answer"]))
            case "scratch":
                self._scratch_folders.append(event["path"])
            case "at" if not self._is_exact:
                self.location = SourceLocation(self.real_path(event["file"]), event["line"])
            case "stack" if not self._is_exact:
                self._has_begun_dump = True
                self._locate(event["line"])
            case "paused":
                self.is_paused = True
            case "done":
                self.reply = event["reply"]
            case "ended":
                self.status = event["status"]
            case _:
                self._note_file(event)

    def _note_file(self, event: "Message") -> None:
        match event["message"]:
            case "used":
                self.used.setdefault(event["path"], event["fingerprint"])
            case "probed":
                self.probed[event["path"]] = event["fingerprint"]
            case "missing":
                self.missing.pop(event["path"], None)  # so that the last one wanted comes last
                self.missing[event["path"]] = event["relative"]
            case "read":
                self.read_paths.add(event["path"])
            case "early_output":
                self.early_lines = event["lines"]
            case "wrote":
                write = self.written.get(event["path"], Write(event["before"], True))
                only_appends = write.only_appends and event["appends"]
                self.written[event["path"]] = write._replace(only_appends=only_appends)
            case "refused":
                self.refused = self.refused or event["path"]
            case "took_examples":
                self.has_taken_examples = True
            case "started_program":
                self.has_started_program = True

    def _collect_scratch(self) -> None:
        """Take in what spawned children reported, and remove the job's temporary folders."""
        for folder in self._scratch_folders:
            for path in Path(folder).glob(f"*{CHILD_LOG_SUFFIX}"):
                with suppress(OSError), path.open("rb") as log:
                    for event in receive(log):
                        self._note_file(event)
            import shutil  # which is slow to import, and rarely needed

            shutil.rmtree(folder, ignore_errors=True)

    def _keep(self, text: str) -> None:
        self._printed_size += len(text)
        self.has_printed_too_much = self._printed_size > _MAX_PRINTED
        if not self.has_printed_too_much:
            self._printed[-1].append(text)

    def _locate(self, stack_line: str) -> None:
        """Take the job's place from a line of a stack dump, whose innermost frame comes first."""
        if frame := re.match(r'\s*File "(.+)", line ([0-9]+) in ', stack_line):
            for file in self.used:
                # The dump escapes what is not ASCII.
                if file.encode("ascii", "backslashreplace").decode() == self.real_path(frame[1]):
                    self.location, self._is_exact = SourceLocation(file, int(frame[2])), True

    def _broken_limit(self) -> str | None:
        now = time.monotonic()
        if now - self._last_check > _GRACE:  # we were suspended, and it may have ended meanwhile
            self._last_sign += now - self._last_check
        self._last_check = now
        if self.time_limit and not self.is_paused and now - self._last_sign > self.time_limit:
            return TIME
        first_look = 0 if self.limits.measures_memory else _QUICK
        # A look takes a millisecond or more, so they grow rarer as the job goes on.
        gap = min(0.1, max(_TICK / 2, self.seconds / 20))
        is_due = self._has_begun and self.seconds >= first_look and now - self._last_look >= gap
        if self._pid is None or not is_due:
            return None

        from aoc.engine import process_tree

        self.bytes = process_tree.memory_of(self._pid)
        self.peak_bytes, self._last_look = max(self.peak_bytes, self.bytes), time.monotonic()
        limit = self.limits.bytes or process_tree.safe_limit(self.bytes)
        return MEMORY if self.bytes > limit else None

    def _stop(self, on_output: Callable[[str, bool], None], locate: bool) -> None:
        """End its processes and leave the worker ready for the next job, or else end that too."""

        def wait(seconds: float, until: Callable[[], object]) -> None:
            deadline = time.monotonic() + seconds
            while not (until() or self._is_over()) and time.monotonic() < deadline:
                self._take(on_output)

        try:
            wait(_GRACE, lambda: self._pid)
            if locate and self._pid and self.status is None and sys.platform != "win32":
                with suppress(OSError):
                    os.kill(self._pid, signal.SIGUSR2)
                wait(_GRACE, lambda: self._has_begun_dump)  # A busy machine is slow to start it.
                wait(0.2, lambda: self._is_exact)  # It may name none of the user's files.
            if self._pid and self.status is None:
                from aoc.engine import process_tree

                process_tree.kill(self._pid)
            wait(5 * _GRACE, lambda: not self._pid)
        finally:
            if not self._is_over():
                # A second signal may have cut that short, and the job would outlive its worker.
                if self._pid and self.status is None and sys.platform != "win32":
                    with suppress(OSError):
                        os.killpg(self._pid, signal.SIGKILL)
                self._connection.close()

    def _worker_died(self) -> None:
        """End the job's processes, and the job itself once its last events have been taken in."""
        from aoc.engine import process_tree

        if self._pid:
            process_tree.kill(self._pid)
            self._pid = None
        # The wait has a limit, since a process that has left the tree may hold the pipes open.
        self._last_events_by = self._last_events_by or time.monotonic() + _GRACE
        if self._connection.is_relaying and time.monotonic() < self._last_events_by:
            return
        self.status, self._marks = self._connection.process.wait(), 3
        self._connection.close()
