"""Turning the calls of `show` into messages, and thinning them out where they cost too much."""

from __future__ import annotations

import _thread
import os
import zlib
from binascii import b2a_base64
from contextlib import suppress
from time import perf_counter_ns
from typing import TYPE_CHECKING, Any

from .. import stopwatch
from ..wire import GLANCE
from .canvas import packed
from .changes import Differ
from .grids import ROWS, Snapshot, TooLarge, snapshot_of

if TYPE_CHECKING:
    from ..messages import Report

MAX_FRAMES, MAX_BYTES = 30_000, 60 * 1024 * 1024
"""The frames that are all kept. With every further tenth of either, half as many are."""
_FREE_NS, _SHARE = 100_000_000, 20
"""A glance may take this long, and a twentieth of the part's time beyond it."""
_CALLS_PER_LOOK = 16
_MAX_LABEL = 200
_WORTH_COMPRESSING = 500


class Recorder:
    """The `show` of a job that someone looks at.

    For a GLANCE it skips calls so as to stay cheap. Otherwise it keeps every frame up to its
    limits, and beyond them always the last one, and the one whose number is `wanted`.
    """

    def __init__(self, mode: str, wanted: int, report: Report) -> None:
        self._is_glance, self._wanted, self._report = mode == GLANCE, wanted, report
        self._differ, self._lock, self._pid = Differ(), _thread.RLock(), os.getpid()
        self._calls = self._kept = self._bytes = self._legend_size = self._next_look = 0
        self._started, self._spent_ns, self._resumes_at = perf_counter_ns(), 0, 0
        self._skipped: tuple[Any, object, bool] | None = None
        """The arguments of the last call, if it was not even looked at."""
        self._waiting: tuple[Snapshot, str, int] | None = None
        """The last frame, if it was thinned out. It is sent if no other follows."""
        self._seen_waiting: object = None
        self._refusal: str | None = None

    def show(self, grid: Any, label: object = "", *, xy: bool = False) -> None:
        self._calls += 1
        if self._calls < self._next_look:  # This must cost no more than the call itself.
            self._skipped = grid, label, xy
            return
        start = perf_counter_ns()
        if start < self._resumes_at:
            self._skipped, self._next_look = (grid, label, xy), self._calls + _CALLS_PER_LOOK
            return
        try:
            if os.getpid() == self._pid:  # A fork's frames would be changes to another grid.
                with self._lock:
                    self._take(snapshot_of(grid, xy, self._differ.last), str(label))
        except TooLarge as error:
            self._refuse(error)
        except TypeError:
            self._calls -= 1
            raise
        finally:
            self._spent_ns += stopwatch.leave_out(start)
            if self._is_glance:
                self._resumes_at = self._started + (self._spent_ns - _FREE_NS) * _SHARE

    def flush(self) -> None:
        """Send the frame that waits, if the part has shown no other since the last flush."""
        with self._lock, suppress(TypeError, TooLarge):
            waiting, seen, self._seen_waiting = self._waiting, self._seen_waiting, self._waiting
            if waiting and waiting is seen:
                self._send(*waiting)

    def finish(self) -> None:
        """Send the last frame if it was thinned out, and the number of calls."""
        with self._lock, suppress(Exception):  # The part is over, and cannot be told.
            if self._waiting:
                self._send(*self._waiting)
            elif self._skipped:
                grid, label, xy = self._skipped
                self._send(snapshot_of(grid, xy), str(label), self._calls, is_late=True)
        if self._calls:
            self._report({"message": "shown", "calls": self._calls, "refusal": self._refusal})

    def _take(self, snapshot: Snapshot, label: str) -> None:
        excess = max(self._kept / MAX_FRAMES, self._bytes / MAX_BYTES) - 1
        stride = 1 if excess < 0 else 2 << int(excess * 10)
        if self._calls % stride and self._calls != self._wanted:
            self._waiting = self._differ.frozen(snapshot), label, self._calls
        else:
            self._send(snapshot, label, self._calls)

    def _send(self, snapshot: Snapshot, label: str, number: int, is_late: bool = False) -> None:
        differ, self._skipped, self._waiting = self._differ, None, None
        runs, clears = differ.change_to(snapshot)
        text = packed(runs)
        if is_compressed := len(text) > _WORTH_COMPRESSING:
            text = b2a_base64(zlib.compress(text.encode(), 1)).decode()
        legend, self._legend_size = differ.legend[self._legend_size :], len(differ.legend)
        self._kept, self._bytes = self._kept + 1, self._bytes + len(text)
        self._report(
            {
                "message": "frame",
                "number": number,
                "label": label[:_MAX_LABEL],
                "runs": text,
                "is_compressed": is_compressed,
                "clears": clears,
                "is_sparse": snapshot.kind != ROWS,
                "is_xy": differ.is_xy,
                "is_late": is_late,
                "legend": legend,
                "area": differ.area and list(differ.area),
            }
        )

    def _refuse(self, error: TooLarge) -> None:
        if self._refusal is None:
            self._refusal = str(error)
            self._report({"message": "shown", "calls": self._calls, "refusal": self._refusal})
