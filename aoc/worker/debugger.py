"""`breakpoint()` and `--pdb`, which borrow the keyboard for as long as the debugger prompts."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .wire import FOR_SOLUTION, NO_KEYBOARD

if TYPE_CHECKING:
    from .messages import ErrorInfo, Report


class Keyboard:
    """The job's keyboard. Making one sets up standard input and the hook of `breakpoint()`."""

    def __init__(self, reader: str, report: Report) -> None:
        self._report = report
        self._descriptor = None if reader == NO_KEYBOARD else os.dup(0)
        self._is_lent, self._take_back = False, ExitStack()
        if reader != FOR_SOLUTION:
            nothing = os.open(os.devnull, os.O_RDONLY)
            os.dup2(nothing, 0)
            os.close(nothing)
        self._terminal = os.dup(1)
        sys.breakpointhook = self

    @property
    def __call__(self) -> Callable[..., object]:
        """The function that `breakpoint()` calls.

        This is a property because a debugger stops in its caller's frame. A method would be that
        caller. A property has already returned, so the debugger stops in the solution.
        """
        choice = os.environ.get("PYTHONBREAKPOINT") or "pdb.set_trace"
        if choice != "0" and self._descriptor is None:
            return _skip
        if choice == "pdb.set_trace":
            return _enter_pdb
        if choice != "0":
            self._lend()  # A debugger that is not built on pdb keeps the keyboard from now on.
        return sys.__breakpointhook__

    def share_with(self, pdb: ModuleType) -> None:
        """Have pdb, and the debuggers that are built on it, borrow the keyboard for each prompt."""
        if self._descriptor is None or not hasattr(pdb, "Pdb"):
            return
        interact = pdb.Pdb.interaction

        def interact_with_keyboard(debugger: Any, *args: Any, **options: Any) -> Any:
            self._lend()
            try:
                return interact(debugger, *args, **options)
            finally:
                self._take_back.close()

        pdb.Pdb.interaction = interact_with_keyboard

    def post_mortem(self, error: BaseException, described: ErrorInfo) -> None:
        """Open pdb where the solution raised `error`, if there is a keyboard."""
        if self._descriptor is None or error.__traceback__ is None:
            return
        if described["kind"] != "exception":
            return

        import pdb

        self._lend()
        print(described["text"].rstrip().rpartition("\n")[2])
        debugger = pdb.Pdb()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        described["was_debugged"] = True

    def _lend(self) -> None:
        """Put the terminal on standard input and output, in place of a script's own."""
        assert self._descriptor is not None
        self._report({"message": "paused"})
        if self._is_lent:
            return
        self._is_lent, undo = True, self._take_back
        undo.callback(setattr, self, "_is_lent", False)
        sys.stdout.flush()
        try:
            os.fstat(0)
        except OSError:  # `open(0).read()` closed it. The next file to be opened gets its number.
            os.open(os.devnull, os.O_RDONLY)
        for number, ours in ((0, self._descriptor), (1, self._terminal)):
            theirs = os.dup(number)
            os.dup2(ours, number)
            undo.callback(os.close, theirs)
            undo.callback(os.dup2, theirs, number)
        undo.callback(sys.stdout.flush)
        undo.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = sys.__stdin__
        # The debugger's lines must not be counted among the script's.
        if counting_write := getattr(sys.stdout, "__dict__", {}).pop("write", None):
            undo.callback(setattr, sys.stdout, "write", counting_write)


def _enter_pdb(*_args: object, **_options: object) -> None:
    import pdb

    # With `pdb.set_trace`, `q` would end the whole process from Python 3.14 on.
    pdb.Pdb().set_trace(sys._getframe(1))


def _skip(*_args: object, **_options: object) -> None:
    where = "`aoc run DAY`, and after the key `i` in `aoc watch`"
    print(f"breakpoint() skipped: it stops under {where}", file=sys.stderr)
