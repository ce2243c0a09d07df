"""The list of commands, and the one handler for expected errors."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer

from aoc import __version__
from aoc.cli.invocation import Invocation
from aoc.errors import OK, AocError, SetupError, explain
from aoc.puzzles.clock import Clock
from aoc.running.process import Worker

COMMANDS = (
    "new",
    "watch",
    "run",
    "submit",
    "read",
    "bench",
    "status",
    "leaderboard",
    "fetch",
    "login",
)
_USAGE_ERROR: Any = typer.BadParameter.__base__  # which typer has no public name for


def run_command_line(arguments: list[str], clock: Clock, worker: Worker) -> int:
    """Returns the exit code."""
    sys.set_int_max_str_digits(0)
    invocation = Invocation(clock, worker)
    try:
        return _dispatch(arguments or ["--help"], invocation)
    except AocError as error:
        with suppress(AocError):  # the output itself may be what failed
            invocation.screen.error(error)
            if invocation.screen.as_json:
                invocation.screen.print_json({**invocation.json_on_error, "errors": [str(error)]})
        return error.exit_code
    finally:
        invocation.screen.clear_live()


def _dispatch(arguments: list[str], invocation: Invocation) -> int:
    try:
        app = _app_for(arguments)
        return app(arguments, prog_name="aoc", obj=invocation, standalone_mode=False) or OK
    except _USAGE_ERROR as error:
        raise _usage_error(error.format_message(), arguments[0]) from None
    except OSError as error:
        invocation.screen.write("", sys.stdout)  # which raises if the output is the cause
        raise explain(error) from None


def _usage_error(message: str, command: str) -> SetupError:
    remedy = f"See `aoc {command} --help`." if command in COMMANDS else "See `aoc --help`."
    if "extra argument" in message and command in ("new", "watch", "read", "submit"):
        by_hand = ", and an answer as `--answer 55`" if command == "submit" else ""
        remedy = f"Give a day and its year as 2022/7{by_hand}. {remedy}"
    return SetupError(message, remedy)


def _app_for(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        # rich's tracebacks could show the token among the locals, and its markup is slow to load.
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_about)
    # Only the command that is called is imported, so that none pays for another's libraries.
    called = arguments[:1] if "_AOC_COMPLETE" not in os.environ else []
    for name in [name for name in COMMANDS if name in called] or COMMANDS:
        module = import_module(f"aoc.cli.commands.{name}")
        app.command(name, **getattr(module, "SETTINGS", {}))(module.command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"aoc-runner {__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Run, check, time and submit Advent of Code solutions.

    \b
    A night in December:
      aoc login          once: store your session token
      aoc new --wait     count down, then get the module, examples and input
      aoc watch          rerun on every save; press s to submit
    """
