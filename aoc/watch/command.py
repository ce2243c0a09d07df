"""The command line of `aoc watch`."""

from collections.abc import Sequence
from subprocess import DEVNULL
from typing import Annotated

import typer

from aoc.engine.cases import CaseLoader
from aoc.engine.context import Context
from aoc.engine.pool import WorkerPool
from aoc.engine.runner import Runner
from aoc.engine.selection import is_path, select_puzzles, select_solutions
from aoc.errors import AocError, SetupError, contradiction
from aoc.terminal import flags, options
from aoc.terminal.screen import Screen
from aoc.watch.day import Watch
from aoc.watch.loop import WatchLoop

_UNVERIFIED_TIMEOUT = 3.0
"""The seconds for a guessed example. They are few, since the input's answer waits for it."""
_LATE_SECONDS = 3600
"""The time after an unlock in which `--wait` still means that puzzle, and not the next."""


def command(
    call: typer.Context,
    days: options.Days = None,
    year: options.Year = None,
    wait: Annotated[bool, typer.Option("--wait", help="Count down to the unlock first.")] = False,
    part: options.Part = None,
    inputs: options.Inputs = None,
    params: options.Params = None,
    only_examples: options.OnlyExamples = False,
    example: options.Example = None,
    no_examples: options.NoExamples = False,
    variant: options.Variant = None,
    python: options.Python = None,
    timeout: options.Timeout = None,
    max_memory: options.MaxMemory = None,
) -> int:
    """Start a day if need be, and rerun it on every save. The key s submits, and ? lists the rest.

    \b
    Examples:
      aoc watch --wait
      aoc watch 4 --part 2 --variant fast
      aoc watch 2019
    """
    screen, context = options.begin(call, days, python=python)
    if "-" in (inputs or ()):
        raise SetupError("`aoc watch` reads its keys from standard input.", "Give --input a file.")
    wanted = flags.case_filter(screen, inputs, only_examples, example, no_examples)
    wanted = flags.with_params(wanted, params)
    run_options = flags.run_options(timeout, None, max_memory, has_keyboard=False)
    if wait and variant:
        raise contradiction("--wait", "--variant")
    is_new_day = wait or (not variant and _is_unwritten(context, days or (), year))
    if is_new_day:
        context, days = _start(screen, context, days or (), year, wait)
    elif not (days and all(map(is_path, days)) and inputs):
        context.require_workspace("`aoc watch`")
    selection = select_solutions(context, days, year, variant=variant, any_file=bool(inputs))
    if not selection.is_single:
        flags.require_one_day({"--example": example, "--input": inputs, "--param": params})
        selection = selection.without_manual(context.notes)
        run_options = flags.run_options(timeout, flags.SEASON_TIMEOUT, max_memory, False)
    run_options = run_options._replace(unverified_timeout=_UNVERIFIED_TIMEOUT, keeps_output=True)
    exit_code = screen.conclude(context.notes.take(), selection.problems)
    with WorkerPool(stdin=DEVNULL) as pool:  # A solution must not read the keys.
        runner = Runner(context, pool=pool)
        for solution in selection.solutions[:1]:  # Mistakes raise here, before the loop.
            CaseLoader(context, wanted).given_cases(solution.puzzle)
            flags.require_functions(runner, solution, wanted)
            runner.python()
        watches = [
            Watch(context, pool, solution, wanted, part or selection.part, run_options)
            for solution in selection.solutions
        ]
        if selection.is_single:
            WatchLoop(screen, watches[0]).run(is_new_day)
        elif watches:
            from aoc.watch.season import SeasonLoop

            SeasonLoop(screen, watches).run()
    return exit_code


def _is_unwritten(context: Context, days: Sequence[str], year: int | None) -> bool:
    """Return whether one day is meant, for which the user has no file under any name."""
    if any(map(is_path, days)) or context.has_solutions_to_adopt():
        return False
    registry = context.registry if context.workspace else None
    if not days:
        return not (registry and registry.puzzles) and context.calendar.today() is not None
    puzzle = select_puzzles(context, days, year).single
    if puzzle is None or registry is None:
        return puzzle is not None
    return not (registry.solutions(puzzle) or registry.misnamed(puzzle, ".py"))


def _start(
    screen: Screen, context: Context, days: Sequence[str], year: int | None, wait: bool
) -> tuple[Context, list[str]]:
    """Start the day as `aoc new` does. Returns its workspace's context, and the day as a word."""
    from aoc.commands.new import await_puzzle, start_day

    if days[1:]:
        raise SetupError("--wait is for one day.", "Give a single day with it, or none.")
    context.require_nothing_to_adopt()
    day, today = days[0] if days else None, context.calendar.today()
    if not day and today and context.clock.now() - today.unlock < _LATE_SECONDS:
        day = today.selector
    context, puzzle = await_puzzle(screen, context, day, year, wait)
    try:
        start_day(screen, context, puzzle, retry=wait)
    except AocError as error:
        if not context.renewed().registry.solutions(puzzle):
            raise
        screen.error(error)  # The input can still be pasted.
    return context.renewed(), [puzzle.selector]
