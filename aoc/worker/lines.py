"""The actions that find a solution's hot lines, by running it with its statements marked.

A sampler inside this process would get its turn only where the interpreter allows it, such as at
the end of a loop, and would blame that line. So the mark goes into shared memory, where `aoc`
can read it at any moment. That also leaves `aoc` with the samples if this process is killed.
"""

from __future__ import annotations

import builtins
import mmap
import os
import sys
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from time import perf_counter_ns
from types import CodeType
from typing import Any

from .interception import unobserved
from .marking import MARKER, marked_code
from .measure import load, step_of
from .programs import Program
from .sampling import ready
from .wire import Message

MARK, STAGE = 0, 1
"""The slots of the shared memory, each an unsigned integer."""
IDLE, IMPORTING, PARSING, SOLVING = range(4)
"""The stages."""
_CALIBRATION_MARKS = 200


def show_lines(program: Program, job: Message, reply: Message) -> None:
    """Solve a part, with the current mark and stage kept in the file `shared`."""
    slots = _shared_slots(job["shared"])
    _mark_statements(program, slots)
    slots[STAGE] = IMPORTING
    try:
        load(program, job, reply)
        if job["phase"] in program.phases():
            argument = program.given()
            if parse := program.step("parse"):
                slots[STAGE] = PARSING
                argument = parse(argument)
            slots[STAGE] = SOLVING
            step_of(program, job["phase"])(argument)
    finally:
        slots[STAGE] = IDLE


def time_lines(program: Program, job: Message, reply: Message) -> None:
    """Read the clock at every mark of one phase. This is for those too quick to be sampled."""
    _mark_statements(program, [0])
    load(program, job, reply)
    function, argument = ready(program, job["phase"])
    overhead, stopwatch = _cost_of_a_mark(), _Stopwatch()
    setattr(builtins, MARKER, stopwatch)
    function(argument)
    setattr(builtins, MARKER, [0])
    reply["marks"] = [
        (mark, max(nanoseconds - overhead * count, count))
        for mark, (nanoseconds, count) in list(stopwatch.totals.items())
        if mark
    ]


def _shared_slots(path: str) -> Any:
    with unobserved():
        descriptor = os.open(path, os.O_RDWR)
    memory = mmap.mmap(descriptor, 0)
    os.close(descriptor)
    if sys.implementation.name != "pypy":
        return memoryview(memory).cast("I")
    # PyPy has this built in, and stores through it ten times as fast as through a memoryview.
    ffi = import_module("_cffi_backend").FFI()
    return ffi.from_buffer("unsigned int[]", memory)


def _mark_statements(program: Program, marker: object) -> None:
    """Have the user's files compiled with marks. Each file's number is reported as it is given."""
    plain = program.importer.compiled
    marked: dict[str, CodeType] = {}

    def compiled(path: str) -> CodeType:
        if path not in marked:
            marked[path] = plain(path)
            tracker = program.importer.tracker
            program.report("progress", file=tracker.overlay.real(path), number=len(marked))
            with suppress(SyntaxError, RecursionError):  # it is nested too deeply for one more
                marked[path] = marked_code(tracker.source_of(path), path, len(marked))
        return marked[path]

    program.importer.compiled = compiled  # type: ignore[method-assign]
    setattr(builtins, MARKER, marker)
    if hasattr(os, "register_at_fork"):  # a child's time counts for the line that waits for it
        os.register_at_fork(after_in_child=lambda: setattr(builtins, MARKER, [0]))


class _Stopwatch:
    """It takes marks as the shared memory does, and adds up the time from each to the next."""

    def __init__(self) -> None:
        self.totals: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0])
        """By mark, the nanoseconds and the number of times."""
        self._mark, self._since = 0, perf_counter_ns()

    def __getitem__(self, _slot: int) -> int:
        return self._mark

    def __setitem__(self, _slot: int, mark: int) -> None:
        elapsed = perf_counter_ns() - self._since
        total = self.totals[self._mark]
        total[0] += elapsed
        total[1] += 1
        self._mark = mark
        self._since = perf_counter_ns()


def _cost_of_a_mark() -> int:
    """The nanoseconds that the stopwatch adds to a statement that does nothing."""
    stopwatch = _Stopwatch()
    for batch in range(1, 6):
        for _ in range(_CALIBRATION_MARKS):
            stopwatch[MARK] = batch
    return min(total // count for mark, (total, count) in stopwatch.totals.items() if mark)
