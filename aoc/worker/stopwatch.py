"""Timing a solution's work, without any of ours that happens in the middle of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter_ns
from typing import Any

_paused_ns = 0


def timed(function: Callable[[Any], object], argument: object) -> tuple[object, int]:
    """Call the function, and return its value and the nanoseconds that it took."""
    paused_before, start = _paused_ns, perf_counter_ns()
    value = function(argument)
    return value, max(0, perf_counter_ns() - start - (_paused_ns - paused_before))


def leave_out(start_ns: int) -> int:
    """Leave the time since then out of the call that this is in, and return that time."""
    global _paused_ns
    spent = perf_counter_ns() - start_ns
    _paused_ns += spent
    return spent


@contextmanager
def paused() -> Iterator[None]:
    """Leave the block out of the time of the call that it is in."""
    global _paused_ns
    paused_before, start = _paused_ns, perf_counter_ns()
    try:
        yield
    finally:
        _paused_ns = paused_before + perf_counter_ns() - start
