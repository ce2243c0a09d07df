"""`breakpoint()` and `--pdb`, which need the keyboard that `aoc` may have kept for itself."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from .wire import Message


class Keyboard:
    """Making one sets up standard input and `breakpoint()`."""

    def __init__(self, is_ours: bool, report: Callable[..., None]) -> None:
        self._report = report
        self._descriptor = os.dup(0) if is_ours else None
        if not is_ours:
            nothing = os.open(os.devnull, os.O_RDONLY)
            os.dup2(nothing, 0)
            os.close(nothing)
        sys.breakpointhook = self

    @property
    def __call__(self) -> Callable[..., object]:
        """The debugger to enter.

        Debuggers stop in the frame that calls them. As a property, this has returned by then.
        """
        choice = os.environ.get("PYTHONBREAKPOINT") or "pdb.set_trace"
        if choice != "0" and self._descriptor is None:
            return _skip
        if choice != "0":
            self._take()
        return _enter_pdb if choice == "pdb.set_trace" else sys.__breakpointhook__

    def post_mortem(self, error: BaseException, described: Message) -> None:
        if self._descriptor is None or error.__traceback__ is None:
            return
        if described["kind"] != "exception":
            return

        import pdb

        self._take()
        print(described["text"].rstrip().rpartition("\n")[2])
        debugger = pdb.Pdb()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        described["was_debugged"] = True

    def _take(self) -> None:
        """Standard input may have been given to the case's text."""
        assert self._descriptor is not None
        self._report("paused")
        sys.stdout.flush()
        os.dup2(self._descriptor, 0)
        sys.stdin = sys.__stdin__


def _enter_pdb(*_args: object, **_options: object) -> None:
    import pdb

    # Not pdb.set_trace, whose `q` ends the whole process from Python 3.14 on.
    pdb.Pdb().set_trace(sys._getframe(1))


def _skip(*_args: object, **_options: object) -> None:
    print("breakpoint() skipped: it stops under `aoc run DAY`, which has the keys", file=sys.stderr)
