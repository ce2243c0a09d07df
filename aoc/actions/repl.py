"""Handing the terminal to a Python that has a solution loaded."""

import json
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from aoc.puzzles.case import Case
from aoc.running.exploring import job_for
from aoc.running.interpreter import OWN, Python
from aoc.running.runner import Runner
from aoc.worker import main
from aoc.worker.wire import Message
from aoc.workspace.solution import Solution


def python_for(runner: Runner, solution: Solution, notes: list[str]) -> Python:
    """The Python that `aoc run` would use. Raises if it does not start."""
    python = runner.python()
    if runner.interpreter.is_automatic and not runner.interpreter.is_own:
        runner.load(solution)
    if solution in runner.fallbacks:
        notes.append(runner.fallbacks[solution])
        python = runner.workers.start(OWN).python
    return python


def prompt_job(
    runner: Runner, solution: Solution, case: Case, part: int | None, notes: list[str]
) -> Message:
    """Return the job for the prompt's process. The workers have then done their part."""
    job = job_for(runner, solution, case, part)
    runner.workers.end_processes()
    if "left_out" in job["files"]:
        notes.append(
            "This runs in a throwaway copy of the workspace. Files written there are lost."
        )
    return job


def open_prompt(python: Python, job: Message) -> int:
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
