"""Telling `aoc` which of the user's lines a slow job is on."""

from __future__ import annotations

import _thread
import faulthandler
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from .wire import Sender

_INTERVAL = 0.25
_DEEPEST = 200


def keep_reporting(owns: Callable[[str], bool], replies: Sender) -> None:
    """A thread reports a few times a second. A quick job ends before it first wakes."""
    solver, started = _thread.get_ident(), _thread.allocate_lock()

    def report() -> None:
        started.release()
        while True:
            time.sleep(_INTERVAL)
            frame = _innermost_own(sys._current_frames().get(solver), owns)
            if frame is not None and frame.f_lineno:
                replies.send("at", file=frame.f_code.co_filename, line=frame.f_lineno)
            del frame  # which would keep the solution's values alive

    if sys.platform != "win32":
        # The thread cannot run during one long call of a built-in, but this handler can.
        with suppress(AttributeError, RuntimeError):
            faulthandler.register(signal.SIGUSR2, replies.descriptor)
    started.acquire()
    _thread.start_new_thread(report, ())  # not through `threading`, so that solutions don't see it
    started.acquire()  # so that its start is not timed with the part


def _innermost_own(frame: FrameType | None, owns: Callable[[str], bool]) -> FrameType | None:
    for _ in range(_DEEPEST):
        if frame is None or owns(frame.f_code.co_filename):
            return frame
        frame = frame.f_back
    return None
