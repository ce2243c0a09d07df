"""The way into every command, and the one handler for expected errors."""

import sys
from contextlib import suppress

from aoc.cli.invocation import Invocation
from aoc.cli.terminal.screen import ReaderLeft
from aoc.errors import AocError, explain
from aoc.puzzles.clock import Clock
from aoc.running.process import Workers

_BROKEN_PIPE = 141


def run_command_line(arguments: list[str], clock: Clock, workers: Workers) -> int:
    """Returns the exit code."""
    sys.set_int_max_str_digits(0)
    invocation = Invocation(clock, workers)
    try:
        return _dispatch(arguments or ["--help"], invocation)
    except ReaderLeft:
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
            from aoc.cli.run_flow import RunFlags, run

            return run(invocation, RunFlags(days))

        from aoc.cli.parsing import dispatch

        return dispatch(arguments, invocation)
    except OSError as error:
        invocation.screen.write("", sys.stdout)  # which raises if the output is the cause
        raise explain(error) from None
