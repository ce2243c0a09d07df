"""The actions of a plain run, which load a solution and time one phase, and their measurements."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from .driver import Driver
from .limits import lift_limits
from .stopwatch import timed
from .wire import BOTH

if TYPE_CHECKING:
    from .messages import JobRequest, Reply


def load(driver: Driver, _job: JobRequest, reply: Reply) -> None:
    """Load the solution, time that, and report which phases it has."""
    _, reply["load_ns"] = timed(lambda _: driver.load(), None)
    driver.report({"message": "loaded", "phases": driver.phases()})


def solve(driver: Driver, job: JobRequest, reply: Reply) -> None:
    """Load the solution, parse the text, and run the job's phase, timing each step.

    The reply is filled in step by step, so that a failure keeps the times before it.
    """
    load(driver, job, reply)
    phase = job["phase"]
    if phase not in driver.phases():
        return
    argument = driver.given()
    if parse := driver.step("parse"):
        argument, reply["parse_ns"] = timed(parse, argument)
    value, reply["part_ns"] = timed(step_of(driver, phase), argument)
    lift_limits()  # The solution may have lowered them.
    reply["answers"] = driver.answers(phase, value)


def step_of(driver: Driver, phase: str) -> Callable[[Any], object]:
    """Return the phase's function, wrapped to run to its end if it yields both answers."""
    function = driver.step(phase)
    assert function is not None

    def both(argument: object) -> object:
        value = function(argument)
        return tuple(value) if isinstance(value, GeneratorType) else value

    return both if phase == BOTH else function


def peak_bytes() -> int | None:
    """Return the most memory that this process, or any one of its children, has held."""
    if sys.platform == "win32":
        return _peak_on_windows()

    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    # On Linux that figure begins at the size of `aoc` itself, from which this process descends.
    with suppress(OSError, IndexError), open("/proc/self/status", "rb") as status:
        own = int(status.read().partition(b"VmHWM:")[2].split()[0]) * 1024
    return max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)


def _peak_on_windows() -> int | None:
    if sys.platform != "win32":
        return None

    import ctypes

    # PROCESS_MEMORY_COUNTERS: two 32-bit fields, then eight sizes, of which the peak is the first.
    counters = ctypes.create_string_buffer(8 + 8 * ctypes.sizeof(ctypes.c_size_t))
    this_process = ctypes.c_void_p(-1)
    if not ctypes.windll.kernel32.K32GetProcessMemoryInfo(this_process, counters, len(counters)):
        return None
    return ctypes.c_size_t.from_buffer(counters, 8).value
