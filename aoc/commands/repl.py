"""`aoc repl`: handing the terminal to a Python prompt that has a solution loaded."""

import json
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from aoc.core.case import Case
from aoc.engine.cases import one_case
from aoc.engine.exploring import job_for
from aoc.engine.interpreter import HOST_PYTHON, InterpreterInfo
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solution
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.terminal import options
from aoc.terminal.options import begin
from aoc.terminal.results import heading
from aoc.terminal.screen import dim
from aoc.worker import main
from aoc.worker.wire import Message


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
) -> None:
    """Open a Python prompt with a day's names, its `text` and its parsed `data`.

    \b
    Examples:
      aoc repl 4
      aoc repl 4 --example 1
      aoc repl 7 --input shrunk
    """
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context([day] if day else None, python=python)
    if given == "-":
        raise SetupError("The prompt needs standard input for itself.", "Give --input a file.")
    selection = select_solution(context, day, year, variant, any_file=bool(given))
    solution, notes = selection.solutions[0], list(selection.notes)
    case = one_case(context, solution, notes, example, (given,) if given else ())
    runner = invocation.runner(context)
    chosen = python_for(runner, solution, notes)
    job = prompt_job(runner, solution, case, part or selection.part, notes)
    screen.print([heading(solution, chosen), dim(f"  {case.label}")])
    screen.conclude(notes, [])
    raise typer.Exit(open_prompt(chosen, job))


def python_for(runner: Runner, solution: Solution, notes: list[str]) -> InterpreterInfo:
    """The Python that `aoc run` would use. Raises if it does not start."""
    python = runner.python()
    if runner.interpreter.is_automatic and not runner.interpreter.is_host:
        runner.load(solution)
    if solution in runner.fallbacks:
        notes.append(runner.fallbacks[solution])
        python = runner.pool.start(HOST_PYTHON).python
    return python


def prompt_job(
    runner: Runner, solution: Solution, case: Case, part: int | None, notes: list[str]
) -> Message:
    """Return the job for the prompt's process. The workers have then done their part."""
    job = job_for(runner, solution, case, part)
    runner.pool.end_processes()
    if "left_out" in job["files"]:
        notes.append(
            "This runs in a throwaway copy of the workspace. Files written there are lost."
        )
    return job


def open_prompt(python: InterpreterInfo, job: Message) -> int:
    """Hand the terminal to the prompt, and return its exit code once the user has left it."""
    with TemporaryDirectory(prefix="aoc-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps(job, default=str), encoding="utf-8")
        # Ctrl-C is the prompt's. A handler, since the prompt would inherit being told to ignore it.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            status = subprocess.call([python.path, main.__file__, "prompt", str(path)])
        finally:
            signal.signal(signal.SIGINT, usual)
    return status if status >= 0 else 128 - status
