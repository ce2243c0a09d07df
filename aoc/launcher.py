"""The start of the `aoc` process: what has to happen before the slow imports."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from aoc.puzzles.clock import Clock
from aoc.running.process import Worker


def main(clock: Clock | None = None) -> NoReturn:
    """Run the command line in `sys.argv`, and exit with its code."""
    _remove_stand_in()
    _reopen_closed_streams()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    gc.disable()  # imports make many objects and no garbage
    try:
        with Worker() as worker:
            if sys.argv[1:2] == ["run"]:
                with suppress(OSError):  # which is met again, and reported, in the command
                    worker.start()  # it boots on another core while typer is imported

            from aoc.cli.app import run_command_line

            gc.freeze()
            gc.enable()
            code = run_command_line(sys.argv[1:], clock or Clock(), worker)
    except KeyboardInterrupt:
        code = 130
    sys.exit(code)


def _remove_stand_in() -> None:
    """Undo aoc_runner_launcher.pth, so that the real aocd can be imported."""
    if getattr(sys.modules.get("aocd.runner"), "__name__", None) == "aoc_runner_stand_in":
        del sys.modules["aocd.runner"]


def _reopen_closed_streams() -> None:
    """Or the next file to be opened would take a standard stream's number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nowhere = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(nowhere, True)
            setattr(sys, name, os.fdopen(nowhere, mode, encoding="utf-8"))


def _unwind(number: int, _frame: object) -> NoReturn:
    """Leave through the `finally` blocks, which end workers and restore the terminal."""
    sys.exit(128 + number)
