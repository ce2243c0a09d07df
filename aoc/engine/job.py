"""One job in a worker, followed from its start to its end and held to its limits."""

import os
import re
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.engine.connection import PRINTED, Connection
from aoc.engine.report import (
    CRASH,
    MEMORY,
    TIME,
    TRACEBACK_PLACE,
    FileUse,
    JobReport,
    Limits,
    Printed,
    Progress,
    SourceLocation,
)
from aoc.engine.suspension import suspended_seconds, suspending_jobs
from aoc.worker.files import unmirrored
from aoc.worker.wire import CHILD_LOG_SUFFIX, interrupt_file, receive

if TYPE_CHECKING:
    from aoc.engine.edits import Edits
    from aoc.worker.messages import (
        FrameChange,
        JobSpec,
        Message,
        Output,
        Reply,
        SectionStarted,
        Shown,
    )

_TICK = 0.02
_GRACE = 1.0
_START_UP = 60.0
_QUICK = 0.25
"""The seconds for which a job's memory is not measured, so that a quick job pays nothing."""
_MAX_PRINTED = 32 * 1024 * 1024
_MAX_OTHER_PIECES = 1000
Relay = Callable[["Output | FrameChange | Shown"], None]


class Job:
    """One action in a worker's process. Call `follow`, and then take its `report`."""

    def __init__(self, connection: Connection, limits: Limits, spec: "JobSpec") -> None:
        self._connection, self._limits = connection, limits
        self._mirror, self._scratch = spec["place"]["mirror"], spec["scratch"]
        self._reply: Reply | None = None
        self._stopped_by: str | None = None
        self._status: int | None = None
        self._phases: list[str] | None = None
        self._location: SourceLocation | None = None
        self._files: dict[str, dict[str, str | None]] = {use: {} for use in FileUse._fields}
        self._signals: set[str] = set()
        self._submitted: list[tuple[int | None, str]] = []
        self._sections: list[SectionStarted] = []
        self._printed: list[list[str]] = [[]]
        self._other_output: deque[str] = deque(maxlen=_MAX_OTHER_PIECES)
        self._pid: int | None = None
        self._loop = ""
        self._edits: Edits | None = None
        self._relay: Relay = lambda _: None
        self._last_events_by: float | None = None
        self._bytes = self._peak_bytes = self._printed_size = self._early_lines = self._marks = 0
        self._is_exact = self._has_begun = self._has_deep_stack = self._has_begun_dump = False
        self._started_ns, self._suspended_before = time.time_ns(), suspended_seconds()
        self._started = self._last_sign = self._last_look = self._last_check = _now()

    def follow(
        self, on_tick: Callable[[Progress], None], relay: Relay, edits: "Edits | None"
    ) -> None:
        """Take in the job's events until its process is gone. A callback may raise to end it."""
        self._relay, self._edits = relay, edits
        try:
            with suspending_jobs():
                while not self._is_over():
                    self._take_next()
                    if self._reply is None and self._status is None:
                        self._stopped_by = self._broken_limit()
                        if self._stopped_by:
                            return self._stop(locate=True)
                        on_tick(self._progress())
        except BaseException as error:
            self._relay = lambda _: None
            self._stop(locate=isinstance(error, KeyboardInterrupt))
            raise
        finally:
            self._take_childrens_events()
        if self._reply is None:
            self._stopped_by = CRASH
        else:
            self._peak_bytes = max(self._peak_bytes, self._reply["peak_bytes"] or 0)
            # It can outgrow its limit and end between two looks.
            if self._limits.bytes and self._peak_bytes > self._limits.bytes:
                self._stopped_by = MEMORY
        return None

    @contextmanager
    def debugging_at_interrupt(self) -> Iterator[None]:
        """Have the first Ctrl-C in the block open the job's debugger. A second stops the job."""

        def ask_job(*_: object) -> None:
            signal.signal(signal.SIGINT, usual)
            if self._progress().is_paused:
                raise KeyboardInterrupt
            Path(interrupt_file(self._scratch)).touch()

        usual = signal.signal(signal.SIGINT, ask_job)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)

    def report(self) -> JobReport:
        """Return all that is known of the job, once `follow` has returned or raised."""
        printed = Printed(
            by_section=["".join(pieces) for pieces in self._printed],
            sections=self._sections,
            stderr="".join(self._other_output),
            early_lines=self._early_lines,
            is_cut=self._printed_size > _MAX_PRINTED,
        )
        return JobReport(
            reply=_without_pause(
                self._with_lines_now(self._reply or {}),
                suspended_seconds() - self._suspended_before,
            ),
            stopped_by=self._stopped_by,
            status=self._status,
            phases=self._phases,
            last=self._progress(),
            printed=printed,
            submitted=self._submitted,
            signals=frozenset(self._signals),
            limits=self._limits,
            time_limit=self._time_limit(),
            peak_bytes=self._peak_bytes,
            started_ns=self._started_ns,
            has_deep_stack=self._has_deep_stack,
            mirror=self._mirror,
        )

    def _progress(self) -> Progress:
        is_loaded, is_paused = self._phases is not None, "paused" in self._signals
        seconds = _now() - self._started
        location = self._location and self._location._replace(line=self._line_now(*self._location))
        use = FileUse(**self._files)
        return Progress(seconds, self._bytes, location, is_loaded, is_paused, use, self._loop)

    def _line_now(self, file: str, line: int) -> int:
        """Return where a line is in its file, whose comments may have been edited meanwhile."""
        real, used = unmirrored(self._mirror, file), self._files["used"]
        return self._edits.line_now(real, used.get(real), line) if self._edits else line

    def _with_lines_now(self, reply: "Reply") -> "Reply":
        if not (self._edits and (error := reply.get("error"))):
            return reply
        place = error.get("location")
        text = TRACEBACK_PLACE.sub(
            lambda at: f'{at[1]}", line {self._line_now(at[1], int(at[2]))}', error["text"]
        )
        location = (place[0], self._line_now(*place)) if place else None
        return {**reply, "error": {**error, "text": text, "location": location}}

    def _time_limit(self) -> float | None:
        """Return the seconds that it may now go without a sign of progress."""
        limits = self._limits
        if not self._has_begun:
            return limits.seconds and max(limits.seconds, _START_UP)
        return (self._phases is not None and limits.seconds_once_loaded) or limits.seconds

    def _is_over(self) -> bool:
        # All three outputs get a mark, and what comes before the marks belongs to this job.
        return self._status is not None and self._marks >= 3

    def _take_next(self) -> None:
        if event := self._connection.next_event(_TICK):
            self._take(event)
        elif not self._connection.is_alive:
            self._worker_died()

    def _take(self, event: "Message") -> None:
        match event["message"]:
            case "output":
                if event["stream"] == PRINTED:
                    self._keep(event["text"])
                else:
                    self._other_output.append(event["text"])
                self._relay(event)
            case "frame" | "shown":
                self._relay(event)
            case "flushed":
                self._marks += 1
            case "divided":
                self._printed.append([])
            case "section":
                self._sections.append(event)
            case "started":
                self._pid = event["pid"]
            case "begun":
                self._has_begun, self._has_deep_stack = True, event["has_deep_stack"]
                self._started = self._last_sign = _now()
            case "loaded":
                self._phases, self._last_sign = event["phases"], _now()
            case "progress":
                self._last_sign = _now()
            case "files":
                known = self._files[event["use"]]
                for path, fact in event["paths"].items():
                    if event["use"] in ("probed", "missing"):  # whose last look counts, and is last
                        known.pop(path, None)
                    known.setdefault(path, fact)
            case "submitted":
                self._submitted.append((event["part"], event["answer"]))
            case "at" if not self._is_exact:
                self._loop = event["progress"]
                self._location = SourceLocation(event["file"], event["line"])
            case "stack" if not self._is_exact:
                self._has_begun_dump = True
                self._locate(event["line"])
            case "early_output":
                self._early_lines = event["lines"]
            case "done":
                self._reply = event["reply"]
            case "ended":
                self._status = event["status"]
            case name:
                self._signals.add(name)

    def _take_childrens_events(self) -> None:
        """Take in what spawned processes have reported, which have no pipe of their own."""
        with suppress(OSError):
            for name in os.listdir(self._scratch):
                if name.endswith(CHILD_LOG_SUFFIX):
                    with open(os.path.join(self._scratch, name), "rb") as log:
                        for event in receive(log):
                            self._take(event)

    def _keep(self, text: str) -> None:
        self._printed_size += len(text)
        if self._printed_size <= _MAX_PRINTED:
            self._printed[-1].append(text)

    def _locate(self, stack_line: str) -> None:
        """Take the job's place from a line of a stack dump, whose innermost frame comes first."""
        if frame := re.match(r'\s*File "(.+)", line ([0-9]+) in ', stack_line):
            escaped = unmirrored(self._mirror, frame[1])  # The dump escapes what is not ASCII.
            for file in self._files["used"]:
                if file.encode("ascii", "backslashreplace").decode() == escaped:
                    self._location, self._is_exact = SourceLocation(file, int(frame[2])), True

    def _broken_limit(self) -> str | None:
        now, progress, time_limit = _now(), self._progress(), self._time_limit()
        if now - self._last_check > _GRACE:  # we were stopped, and it may have ended meanwhile
            self._last_sign += now - self._last_check
        self._last_check = now
        if time_limit and not progress.is_paused and now - self._last_sign > time_limit:
            return TIME
        first_look = 0 if self._limits.measures_memory else _QUICK
        # A look takes a millisecond or more, so they grow rarer as the job goes on.
        gap = min(0.1, max(_TICK / 2, progress.seconds / 20))
        is_due = self._has_begun and progress.seconds >= first_look and now - self._last_look >= gap
        if self._pid is None or not is_due:
            return None

        from aoc.engine import process_tree

        self._bytes = process_tree.memory_of(self._pid)
        self._peak_bytes, self._last_look = max(self._peak_bytes, self._bytes), _now()
        limit = self._limits.bytes or process_tree.safe_limit(self._bytes)
        return MEMORY if self._bytes > limit else None

    def _stop(self, locate: bool) -> None:
        """End its processes and leave the worker ready for the next job, or else end that too."""

        def wait(seconds: float, until: Callable[[], object]) -> None:
            deadline = time.monotonic() + seconds
            while not (until() or self._is_over()) and time.monotonic() < deadline:
                self._take_next()

        try:
            wait(_GRACE, lambda: self._pid)
            if locate and self._pid and self._status is None and sys.platform != "win32":
                with suppress(OSError):
                    os.kill(self._pid, signal.SIGUSR2)
                wait(_GRACE, lambda: self._has_begun_dump)  # A busy machine is slow to start it.
                wait(0.2, lambda: self._is_exact)  # It may name none of the user's files.
            if self._pid and self._status is None:
                from aoc.engine import process_tree

                process_tree.kill(self._pid)
            wait(5 * _GRACE, lambda: not self._pid)
        finally:
            if not self._is_over():
                # A second signal may have cut that short, and the job would outlive its worker.
                if self._pid and self._status is None and sys.platform != "win32":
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
        self._status, self._marks = self._connection.process.wait(), 3
        self._connection.close()


def _now() -> float:
    """Return the time on a clock that stands still while Ctrl-Z has the jobs suspended."""
    return time.monotonic() - suspended_seconds()


def _without_pause(reply: "Reply", seconds: float) -> "Reply":
    """Return the reply without a suspension's time, which is in the span that is long enough."""
    reply, pause = reply.copy(), round(seconds * 1e9)
    for span in ("part_ns", "first_ns", "parse_ns", "load_ns"):
        if pause and span in reply and reply[span] >= pause:
            reply[span] -= pause
            break
    return reply
