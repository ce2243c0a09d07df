"""The job of loading a solution for a person to look into."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aoc.errors import SetupError
from aoc.puzzles.calendar import PARTS
from aoc.puzzles.case import Case
from aoc.running.programs import program_for
from aoc.running.results import Task
from aoc.running.runner import as_file
from aoc.worker.wire import Message
from aoc.workspace.solution import Solution


@contextmanager
def job_for(solution: Solution, case: Case, part: int | None, folder: Path) -> Iterator[Message]:
    """It holds while the block lasts. Without a part, it is for the solution's first file."""
    programs = (program_for(solution, each, folder) for each in ([part] if part else PARTS))
    program = next(filter(None, programs), None)
    if program is None:
        raise SetupError(f"{solution} has no file for part {part}.", "Leave out --part.")
    if program.holds_input and not case.is_own:
        raise SetupError(
            f"{solution} holds its input, so it cannot be given another text.",
            "Load it with the day's own input.",
        )
    with as_file(Task(solution, case), program) as file:
        yield {
            "program": {**program.fields, "puzzle": list(solution.puzzle)},
            "case": {"text": case.text, "params": dict(case.params), "file": file},
        }
