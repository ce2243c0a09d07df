"""The table of the kinds of solution.

Each row names a subclass of `aoc.engine.program.Program`, which holds all that `aoc` knows about
that kind. The worker has a table of its own, `DRIVERS` in `aoc/worker/bootstrap.py`.
"""

from pathlib import PurePath
from typing import NamedTuple


class Kind(NamedTuple):
    """A kind of solution. Its module is imported only when such a solution is run."""

    module: str
    class_name: str
    suffixes: tuple[str, ...] = ()
    """The suffixes of the files that have this kind, unless they are day modules."""
    prints_answers: bool = False
    """Whether it was not written for this tool, so that its answers may be in its output."""
    is_python: bool = True
    """Whether it runs inside the worker's Python, where it can be profiled and debugged."""


# These only tell code from data. No language is run unless the settings say how.
_OTHER_LANGUAGES = (
    ".c .h .cc .cpp .cxx .hh .hpp .hxx .rs .go .js .mjs .cjs .ts .cs .fs .java .kt .scala .clj .hs "
    ".ml .ex .exs .erl .rb .pl .php .lua .jl .r .swift .zig .nim .dart .sh .awk .sql .rkt .lisp"
)

DAY_MODULE = Kind("aoc.engine.day", "DayProgram")
PYTHON_FILE = Kind("aoc.compat.kinds", "PythonFile", (".py",), prints_answers=True)
AOCD_PLUGIN = Kind("aoc.compat.kinds", "AocdPlugin")
NOTEBOOK = Kind("aoc.compat.kinds", "NotebookFile", (".ipynb",), prints_answers=True)
COMMAND = Kind(
    "aoc.compat.command",
    "CommandFile",
    tuple(_OTHER_LANGUAGES.split()),
    prints_answers=True,
    is_python=False,
)
"""Any file for which the settings have a `run`, whatever its suffix."""
KINDS = (DAY_MODULE, PYTHON_FILE, AOCD_PLUGIN, NOTEBOOK, COMMAND)
SUFFIXES = tuple(suffix for kind in KINDS for suffix in kind.suffixes)


def kind_by_suffix(path: PurePath) -> Kind:
    """Return the kind of a file that is no day module. With an unknown suffix it is Python."""
    return next((kind for kind in KINDS if path.suffix.lower() in kind.suffixes), PYTHON_FILE)
