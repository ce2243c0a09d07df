"""Telling libraries from the user's own files, and importing libraries ahead of a job."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import takewhile

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_OURS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "")
# PyPy keeps the modules that CPython writes in C in a folder beside the rest.
_STANDARD = (
    os.path.join(os.path.dirname(os.__file__), ""),
    *(os.path.join(path, "") for path in sys.path if os.path.basename(path) == "lib_pypy"),
)
AT_START = frozenset(["abc", "codecs", "encodings", "io", "os", "posixpath", "site", "stat"])
"""The modules that Python has before it runs a script, and that no file can therefore hide."""


@cache
def is_library(file: str) -> bool:
    """Whether it is Python's, a package's or ours. Any other file is the user's, wherever it is."""
    if file.startswith(("<", _OURS, *_STANDARD)):
        return True
    return any(folder in _PACKAGE_FOLDERS for folder in file.split(os.sep))


def package_folders() -> list[str]:
    """The folders that change when a package is installed."""
    return [path for path in sys.path if os.path.basename(path) in _PACKAGE_FOLDERS]


def newest_module() -> str:
    """Return the name of the module that was imported last."""
    return next(reversed(sys.modules))


def package_files_since(module: str) -> list[str]:
    """Return the files of the installed packages' modules that were imported after that one."""
    # From the end, since merely looking at a fork's thousand older modules copies their memory.
    names = list(takewhile(module.__ne__, reversed(sys.modules)))
    files = (file_of(sys.modules.get(name)) for name in names)
    return [
        file
        for file in files
        if any(folder in file for folder in _PACKAGE_FOLDERS) and not file.startswith(_OURS)
    ]


def import_ahead(imports: list[list[str]]) -> bool:
    """Each is a module and the names to take from it. Returns whether all went cleanly.

    A failure is left for the job to meet, where it has the user's traceback.
    """
    before = set(sys.modules)
    is_clean = True
    for module, *names in imports:
        try:
            spec = find_spec(module.partition(".")[0])
            if spec and (not spec.has_location or is_library(spec.origin or "")):
                __import__(module, fromlist=names)
        except ModuleNotFoundError:
            continue
        except BaseException:
            is_clean = False  # it may be half imported
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    added = (file_of(sys.modules.get(name)) for name in set(sys.modules) - before)
    return is_clean and all(is_library(file) for file in added if os.path.isabs(file))


def reseed() -> None:
    """Give a fork its own random numbers. Python's `random` sees to that by itself."""
    for name in ("numpy.random", "sympy.core.random"):
        if name in sys.modules:
            with suppress(AttributeError, TypeError):
                sys.modules[name].seed()


def thread_count() -> int:
    with suppress(OSError):
        return len(os.listdir("/proc/self/task"))
    return 1


def file_of(module: object) -> str:
    # Through the dictionary: some modules run code on any attribute that they lack.
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else ""
