"""The command line of `aoc submit`, and the questions that it asks."""

import sys
from functools import partial
from typing import Annotated

import typer

from aoc.engine.cache import ResultCache
from aoc.engine.runner import Runner
from aoc.engine.selection import is_path, select_puzzle, select_solution, solution_for
from aoc.errors import AocError, SetupError, contradiction
from aoc.registry.solution import Solution
from aoc.submit.submission import COOLDOWN, SubmitRequest
from aoc.submit.view import SubmitView
from aoc.terminal import flags, options
from aoc.terminal.questions import ask, can_ask
from aoc.terminal.results import QuietView
from aoc.terminal.screen import Countdown, Screen
from aoc.worker.wire import JOB_VARIABLE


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
        bool, typer.Option("--force", help="Send despite a failing example or another doubt.")
    ] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Sit out a cooldown, then send.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Compute again, although a slow answer is known.")
    ] = False,
    python: options.Python = None,
    timeout: options.Timeout = None,
    max_memory: options.MaxMemory = None,
    as_json: options.Json = False,
) -> int:
    """Send the part that is due, unless it is known to be wrong.

    \b
    Examples:
      aoc submit 4
      aoc submit 4 --answer 1234 --wait
      aoc submit 2023/25 --part 2
    """
    screen, context = options.begin(call, day, python=python, as_json=as_json)
    if context.environment.get(JOB_VARIABLE):
        raise SetupError(
            "A solution may not submit while aoc runs it: its text may be an example.",
            "Have it print the answer, and run `aoc submit` yourself.",
        )
    if answer is not None and variant:
        raise contradiction("--answer", "--variant")
    puzzle = select_puzzle(context, day, year)
    if day and is_path(day):
        selection = select_solution(context, day, year, variant)
        variant, part = selection.solutions[0].variant, part or selection.part
    if answer is None and context.workspace is None:
        _confirm_plugin_answer(screen, solution_for(context, puzzle, variant))
    run_options = flags.run_options(timeout, None, max_memory, has_keyboard=True, keeps_output=True)
    if answer is None:
        Runner(context).python()  # A Python that does not start is reported before any request.
    view = SubmitView(screen, context, partial(ask, screen))
    request = SubmitRequest(
        puzzle,
        make_runner=lambda: Runner(context, QuietView(screen), options=run_options),
        part=part,
        answer=answer,
        variant=variant,
        force=force,
        cache=None if fresh else ResultCache(),
        confirm=view.confirm if can_ask(screen) else None,
        countdown=Countdown(screen, "Cooldown: sending in") if wait else None,
    )
    result = view.submit(request)
    if result.status == COOLDOWN:
        screen.say("`--wait` sits out a cooldown, and then sends.", "dim")
    return screen.conclude([], record=view.as_json(result), exit_code=result.exit_code)


def _confirm_plugin_answer(screen: Screen, solution: Solution) -> None:
    """Warn and ask, since a star cannot be given back and the user may be in the wrong folder."""
    screen.warn(
        f"There is no workspace here, so {solution.puzzle} would be solved by the plugin "
        f"`{solution.plugin}`, and not by code of yours."
    )
    if sys.stdin.isatty() and not ask(screen, "Submit its answer? [y/N]"):
        raise AocError("Not sent.", "Go to your workspace, and submit from there.")
