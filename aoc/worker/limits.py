"""Lifting the interpreter's limits that puzzles run into: recursion depth and long integers."""

from __future__ import annotations

import _thread
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import repeat, starmap
from typing import TypeVar

_RECURSION_LIMIT = 1_000_000
_STACK_BYTES = (255 if sys.platform == "win32" else 1024) * 1024 * 1024
_C_RECURSION_UNITS = 300_000  # One level of a cached function takes up to three.
_allowed_threads: set[int] = set()
_T = TypeVar("_T")


def lift_limits() -> None:
    """Allow deep recursion, and integers of any length in `str` and `int`."""
    sys.setrecursionlimit(_RECURSION_LIMIT)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)


def on_deep_stack(function: Callable[[], _T]) -> _T:
    """Call `function` with the limits lifted, and a stack for recursion through C (`@cache`)."""

    def call() -> _T:
        _allow_recursion_through_c()
        lift_limits()
        return function()

    return call() if _grow_main_stack() else in_deep_thread(call)


def prepare_main_stack() -> None:
    """Do the slow part of `on_deep_stack` now, for processes that will be forked from this one."""
    if _grow_main_stack():
        _allow_recursion_through_c()


def in_deep_thread(function: Callable[[], _T]) -> _T:
    """Call `function` in a new thread that has a deep stack, which works on every system."""
    import threading

    values: list[_T] = []
    errors: list[BaseException] = []

    def call() -> None:
        threading.stack_size(usual)  # The solution's own threads need no such stack.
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
    """Let the main thread's stack grow deep, and return whether that worked. Only Linux can.

    It is better than a new thread, because signals and windows need the main one.
    """
    if sys.version_info >= (3, 14):  # It keeps to the size that it found at start-up.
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
    """Raise this thread's limit on recursion through C, a few thousand in Python 3.12 and 3.13.

    That limit is a counter with no setter, but each call of Py_LeaveRecursiveCall adds one to it.
    """
    if (3, 12) <= sys.version_info < (3, 14) and _thread.get_ident() not in _allowed_threads:
        _allowed_threads.add(_thread.get_ident())
        with suppress(ImportError, AttributeError):  # not CPython, or built without ctypes
            from ctypes import PYFUNCTYPE, pythonapi

            add_one = PYFUNCTYPE(None)(("Py_LeaveRecursiveCall", pythonapi))
            deque(starmap(add_one, repeat((), _C_RECURSION_UNITS)), maxlen=0)
