"""`aoc repl`: handing the terminal to a Python prompt that has a solution loaded."""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from aoc.engine.cases import one_case
from aoc.engine.interpreter import HOST_PYTHON, InterpreterInfo
from aoc.engine.options import RunOptions
from aoc.engine.results import Task
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solution
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.terminal import options
from aoc.terminal.results import explain_outputs, heading
from aoc.terminal.screen import dim
from aoc.worker import main
from aoc.worker.messages import JobSpec
from aoc.worker.wire import without_token


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    example: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Load this example, not the input.")
    ] = None,
    given: Annotated[
        str | None,
        typer.Option("--input", "-i", metavar="FILE", help="Load this file or named input."),
    ] = None,
    part: Annotated[
        int | None,
        typer.Option(
            "--part", "-p", min=1, max=2, metavar="1|2", help="Where each part has a file: which."
        ),
    ] = None,
    variant: options.Variant = None,
    python: options.Python = None,
) -> int:
    """Open a Python prompt with a day's names, its `text` and its parsed `data`.

    After an edit, `reload()` loads the day again.

    \b
    Examples:
      aoc repl 4
      aoc repl 4 --example 1
      aoc repl 7 --input shrunk
    """
    screen, context = options.begin(call, day, python=python)
    if given == "-":
        raise SetupError("The prompt needs standard input for itself.", "Give --input a file.")
    selection = select_solution(context, day, year, variant, any_file=bool(given))
    [solution] = selection.solutions
    case = one_case(context, solution, example, (given,) if given else ())
    runner = Runner(context, options=RunOptions(keeps_output=True))
    chosen = _python_for(runner, solution)
    with runner.exploring(solution, case, part or selection.part) as job:
        runner.pool.close()
        if job["place"]["way"] == "in a copy":
            context.notes.add("This runs in a copy, so what you write from Python changes no file.")
        screen.print([heading(context, solution, chosen), dim(f"  {case.label}")])
        screen.say("After an edit, reload() loads it again.", "dim")
        screen.conclude(context.notes.take())
        exit_code = _open_prompt(chosen, job)
    explain_outputs(screen, runner.outputs.kept_for(Task(solution)))
    screen.conclude(context.notes.take())
    return exit_code


def _python_for(runner: Runner, solution: Solution) -> InterpreterInfo:
    """Return the Python that `aoc run` would use. Raises if it does not start."""
    python = runner.python()
    if runner.interpreter.is_automatic and not runner.interpreter.is_host:
        runner.load(solution)
    return runner.pool.start(HOST_PYTHON).info() if solution in runner.fallbacks else python


def _open_prompt(python: InterpreterInfo, job: JobSpec) -> int:
    """Hand the terminal to the prompt, and return its exit code once the user has left it."""
    path = Path(job["scratch"], "job.json")
    path.write_text(json.dumps(job, default=str), encoding="utf-8")
    command = [python.path, main.__file__, "prompt", str(path)]
    # Ctrl-C is for the prompt, which would inherit SIG_IGN but does not inherit a handler.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.call(command, env=without_token(os.environ))
    finally:
        signal.signal(signal.SIGINT, usual)
    return status if status >= 0 else 128 - status
