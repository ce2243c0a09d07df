"""Handing the terminal to a Python that has a solution loaded."""

import json
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from aoc.actions.context import Context
from aoc.puzzles.case import Case
from aoc.running.exploring import job_for
from aoc.running.interpreter import OWN, Python
from aoc.running.runner import Runner
from aoc.worker import main
from aoc.workspace.solution import Solution


def python_for(runner: Runner, solution: Solution, notes: list[str]) -> Python:
    """The Python that `aoc run` would use. Raises if it does not start."""
    python = runner.python()
    if runner.interpreter.is_automatic and not python.is_own:
        runner.load(solution)
    if solution in runner.fallbacks:
        notes.append(runner.fallbacks[solution])
        python = runner.workers.start(OWN).python
    runner.workers.close()
    return python


def open_prompt(
    context: Context, python: Python, solution: Solution, case: Case, part: int | None
) -> int:
    """Returns the prompt's exit code, once the user has left it."""
    with (
        job_for(solution, case, part, context.folder) as job,
        TemporaryDirectory(prefix="aoc-", ignore_cleanup_errors=True) as folder,
    ):
        path = Path(folder, "job.json")
        path.write_text(json.dumps(job, default=str), encoding="utf-8")
        # Ctrl-C is the prompt's. A handler, since the prompt would inherit being told to ignore it.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            status = subprocess.call([python.path, main.__file__, "prompt", str(path)])
        finally:
            signal.signal(signal.SIGINT, usual)
    return status if status >= 0 else 128 - status
