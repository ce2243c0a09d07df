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

from .wire import Writer

_INTERVAL = 0.25
_DEEPEST = 200


class Lookout:
    """A thread that reports a few times a second. A quick job ends before it first looks.

    It is made while the process waits for its job, so that its start is timed with nothing.
    """

    def __init__(self, replies: Writer) -> None:
        self._replies, self._solver = replies, _thread.get_ident()
        self._owns: Callable[[str], bool] = lambda _: False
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

    def begin(self, owns: Callable[[str], bool]) -> None:
        self._owns = owns
        self._begun.release()

    def _report(self, on_start: Callable[[], None]) -> None:
        on_start()
        self._begun.acquire()
        while True:
            time.sleep(_INTERVAL)
            frame = _innermost_own(sys._current_frames().get(self._solver), self._owns)
            if frame is not None and frame.f_lineno:
                self._replies.send("at", file=frame.f_code.co_filename, line=frame.f_lineno)
            del frame  # which would keep the solution's values alive


def _innermost_own(frame: FrameType | None, owns: Callable[[str], bool]) -> FrameType | None:
    for _ in range(_DEEPEST):
        if frame is None or owns(frame.f_code.co_filename):
            return frame
        frame = frame.f_back
    return None
