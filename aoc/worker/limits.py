"""Lifting the interpreter's limits that puzzles run into: recursion depth and long integers.

Only Linux lets the main thread's stack grow. Elsewhere a solution runs in a thread that has a deep
stack, unless it needs the main one for signals or windows.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import repeat, starmap
from typing import Any, TypeVar

from .wire import STACK_BYTES

_RECURSION_LIMIT = 1_000_000
_C_RECURSION_UNITS = 300_000  # One level of a cached function takes up to three.
_BYTES_FOR_A_UNIT = 800
_POOL_WORKERS = ("multiprocessing.pool.worker", "concurrent.futures.process._process_worker")
_T = TypeVar("_T")


def lift_limits() -> None:
    """Allow deep recursion, and integers of any length in `str` and `int`."""
    sys.setrecursionlimit(_RECURSION_LIMIT)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)


@cache
def prepare_main_stack() -> bool:
    """Let the main thread's stack grow as far as it may, and return whether it is now deep."""
    if sys.version_info >= (3, 14):  # It keeps to the size that it found at start-up.
        return False
    size = 0
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        size = STACK_BYTES if hard == resource.RLIM_INFINITY else min(hard, STACK_BYTES)
        if soft != resource.RLIM_INFINITY and soft < size:
            resource.setrlimit(resource.RLIMIT_STACK, (size, hard))
        _allow_recursion_through_c(min(size // _BYTES_FOR_A_UNIT, _C_RECURSION_UNITS))
    return size == STACK_BYTES


def in_deep_thread(function: Callable[[], _T]) -> _T:
    """Call `function` in a new thread that has a deep stack, which works on every system."""
    import contextvars
    import threading

    values: list[_T] = []
    errors: list[BaseException] = []

    def call() -> None:
        threading.stack_size(usual)  # The solution's own threads need no such stack.
        try:
            _allow_recursion_through_c(_C_RECURSION_UNITS)
            lift_limits()
            values.append(function())
        except BaseException as error:
            errors.append(error)

    usual = threading.stack_size(STACK_BYTES)
    # The context holds settings such as the precision of `decimal`.
    thread = threading.Thread(target=contextvars.copy_context().run, args=[call])
    thread.start()
    thread.join()
    if errors:
        raise errors[0]
    return values[0]


def deepen_pool_workers(process_module: Any) -> None:
    """Have each worker of a process pool do its tasks in a deep thread, if it has to.

    This cannot wait for an overflow, since a pool whose worker has crashed hangs for ever.
    """
    usual_run = process_module.BaseProcess.run

    def run(process: Any) -> None:
        target = process._target
        name = f"{getattr(target, '__module__', '')}.{getattr(target, '__name__', '')}"
        if name not in _POOL_WORKERS or prepare_main_stack():
            usual_run(process)
            return
        tasks, results, initializer, initial_arguments, *rest = process._args

        def work(is_initialized: bool) -> bool:
            """Do the tasks, or return False if the initializer turns out to set a signal."""
            try:
                if initializer and not is_initialized:
                    initializer(*initial_arguments)
            except ValueError as error:
                if "main thread" in str(error):
                    return False
                raise
            target(tasks, results, None, (), *rest)
            return True

        if not in_deep_thread(lambda: work(is_initialized=False)):
            initializer(*initial_arguments)
            in_deep_thread(lambda: work(is_initialized=True))

    process_module.BaseProcess.run = run


def _allow_recursion_through_c(units: int) -> None:
    """Raise this thread's limit on recursion through C, a few thousand in Python 3.12 and 3.13.

    That limit is a counter with no setter, but each call of Py_LeaveRecursiveCall adds one to it.
    """
    if (3, 12) <= sys.version_info < (3, 14):
        with suppress(ImportError, AttributeError):  # not CPython, or built without ctypes
            from ctypes import PYFUNCTYPE, pythonapi

            add_one = PYFUNCTYPE(None)(("Py_LeaveRecursiveCall", pythonapi))
            deque(starmap(add_one, repeat((), units)), maxlen=0)
