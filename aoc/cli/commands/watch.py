"""`aoc watch`."""

from subprocess import DEVNULL

import typer

from aoc.actions.cases import CaseLoader
from aoc.actions.choosing import choose_one, is_path
from aoc.actions.watch import GUESSED_EXAMPLE_TIMEOUT, Watch
from aoc.cli import flags, options
from aoc.cli.invocation import begin
from aoc.cli.watch_loop import WatchLoop
from aoc.errors import SetupError
from aoc.running.process import Workers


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
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context([day] if day else [], python=python)
    if not (day and is_path(day) and inputs):
        context.require_workspace("`aoc watch`")
    if "-" in (inputs or ()):
        raise SetupError("`aoc watch` reads its keys from standard input.", "Give --input a file.")
    choice = choose_one(context, day, year, variant, any_file=bool(inputs))
    [solution] = choice.solutions
    wanted = flags.wanted(screen, inputs, only_examples, example, no_examples)
    CaseLoader(context, wanted).given_cases(solution.puzzle)
    how = flags.run_options(timeout, None, max_memory, has_keyboard=False)
    how = how._replace(unverified_timeout=GUESSED_EXAMPLE_TIMEOUT)
    screen.conclude(choice.notes, [])
    with Workers(stdin=DEVNULL) as workers:  # the keys are ours
        context.runner(workers).python()
        WatchLoop(screen, Watch(context, workers, solution, wanted, part or choice.part, how)).run()
