"""The entry point of the `aoc` process, and the one handler for expected errors."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from aoc.errors import AocError, explain

if TYPE_CHECKING:
    from aoc.core.puzzle import Clock
    from aoc.engine.context import Context
    from aoc.terminal.screen import Screen

_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(clock: Clock | None = None) -> NoReturn:
    """Run the command line in `sys.argv`, and exit with its code."""
    gc.set_threshold(50_000)  # since the imports to come make many objects and no garbage
    _remove_stand_in()
    _reopen_closed_streams()
    _pipe_in_utf8()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    try:
        exit_code = run_command_line(sys.argv[1:], clock)
    except KeyboardInterrupt:
        exit_code = _INTERRUPTED
    gc.freeze()  # which spares Python's exit a search for garbage among all the modules
    sys.exit(exit_code)


def run_command_line(arguments: list[str], clock: Clock | None) -> int:
    """Run a command, and return its exit code. An expected error is shown with no traceback."""
    from aoc.engine.context import Context

    sys.set_int_max_str_digits(0)
    with Context(clock) as context:
        is_unusual = any(word.startswith(("--python", "--help", "-h")) for word in arguments)
        if arguments[:1] in (["run"], ["bench"]) and not is_unusual:
            context.start_worker()
        # Only now, since all that is imported from here on overlaps the worker's boot.
        from aoc.engine.copies import remove_abandoned
        from aoc.terminal.screen import OutputClosed, Screen

        remove_abandoned()
        screen = Screen(os.environ)
        try:
            return _dispatch(arguments or ["--help"], screen, context)
        except OutputClosed:
            return _BROKEN_PIPE
        except AocError as error:
            with suppress(AocError):  # the output itself may be what failed
                screen.conclude([], [error], screen.empty_json)
            return error.exit_code
        finally:
            screen.clear_live()


def _dispatch(arguments: list[str], screen: Screen, context: Context) -> int:
    command, *words = arguments
    try:
        # `aoc run 4` has no flag to read, and importing typer would be a quarter of its time.
        if command == "run" and words and all(word[:1].isdigit() for word in words):
            from aoc.running.flow import RunRequest, run

            return run(screen, context, RunRequest(words))
        from aoc.cli import dispatch

        return dispatch(arguments, screen, context)
    except OSError as error:
        screen.write("", sys.stdout)  # which raises if the output is the cause
        raise explain(error) from None


def _remove_stand_in() -> None:
    """Undo what packaging/ does at start-up, so that the real aocd can be imported."""
    if getattr(sys.modules.get("aocd.runner"), "__name__", None) == "aoc_runner_stand_in":
        del sys.modules["aocd.runner"]


def _reopen_closed_streams() -> None:
    """Give each closed standard stream the null device, before another file takes its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nowhere = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(nowhere, True)
            setattr(sys, name, os.fdopen(nowhere, mode, encoding="utf-8"))


def _pipe_in_utf8() -> None:
    """Write to pipes in UTF-8 on Windows, where Python would use an old code page."""
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _unwind(number: int, _frame: object) -> NoReturn:
    """Leave through the `finally` blocks, which end workers and restore the terminal."""
    sys.exit(128 + number)
