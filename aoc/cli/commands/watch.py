"""`aoc watch`."""

from subprocess import DEVNULL

import typer

from aoc.actions.choosing import module_for, select_one
from aoc.actions.run import Plan
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.watch_loop import WatchLoop
from aoc.running.process import Worker
from aoc.storage import files


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    part: options.Part = None,
    variant: options.Variant = None,
    no_examples: options.NoExamples = False,
    timeout: options.Timeout = None,
) -> None:
    """Rerun a day on every save. Keys: s submits, r reruns, q quits.

    \b
    Examples:
      aoc watch
      aoc watch 4 --part 2 --variant fast
    """
    invocation = begin(call)
    context = invocation.context()
    workspace = context.require_workspace("`aoc watch`")
    module = module_for(context, select_one(context, day, year), variant)
    limit = options.timeout_for(timeout, None)
    if not workspace.inputs.exists():  # so that an input pasted later is noticed
        files.hide_from_git(workspace.inputs)
    plan = Plan(part, examples=not no_examples, gated=True)
    with Worker(stdin=DEVNULL) as worker:  # the keys are ours
        WatchLoop(invocation.screen, worker, context, workspace, module, plan, limit).run()
