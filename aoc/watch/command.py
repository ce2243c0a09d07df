"""The command line of `aoc watch`."""

from subprocess import DEVNULL

import typer

from aoc.engine.cases import CaseLoader
from aoc.engine.pool import WorkerPool
from aoc.engine.runner import Runner
from aoc.engine.selection import is_path, select_solution
from aoc.errors import SetupError
from aoc.terminal import flags, options
from aoc.watch.day import Watch
from aoc.watch.loop import WatchLoop

_UNVERIFIED_TIMEOUT = 3.0
"""The seconds for a guessed example. They are few, since the input's answer waits for it."""


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    part: options.Part = None,
    inputs: options.Inputs = None,
    only_examples: options.OnlyExamples = False,
    example: options.Example = None,
    no_examples: options.NoExamples = False,
    variant: options.Variant = None,
    python: options.Python = None,
    timeout: options.Timeout = None,
    max_memory: options.MaxMemory = None,
) -> None:
    """Rerun a day on every save. Keys: s submits, r reruns, q quits, ? lists the rest.

    \b
    Examples:
      aoc watch
      aoc watch 4 --part 2 --variant fast
      aoc watch --example 2
    """
    screen, context = options.begin(call, day, python=python)
    if not (day and is_path(day) and inputs):
        context.require_workspace("`aoc watch`")
    if "-" in (inputs or ()):
        raise SetupError("`aoc watch` reads its keys from standard input.", "Give --input a file.")
    selection = select_solution(context, day, year, variant, any_file=bool(inputs))
    [solution] = selection.solutions
    wanted = flags.case_filter(screen, inputs, only_examples, example, no_examples)
    CaseLoader(context, wanted).given_cases(solution.puzzle)  # A wrong --input raises here.
    run_options = flags.run_options(timeout, None, max_memory, has_keyboard=False)
    run_options = run_options._replace(unverified_timeout=_UNVERIFIED_TIMEOUT)
    screen.conclude(context.notes.take())
    with WorkerPool(stdin=DEVNULL) as pool:  # A solution must not read the keys.
        Runner(context, pool=pool).python()
        watch = Watch(context, pool, solution, wanted, part or selection.part, run_options)
        WatchLoop(screen, watch).run()
