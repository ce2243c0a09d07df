"""The actions of a benchmark: timing one phase over many rounds, and timing the import."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from time import perf_counter
from typing import Any

from . import caches
from .foreign import ForeignProgram
from .import_time import ImportStopwatch
from .libraries import file_of, is_library
from .limits import lift_limits
from .measure import load, step_of, timed
from .programs import Program
from .wire import Message

_MOST_ROUNDS = 2000
_MOST_IMPORTS = 5
_HEARTBEAT = 0.2
_NEEDS_NO_WARM_UP_NS = 250_000_000
_WORTH_COLLECTING_NS = 1_000_000
_WARM_UP_SHARE = 0.25
_JIT_LIBRARIES = ("numba", "jax", "taichi")


def sample(program: Program, job: Message, reply: Message) -> None:
    """Time a first round, and then those that fit `budget`, which are at least `least_rounds`.

    With `least_rounds` at 0 the first round is the only one. So it is if it was a slow one.
    """
    phase, is_warm = job["phase"], job["warm"]
    rounds = _Rounds(program, phase) if job["least_rounds"] else None
    load(program, job, reply)
    if phase not in program.phases():
        return
    function, argument = ready(program, phase)
    _import_all(job["late_imports"])
    known = set(sys.modules)
    value, reply["first_ns"] = timed(function, argument)
    reply["late_imports"] = _new_libraries(known)
    reply["has_jit"] = any(name in sys.modules for name in _JIT_LIBRARIES)
    is_slow = reply["first_ns"] >= _NEEDS_NO_WARM_UP_NS and not reply["late_imports"]
    if rounds and (is_warm or not is_slow):
        del function, argument, value
        program.reports_submits = False
        rounds.begin(is_warm)
        if is_warm:  # a tracing JIT needs more than one call
            rounds.take(job["budget"] * _WARM_UP_SHARE, 0)
        reply["samples_ns"] = rounds.take(job["budget"], job["least_rounds"])
        value = rounds.last_value
    lift_limits()
    if phase != "parse":
        reply["answers"] = program.answers(phase, value)


def sample_import(program: Program, job: Message, reply: Message) -> None:
    """Time the top level of the user's modules: a first time, and then a few times more."""
    _import_all(job["late_imports"])
    rounds, stopwatch, known = _Rounds(program, ""), ImportStopwatch(program), set(sys.modules)
    reply["first_ns"] = stopwatch.time_load()
    program.report("loaded", phases=program.phases())
    reply["late_imports"] = _new_libraries(known)
    rounds.begin(is_warm=False)
    samples: list[int] = []
    deadline = perf_counter() + job["budget"]
    while len(samples) < job["least_rounds"] or (
        len(samples) < _MOST_IMPORTS and perf_counter() < deadline
    ):
        rounds.forget()
        samples.append(stopwatch.time_load())
        program.report("progress")
    reply["samples_ns"] = samples


def ready(program: Program, phase: str) -> tuple[Callable[[Any], object], object]:
    """The phase's function in a loaded program, and a newly parsed argument for it."""
    argument = program.given()
    if phase != "parse" and (parse := program.step("parse")):
        argument = parse(argument)
    return step_of(program, phase), argument


class _Rounds:
    """The rounds that follow the first in one process. Make it before the solution is loaded."""

    def __init__(self, program: Program, phase: str) -> None:
        self._program, self._phase = program, phase
        self._cached = caches.cached_functions_of_libraries()
        self._folder = os.getcwd()
        self._streams: set[object] = set()
        self._is_warm = False
        self.last_value: object = None

    def begin(self, is_warm: bool) -> None:
        """Answers that are printed are read from the first round, so later output is dropped."""
        with suppress(Exception):
            sys.stdout.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        self._is_warm = is_warm
        cached, owns = caches.cached_functions(), self._program.importer.owns
        if is_warm:
            self._cached = [each for each in cached if caches.is_own(each, owns)]
        else:
            self._cached += [each for each in cached if not caches.is_own(each, owns)]
        self._program.report("progress")

    def take(self, budget: float, least: int) -> list[int]:
        samples: list[int] = []
        reported = now = perf_counter()
        deadline = now + budget
        while len(samples) < least or (now < deadline and len(samples) < _MOST_ROUNDS):
            samples.append(self._one(samples[-1] if samples else _WORTH_COLLECTING_NS))
            now = perf_counter()
            if now - reported > _HEARTBEAT:
                self._program.report("progress")
                reported = now
        return samples

    def forget(self) -> None:
        """Undo the last round, so that the user's modules can be imported as for the first time."""
        self._program.importer.forget()
        caches.empty(self._cached)
        caches.empty_other_caches()
        lift_limits()
        gc.enable()
        os.chdir(self._folder)
        # A stream that the solution wrapped would close the real one if it were collected.
        self._streams |= {sys.stdout, sys.stderr}
        if multiprocessing := sys.modules.get("multiprocessing"):
            multiprocessing.set_start_method(None, force=True)  # it may be set only once

    def _one(self, last_ns: int) -> int:
        self.last_value = None
        if self._is_warm:
            caches.empty(self._cached)
            if isinstance(self._program, ForeignProgram):
                self._program.rewind_stdin()
        else:
            self.forget()
            self._program.load()
        function, argument = ready(self._program, self._phase)
        # Or the last round's garbage would be collected on this one's time. But a collection
        # also drives a quick function out of the processor's caches, and on PyPy it is slow.
        if not self._is_warm or last_ns >= _WORTH_COLLECTING_NS:
            gc.collect()
        self.last_value, nanoseconds = timed(function, argument)
        return nanoseconds


def _import_all(names: list[str]) -> None:
    for name in names:
        with suppress(Exception):  # which the solution will meet by itself, if it matters
            import_module(name)


def _new_libraries(known: set[str]) -> list[str]:
    files = {name: file_of(each) for name, each in list(sys.modules.items()) if name not in known}
    return [name for name, file in files.items() if file and is_library(file)]
