"""Ctrl-Z, which has to suspend the jobs along with `aoc`: the terminal's signal misses them."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

workers: set[int] = set()
"""The process ids of this process's workers."""
_suspended_seconds = 0.0


def suspended_seconds() -> float:
    """Return how long Ctrl-Z has suspended this process and its jobs, in all."""
    return _suspended_seconds


@contextmanager
def suspending_jobs() -> Iterator[None]:
    """Have Ctrl-Z in the block suspend every job too. This works only in the main thread."""
    is_main = threading.current_thread() is threading.main_thread()
    # A handler that is there already is ours, or the caller's own.
    if sys.platform == "win32" or not is_main or signal.getsignal(signal.SIGTSTP) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTSTP, _suspend)
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)


def _suspend(number: int, _frame: object) -> None:
    global _suspended_seconds

    from aoc.engine import process_tree

    # The workers themselves stay awake, to end their jobs if `aoc` is killed meanwhile.
    with process_tree.descendants_suspended(list(workers)):
        started = time.monotonic()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        signal.signal(number, _suspend)
        _suspended_seconds += time.monotonic() - started
