"""Lifting the interpreter's limits that puzzles run into: recursion depth and long integers."""

from __future__ import annotations

import _thread
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import repeat, starmap
from typing import TypeVar

RECURSION_LIMIT = 1_000_000
_STACK_BYTES = (255 if sys.platform == "win32" else 1024) * 1024 * 1024
_C_RECURSION_UNITS = 300_000  # a level of a cached function takes up to three
_allowed_threads: set[int] = set()
T = TypeVar("T")


def lift_limits() -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)


def on_deep_stack(function: Callable[[], T]) -> T:
    """Call `function` with the limits lifted, and a stack for recursion through C (`@cache`)."""

    def call() -> T:
        _allow_recursion_through_c()
        lift_limits()
        return function()

    return call() if _grow_main_stack() else in_roomy_thread(call)


def prepare_main_stack() -> None:
    """Do the slow part of `on_deep_stack` now, for processes that will be forked from this one."""
    if _grow_main_stack():
        _allow_recursion_through_c()


def in_roomy_thread(function: Callable[[], T]) -> T:
    """The portable way to a deep stack."""
    import threading

    values: list[T] = []
    errors: list[BaseException] = []

    def call() -> None:
        threading.stack_size(usual)  # the solution's own threads need no such stack
        try:
            values.append(function())
        except BaseException as error:
            errors.append(error)

    usual = threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=call)
    thread.start()
    thread.join()
    if errors:
        raise errors[0]
    return values[0]


def _grow_main_stack() -> bool:
    """Only Linux can. It is worth it, because signals and windows need the main thread."""
    if sys.version_info >= (3, 14):  # which keeps to the size that it found at start-up
        return False
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if soft == resource.RLIM_INFINITY or soft >= _STACK_BYTES:
            return True
        if hard == resource.RLIM_INFINITY or hard >= _STACK_BYTES:
            resource.setrlimit(resource.RLIMIT_STACK, (_STACK_BYTES, hard))
            return True
    return False


def _allow_recursion_through_c() -> None:
    """Python 3.12 and 3.13 stop it after a few thousand levels at most, whatever the limit.

    Their allowance is a counter in each thread, with no setter. Py_LeaveRecursiveCall adds one.
    """
    if (3, 12) <= sys.version_info < (3, 14) and _thread.get_ident() not in _allowed_threads:
        _allowed_threads.add(_thread.get_ident())
        with suppress(ImportError, AttributeError):  # not CPython, or built without ctypes
            from ctypes import PYFUNCTYPE, pythonapi

            add_one = PYFUNCTYPE(None)(("Py_LeaveRecursiveCall", pythonapi))
            deque(starmap(add_one, repeat((), _C_RECURSION_UNITS)), maxlen=0)
