"""`aoc submit`."""

import sys
from typing import Annotated

import typer

from aoc.actions.choosing import module_for, select_one
from aoc.actions.submit import COOLDOWN, Order, Submission
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.progress import Countdown
from aoc.cli.terminal.screen import Screen
from aoc.cli.views import submit as view
from aoc.cli.views.run import QuietView
from aoc.errors import AocError, contradiction
from aoc.running.runner import Runner
from aoc.workspace.discovery import DayModule


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    part: options.Part = None,
    answer: Annotated[
        str | None, typer.Option(metavar="VALUE", help="Send this value, and run nothing.")
    ] = None,
    variant: options.Variant = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Send despite a failing example, or part 1's answer again."),
    ] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Sit out a cooldown, then send.")] = False,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Send the part that is due, unless it is known to be wrong.

    \b
    Examples:
      aoc submit 4
      aoc submit 4 --answer 1234 --wait
      aoc submit 2023/25 --part 2
    """
    invocation = begin(call, as_json)
    screen, context = invocation.screen, invocation.context()
    if answer is not None and variant:
        raise contradiction("--answer", "--variant")
    puzzle = select_one(context, day, year)
    if answer is None and context.workspace is None:
        _confirm_borrowing(screen, module_for(context, puzzle, variant))
    countdown = Countdown(screen, "Cooldown: sending in") if wait else None
    limit = options.timeout_for(timeout, None)
    runner = Runner(invocation.worker, QuietView(screen), limit, interactive=True)
    if answer is None:
        invocation.worker.start()
    submission = Submission(context, runner, Order(puzzle, part, answer, variant, force, countdown))
    view.carry_out(screen, submission)
    if submission.status == COOLDOWN:
        screen.say("`--wait` sits out a cooldown, and then sends.", "dim")
    if as_json:
        screen.print_json(view.as_json(submission))
    raise typer.Exit(submission.exit_code)


def _confirm_borrowing(screen: Screen, module: DayModule) -> None:
    """A star cannot be given back, and the user may only be in the wrong folder."""
    screen.warn(
        f"There is no workspace here, so {module.puzzle} would be solved by the plugin "
        f"`{module.source.plugin}`, and not by code of yours."
    )
    if sys.stdin.isatty():
        screen.warn("Submit its answer? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise AocError("Not sent.", "Go to your workspace, and submit from there.")
