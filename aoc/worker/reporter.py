"""The thread that tells `aoc` where a slow job is, and how far."""

from __future__ import annotations

import _thread
import faulthandler
import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import wire
from .tracking import unobserved

if TYPE_CHECKING:
    from .importer import Importer
    from .inspection.loops import LoopWatcher
    from .messages import JobRequest

_INTERVAL = 0.25
_QUIET_SECONDS = 1.0
"""The time for which a job's loops are left alone."""
_MAX_DEPTH = 2000


class Reporter:
    """A thread that tells `aoc` a few times a second which of the user's lines a job is on.

    It is made while the process waits for its job, so that its start adds to no timing.
    """

    _job: JobRequest
    _importer: Importer

    def __init__(self, replies: wire.Writer) -> None:
        self._replies, self._solver, self._started = replies, 0, 0.0
        self._watches_loops = False
        self._loops: LoopWatcher | None = None
        self._interrupt: Callable[[], None] | None = None
        self._begun = _thread.allocate_lock()
        self._begun.acquire()
        if sys.platform != "win32":
            # The thread cannot run during one long call of a built-in, but this handler can.
            with suppress(AttributeError, RuntimeError):
                faulthandler.register(signal.SIGUSR2, replies.descriptor)
        started = _thread.allocate_lock()
        started.acquire()
        # Not through `threading`, so that solutions do not see it.
        _thread.start_new_thread(self._report, (started.release,))
        started.acquire()

    def begin(self, job: JobRequest, importer: Importer) -> None:
        """Start reporting on this thread."""
        self._job, self._importer = job, importer
        self._solver, self._started = _thread.get_ident(), time.monotonic()
        self._interrupt = _interrupter(self._solver) if job.get("pdb") else None
        if job["action"] == "solve" and job.get("watches_loops"):
            self._watches_loops = True
            sys.settrace = self._ending_the_watch(sys.settrace)
            sys.setprofile = self._ending_the_watch(sys.setprofile)
        self._begun.release()

    def _ending_the_watch(self, setter: Callable[[Any], None]) -> Any:
        """Wrap a way in for debuggers, since reading a frame's names undoes their assignments."""

        def set_function(function: object) -> None:
            self._watches_loops = False
            setter(function)

        return set_function

    def _report(self, on_start: Callable[[], None]) -> None:
        on_start()
        self._begun.acquire()
        with unobserved():
            while True:
                time.sleep(_INTERVAL)
                with _collections_paused():
                    self._report_place()
                self._importer.tracker.flush()
                self._importer.aoc.flush()
                if self._interrupt and os.path.exists(wire.interrupt_file(self._job["scratch"])):
                    interrupt, self._interrupt = self._interrupt, None
                    interrupt()

    def _report_place(self) -> None:
        frames = _own_frames(sys._current_frames().get(self._solver), self._importer.owns)
        if frames and (line := frames[-1].f_lineno):
            file = self._importer.tracker.overlay.real(frames[-1].f_code.co_filename)
            progress = self._progress(frames)
            self._replies.send({"message": "at", "file": file, "line": line, "progress": progress})

    def _progress(self, frames: list[FrameType]) -> str:
        if not self._watches_loops or time.monotonic() - self._started < _QUIET_SECONDS:
            return ""
        try:
            if self._loops is None:
                from .inspection.loops import LoopWatcher
                from .inspection.syntax import Trees

                self._loops = LoopWatcher(Trees(self._importer.sources), self._started)
            return self._loops.progress(frames)
        except Exception:  # The solution runs meanwhile, and may change whatever is looked at.
            return ""


@contextmanager
def _collections_paused() -> Iterator[None]:
    """Keep the garbage collector from starting while this thread reads another's frames.

    Up to Python 3.11 it can start inside `f_back`. A finalizer then lets the solution go on and
    leave that frame, and the process crashes.
    """
    pauses = sys.version_info < (3, 12) and gc.isenabled()
    if pauses:
        gc.disable()
    try:
        yield
    finally:
        if pauses:
            gc.enable()


def _own_frames(frame: FrameType | None, owns: Callable[[str], bool]) -> list[FrameType]:
    """Return the user's frames, the outermost first. Of a very deep stack, only the innermost."""
    frames = []
    for _ in range(_MAX_DEPTH):
        if frame is None:
            break
        if owns(frame.f_code.co_filename):
            frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def _interrupter(thread: int) -> Callable[[], None]:
    """Return a function by which another thread raises KeyboardInterrupt in this one."""
    with suppress(ValueError):  # Only the main thread can have a signal, which also ends a sleep.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if sys.platform == "win32":
            return _thread.interrupt_main
        return lambda: signal.pthread_kill(thread, signal.SIGINT)

    def raise_in_thread() -> None:
        import ctypes

        exception = ctypes.py_object(KeyboardInterrupt)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)

    return raise_in_thread
