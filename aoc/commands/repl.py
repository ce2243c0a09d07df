"""`aoc repl`: handing the terminal to a Python prompt that has a solution loaded."""

import json
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from aoc.engine.cases import one_case
from aoc.engine.interpreter import HOST_PYTHON, InterpreterInfo
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solution
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.terminal import options
from aoc.terminal.results import heading
from aoc.terminal.screen import dim
from aoc.worker import main
from aoc.worker.messages import JobSpec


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
    runner = Runner(context)
    chosen = _python_for(runner, solution)
    job = runner.job_to_explore(solution, case, part or selection.part)
    runner.pool.end_processes()
    if "left_out" in job["files"]:
        note = "This runs in a throwaway copy of the workspace. Files written there are lost."
        context.notes.add(note)
    screen.print([heading(context, solution, chosen), dim(f"  {case.label}")])
    screen.conclude(context.notes.take())
    return _open_prompt(chosen, job)


def _python_for(runner: Runner, solution: Solution) -> InterpreterInfo:
    """Return the Python that `aoc run` would use. Raises if it does not start."""
    python = runner.python()
    if runner.interpreter.is_automatic and not runner.interpreter.is_host:
        runner.load(solution)
    return runner.pool.start(HOST_PYTHON).info() if solution in runner.fallbacks else python


def _open_prompt(python: InterpreterInfo, job: JobSpec) -> int:
    """Hand the terminal to the prompt, and return its exit code once the user has left it."""
    with TemporaryDirectory(prefix="aoc-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps(job, default=str), encoding="utf-8")
        # Ctrl-C is for the prompt, which would inherit SIG_IGN but does not inherit a handler.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            status = subprocess.call([python.path, main.__file__, "prompt", str(path)])
        finally:
            signal.signal(signal.SIGINT, usual)
    return status if status >= 0 else 128 - status
