"""A worker process, seen from outside: give it a job, relay its output, end it."""

import codecs
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event, Thread
from typing import Any, BinaryIO, Self

from aoc.running import channel

_BOOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "boot.py")
_TICK = 0.02
_GRACE = 1.0
_OUTPUT, _FLUSHED = "output", "flushed"


class Crashed(Exception):
    """The worker died. The message says how."""


class TimedOut(Exception):
    """The job ran past its limit, and the worker was ended."""


class Listener:
    """Told what happens during a job. Any method may raise to cancel it."""

    def tick(self, seconds: float | None) -> None:
        """Called many times a second with the job's age, or with None once a debugger has it."""

    def output(self, text: str, to_stderr: bool) -> None:
        """The job printed something."""

    def progress(self, report: Any) -> None:
        """The job reported progress, which also restarts its time limit."""


class Worker:
    """Runs one job at a time. After a crash, a timeout or a cancel, the next gets a new process."""

    def __init__(self, stdin: int | None = None) -> None:
        self._stdin = stdin
        self._child: _Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> "_Child":
        """Have a process ready. Optional: it lets the start-up overlap with other work."""
        self._child = self._child or _Child(self._stdin)
        return self._child

    def call(
        self, job: str, arguments: dict[str, Any], listener: Listener, timeout: float | None
    ) -> Any:
        """The value of `job`, a `module:function`, called in the worker."""
        child = self.start()
        try:
            return child.call(job, arguments, listener, timeout)
        except BaseException as error:
            self._child = None
            child.kill()
            if isinstance(error, Crashed | TimedOut):
                child.relay_last_words(listener)
            child.abandon()
            raise

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.finish()


class _Child:
    def __init__(self, stdin: int | None) -> None:
        # Bounded, so that a solution cannot print faster than the terminal shows it.
        self._events: Queue[tuple[Any, ...]] = Queue(maxsize=64)
        self._abandoned, self._hung_up = Event(), Event()
        self._used = False
        their_jobs, jobs = os.pipe()
        replies, their_replies = os.pipe()
        outputs = _output_channels()
        numbers, options = channel.share([their_jobs, their_replies])
        if sys.platform == "win32":
            options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            # A session rather than a group: a background group could not read the debugger's keys.
            options["start_new_session"] = True
        self._process = subprocess.Popen(
            [sys.executable, "-P", _BOOT, *map(str, numbers)],
            stdin=stdin,
            stdout=outputs[0][1],
            stderr=outputs[-1][1],
            **options,
        )
        for descriptor in (their_jobs, their_replies, *(theirs for _, theirs in outputs)):
            os.close(descriptor)
        self._jobs: BinaryIO = os.fdopen(jobs, "wb")
        self._relays = [
            Thread(target=self._read_output, args=(ours, index == 1), daemon=True)
            for index, (ours, _) in enumerate(outputs)
        ]
        for thread in (
            *self._relays,
            Thread(target=self._read_replies, args=[replies], daemon=True),
        ):
            thread.start()

    def call(
        self, job: str, arguments: dict[str, Any], listener: Listener, timeout: float | None
    ) -> Any:
        self._used = True
        with suppress(OSError):  # a dead worker is noticed below
            channel.send(self._jobs, job, arguments)
        started = last_sign = time.monotonic()
        paused, marks = False, 0
        replies: list[Any] = []
        # Both of the worker's streams get a mark, and the output before them belongs to this job.
        while not replies or marks < 2:
            try:
                kind, *content = self._events.get(timeout=_TICK)
            except Empty:
                kind, content = None, []
            now = time.monotonic()
            if kind == _OUTPUT:
                listener.output(*content)
            elif kind == _FLUSHED:
                marks += 1
            elif kind == channel.PAUSED:
                paused = True
            elif kind == channel.PROGRESS:
                last_sign = now
                listener.progress(*content)
            elif kind == channel.DONE:
                replies, last_sign = content, now
            if replies:
                if kind is None and now - last_sign > _GRACE:
                    break
            elif self._has_died(now - last_sign, idle=kind is None):
                raise Crashed(_cause_of_death(self._process.returncode))
            elif timeout and not paused and now - last_sign > timeout:
                raise TimedOut
            else:
                listener.tick(None if paused else now - started)
        return replies[0]

    def finish(self) -> None:
        """Let an idle worker leave by itself, so that the solution's files are flushed."""
        self.abandon()
        try:
            if self._used and not self._hung_up.wait(_GRACE):
                self.kill()
        finally:
            self._signal_group()
            self._process.kill()
            self._process.wait()

    def kill(self) -> None:
        """End the worker and all that it started."""
        import psutil

        descendants = []
        with suppress(psutil.Error):  # listed first, as some may have left the group
            descendants = psutil.Process(self._process.pid).children(recursive=True)
        self._signal_group()
        self._process.kill()
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()
        self._process.wait()

    def relay_last_words(self, listener: Listener) -> None:
        deadline = time.monotonic() + _GRACE
        while time.monotonic() < deadline:
            reading = any(relay.is_alive() for relay in self._relays)
            try:
                kind, *content = self._events.get(block=reading, timeout=_TICK)
            except Empty:
                if not reading:
                    return
            else:
                if kind == _OUTPUT:
                    listener.output(*content)

    def abandon(self) -> None:
        self._abandoned.set()
        with suppress(OSError):
            self._jobs.close()

    def _has_died(self, age: float, idle: bool) -> bool:
        # By its status: a forked child can keep the pipes open after the worker has gone.
        return (idle or age > _GRACE) and self._process.poll() is not None

    def _signal_group(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _post(self, *event: object) -> None:
        while not self._abandoned.is_set():
            with suppress(Full):
                return self._events.put(event, timeout=_TICK)
        return None

    def _read_replies(self, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb") as stream:
            for message in channel.messages(stream):
                self._post(*message)
        self._hung_up.set()

    def _read_output(self, descriptor: int, to_stderr: bool) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        # A pseudo-terminal raises where a pipe would end.
        with os.fdopen(descriptor, "rb", buffering=0) as stream, suppress(OSError):
            while data := stream.read(65536):
                if text := decoder.decode(data.replace(channel.END_OF_JOB, b"")):
                    self._post(_OUTPUT, text, to_stderr)
                for _ in range(min(2, data.count(channel.END_OF_JOB))):
                    self._post(_FLUSHED)


def _output_channels() -> list[tuple[int, int]]:
    """Our end and the worker's, for standard output and standard error or one for both."""
    if sys.platform != "win32" and os.isatty(1) and os.isatty(2):
        import termios
        import tty

        # A terminal of its own keeps colours, progress bars and the debugger's line editing.
        with suppress(OSError):
            ours, theirs = os.openpty()
            tty.setraw(theirs)
            termios.tcsetwinsize(theirs, termios.tcgetwinsize(1))
            return [(ours, theirs)]
    return [os.pipe(), os.pipe()]


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its process ended with exit code {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    hints = {
        "SIGSEGV": " (endless recursion, or a fault in compiled code)",
        "SIGKILL": " (did it run out of memory?)",
    }
    return f"its process was killed by {name}{hints.get(name, '')}"
