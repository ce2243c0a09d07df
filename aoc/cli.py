"""The list of commands, and reading a command line with typer."""

import os
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from aoc import __version__
from aoc.engine.context import Invocation
from aoc.errors import OK, SetupError

# Here and not in the commands' modules, so that `aoc --help` need not import them all.
_GROUPS = {
    "Getting started": {
        "init": "Set up the solutions that you already have, as they are.",
        "learn": "Work out how to read their answers, from the accepted ones.",
        "login": "Store your session token.",
    },
    "Solving a puzzle": {
        "new": "Start a day: its module, its examples and its input.",
        "read": "Show the puzzle.",
        "watch": "Rerun a day on every save, and submit with a key.",
        "run": "Check a day's examples, run its input, and time both.",
        "submit": "Send the part that is due, unless it is known to be wrong.",
    },
    "Finding a bug": {
        "example": "List a day's examples, and add, confirm or drop one.",
        "shrink": "Cut the input down to where two solutions disagree.",
        "repl": "Open a Python prompt with a day and its data loaded.",
    },
    "Afterwards": {
        "bench": "Time days over many rounds, and race their variants.",
        "status": "Show each year as a calendar.",
        "leaderboard": "Show a private leaderboard.",
        "fetch": "Bring inputs, and the answers that the site has accepted.",
    },
}
_MODULES = {name: f"aoc.{name}.command" for name in ("run", "watch", "submit", "bench", "shrink")}
_MODULES |= {"example": "aoc.examples.command"}
_MODULES |= {name: f"aoc.compat.{name}.command" for name in ("init", "learn")}
COMMANDS = tuple(name for commands in _GROUPS.values() for name in commands)
_AOCD_FLAGS = (
    *("-y", "-d", "-p", "-u", "-a", "-t", "-s", "-r", "-e", "-q", "-v"),
    *("--year", "--day", "--plugin", "--user", "--account", "--timeout", "--no-submit"),
    *("--reopen", "--example", "--quiet", "--verbose", "--log-level"),
)
_USAGE_ERROR: Any = typer.BadParameter.__base__  # which typer has no public name for


def dispatch(arguments: list[str], invocation: Invocation) -> int:
    try:
        app = _app_for(arguments)
        return app(arguments, prog_name="aoc", obj=invocation, standalone_mode=False) or OK
    except _USAGE_ERROR as error:
        raise _usage_error(error.format_message(), arguments) from None


def _usage_error(message: str, arguments: list[str]) -> SetupError:
    command = arguments[0]
    if command.startswith(_AOCD_FLAGS) and not set(arguments) & set(COMMANDS):
        # Not started for the user: unlike us, it submits by default.
        return SetupError(
            f"Those are flags of aocd's runner: use `aocd-runner {' '.join(arguments)}`.",
            "To run an aocd plugin here, use `aoc run 2023/4 --plugin NAME`. See `aoc --help`.",
        )
    remedy = f"See `aoc {command} --help`." if command in COMMANDS else "See `aoc --help`."
    if "extra argument" in message and command in ("new", "watch", "read", "submit"):
        by_hand = ", and an answer as `--answer 55`" if command == "submit" else ""
        remedy = f"Give a day and its year as 2022/7{by_hand}. {remedy}"
    return SetupError(message, remedy)


class _Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])


def _app_for(arguments: list[str]) -> typer.Typer:
    is_completing = "_AOC_COMPLETE" in os.environ
    app = typer.Typer(
        cls=_Grouped,
        add_completion=is_completing or arguments[0] not in COMMANDS,  # which is slow to set up
        # rich's tracebacks could show the token among the locals, and its markup is slow to load.
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_about)
    # Only the command that is called is imported, so that none pays for another's libraries.
    words = os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS") or ""
    typed = words.split()[1:] if is_completing else arguments
    if called := next((word for word in typed if word in COMMANDS), None):
        module = import_module(_MODULES.get(called, f"aoc.commands.{called}"))
        app.command(called, **getattr(module, "SETTINGS", {}))(module.command)
    if typed[:1] != [called]:
        for name, text in (item for commands in _GROUPS.values() for item in commands.items()):
            if name != called:  # for completion, and for "Did you mean"
                app.command(name, help=text)(lambda: None)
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

    \b
    With solutions that you already have:
      aoc init           work out where they are; none is changed
      aoc learn          work out how to read their answers
      aoc run --all      check and time them
    """
