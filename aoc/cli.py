"""The list of commands, and the reading of a command line with typer."""

import os
from importlib import import_module
from itertools import groupby
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

from aoc.engine.context import Context
from aoc.errors import OK, SetupError
from aoc.terminal.screen import Screen
from aoc.version import __version__


class _Command(NamedTuple):
    module: str
    """The module whose function `command` declares the flags and does the work."""
    section: str
    summary: str
    """The line in `aoc --help`. It is here so that the help need not import every command."""


_START, _SOLVE = "Getting started", "Solving a puzzle"
_DEBUG, _AFTER = "Finding a bug", "Afterwards"
# fmt: off
COMMANDS = {
    "init": _Command("aoc.compat.init.command", _START,
        "Set up the solutions that you already have, as they are."),
    "learn": _Command("aoc.compat.learn.command", _START,
        "Work out how to read their answers, from the accepted ones."),
    "login": _Command("aoc.commands.login", _START,
        "Store your session token."),
    "new": _Command("aoc.commands.new", _SOLVE,
        "Start a day: its module, its examples and its input."),
    "read": _Command("aoc.commands.read", _SOLVE,
        "Show the puzzle."),
    "watch": _Command("aoc.watch.command", _SOLVE,
        "Rerun a day on every save, and submit with a key."),
    "run": _Command("aoc.running.command", _SOLVE,
        "Check a day's examples, run its input, and time both."),
    "submit": _Command("aoc.submit.command", _SOLVE,
        "Send the part that is due, unless it is known to be wrong."),
    "example": _Command("aoc.examples.command", _DEBUG,
        "List a day's examples, and add, confirm or drop one."),
    "view": _Command("aoc.view.command", _DEBUG,
        "Play a simulation's grids, or make a GIF of them."),
    "shrink": _Command("aoc.shrink.command", _DEBUG,
        "Cut the input down to where two solutions disagree."),
    "repl": _Command("aoc.commands.repl", _DEBUG,
        "Open a Python prompt with a day and its data loaded."),
    "bench": _Command("aoc.bench.command", _AFTER,
        "Time days over many rounds, and race their variants."),
    "status": _Command("aoc.status.command", _AFTER,
        "Show your stars and times, or put them in the README."),
    "leaderboard": _Command("aoc.leaderboard.command", _AFTER,
        "Show a private leaderboard."),
    "fetch": _Command("aoc.commands.fetch", _AFTER,
        "Bring inputs, and the answers that the site has accepted."),
}
# fmt: on
_AOCD_FLAGS = (
    *("-y", "-d", "-p", "-u", "-a", "-t", "-s", "-r", "-e", "-q", "-v"),
    *("--year", "--day", "--plugin", "--user", "--account", "--timeout", "--no-submit"),
    *("--reopen", "--example", "--quiet", "--verbose", "--log-level"),
)
_USAGE_ERROR: Any = typer.BadParameter.__base__  # which typer has no public name for


def dispatch(arguments: list[str], screen: Screen, context: Context) -> int:
    """Read the command line, run its command, and return the exit code."""
    is_completing = "_AOC_COMPLETE" in os.environ
    # Completion is slow to set up, and no command needs it.
    app = _new_app(add_completion=is_completing or arguments[0] not in COMMANDS)
    app.callback(cls=_LazyGroup)(_about)
    try:
        return app(arguments, prog_name="aoc", obj=(screen, context), standalone_mode=False) or OK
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


class _LazyGroup(TyperGroup):
    """The group of all commands. Each is a stand-in with only its summary until it is called."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, each in COMMANDS.items():
            self.add_command(TyperCommand(name, help=each.summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if called := COMMANDS.get(args[0]):
            module, app = import_module(called.module), _new_app(add_completion=False)
            app.command(args[0], **getattr(module, "SETTINGS", {}))(module.command)
            self.add_command(typer.main.get_command(app))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for section, commands in groupby(COMMANDS.items(), lambda item: item[1].section):
            with formatter.section(section):
                formatter.write_dl([(name.ljust(width), each.summary) for name, each in commands])


def _new_app(add_completion: bool) -> typer.Typer:
    return typer.Typer(
        add_completion=add_completion,
        # rich's tracebacks could show the token among the locals, and its markup is slow to load.
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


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
      aoc watch --wait   count down, start the day, and rerun it on every save
                         (the key s submits)

    \b
    With solutions that you already have:
      aoc init           work out where they are; none is changed
      aoc learn          work out how to read their answers
      aoc run --all      check and time them
    """
