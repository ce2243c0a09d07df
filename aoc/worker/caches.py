"""Emptying the caches that would let one round of a benchmark gain from the round before."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

_CACHED_FUNCTION = type(lru_cache(None)(len))
# The caches that are not made with functools: by module, the function that empties it.
_PURGES = {"re": "purge", "regex": "purge", "struct": "_clearcache"}


def cached_functions() -> list[Any]:
    """Every function with `functools.cache` or `lru_cache`, but for those that `gc.freeze` hid."""
    found = [each for each in gc.get_objects() if type(each) is _CACHED_FUNCTION]
    return [each for each in found if hasattr(each, "cache_clear")]  # on PyPy, any function is one


def cached_functions_of_libraries() -> list[Any]:
    """Call it before the solution is imported. It leaves all that exists then frozen."""
    if not hasattr(gc, "freeze"):
        return cached_functions()
    gc.unfreeze()
    found = cached_functions()
    gc.freeze()
    return [each for each in found if not str(each.__module__).startswith(str(__package__))]


def is_own(function: Any, owns: Callable[[str], bool]) -> bool:
    """Whether a cached function is the user's, and not a library's."""
    file = getattr(sys.modules.get(function.__module__), "__file__", None)
    return isinstance(file, str) and owns(file)


def empty(functions: list[Any]) -> None:
    for function in functions:
        function.cache_clear()


def empty_other_caches() -> None:
    """Those of compiled patterns and formats."""
    for module, name in _PURGES.items():
        if purge := getattr(sys.modules.get(module), name, None):
            purge()
