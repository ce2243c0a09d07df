"""The entry point of the `aoc` process, and the one handler for expected errors."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from aoc.core.puzzle import Clock
from aoc.engine.context import Invocation
from aoc.engine.pool import WorkerPool
from aoc.errors import AocError, explain
from aoc.terminal.screen import OutputClosed

_BROKEN_PIPE = 141


def main(clock: Clock | None = None) -> NoReturn:
    """Run the command line in `sys.argv`, and exit with its code."""
    _remove_stand_in()
    _reopen_closed_streams()
    _pipe_in_utf8()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    gc.disable()  # imports make many objects and no garbage
    try:
        with WorkerPool() as workers:
            if sys.argv[1:2] in (["run"], ["bench"]):
                _start_early(workers, sys.argv[2:])

            gc.freeze()
            gc.set_threshold(50_000)  # the command's own imports are still to come
            gc.enable()
            code = run_command_line(sys.argv[1:], clock or Clock(), workers)
    except KeyboardInterrupt:
        code = 130
    _exit_at_once(code)


def _start_early(workers: WorkerPool, arguments: list[str]) -> None:
    """Let the likely worker boot on another core while the command is imported."""
    from aoc.engine.interpreter import choose_interpreter
    from aoc.workspace.layout import workspace_root
    from aoc.workspace.settings import FILE_NAME, read_settings

    if any(word.startswith(("--python", "--help", "-h")) for word in arguments):
        return
    with suppress(AocError, OSError):  # which is met again, and reported, in the command
        root = workspace_root(Path.cwd())
        setting = read_settings(root / FILE_NAME).python if root else None
        workers.start(choose_interpreter(None, os.environ, setting, root or Path.cwd()))


def _exit_at_once(code: int) -> NoReturn:
    """Skip Python's taking apart of every module, which is a tenth of a plain run."""
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)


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
    """On Windows, Python writes to a pipe in an old code page, which few readers expect."""
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _unwind(number: int, _frame: object) -> NoReturn:
    """Leave through the `finally` blocks, which end workers and restore the terminal."""
    sys.exit(128 + number)


def run_command_line(arguments: list[str], clock: Clock, workers: WorkerPool) -> int:
    """Returns the exit code."""
    sys.set_int_max_str_digits(0)
    invocation = Invocation(clock, workers)
    try:
        return _dispatch(arguments or ["--help"], invocation)
    except OutputClosed:
        return _BROKEN_PIPE
    except AocError as error:
        with suppress(AocError):  # the output itself may be what failed
            invocation.screen.error(error)
            if invocation.screen.as_json:
                invocation.screen.print_json({**invocation.json_on_error, "errors": [str(error)]})
        return error.exit_code
    finally:
        invocation.screen.clear_live()


def _dispatch(arguments: list[str], invocation: Invocation) -> int:
    command, *days = arguments
    try:
        # `aoc run 4` has no flag to read, and importing typer would be a quarter of its time.
        if command == "run" and days and all(word[:1].isdigit() for word in days):
            from aoc.run.flow import RunFlags, run

            return run(invocation, RunFlags(days))

        from aoc.cli import dispatch

        return dispatch(arguments, invocation)
    except OSError as error:
        invocation.screen.write("", sys.stdout)  # which raises if the output is the cause
        raise explain(error) from None
