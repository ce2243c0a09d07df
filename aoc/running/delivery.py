"""Getting a case's text to a program without changing a file of the user's."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from aoc.puzzles.case import Case
from aoc.running.job import Job
from aoc.running.origins import Origin, Origins, unchanged
from aoc.running.programs import Program
from aoc.running.results import Doubt, DoubtCause, Task
from aoc.storage.text import shown
from aoc.worker.wire import Message

if TYPE_CHECKING:
    from aoc.running.staging import Stager


class RunJob(Protocol):
    """The way to run a job that has these `program`, `case` and `files` fields."""

    def __call__(self, fields: Message, /, until: Callable[[], bool] | None = None) -> Job:
        """Return the ended job. With `until` it is silent, and stops when that holds."""


class Delivery(NamedTuple):
    """A job that has ended, with what is to be said about how it got its text."""

    job: Job
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    mirror: str | None = None
    """The folder of the copy, whose name is to be kept out of messages."""


def deliver(
    task: Task, program: Program, run: RunJob, stager: Callable[[], "Stager"], state: Path
) -> Delivery:
    """Run the program on the task's case. `state` is the tool's own folder."""
    case, origins = task.case, Origins(state)
    if case is None:
        return Delivery(run(job_fields(None, program, {})))
    known = origins.read()
    if program.may_open_input:
        from aoc.running.attempts import Attempts

        omitted = omitted_from_copy(program, known, state)
        delivery = Attempts(task, program, run, stager(), omitted, known).deliver()
    else:
        delivery = _to_functions(case, program, run, known)
    if delivery.job.written:
        origins.note(delivery.job, case, program.fields["path"] or "")
    doubts = [
        Doubt(
            DoubtCause.LEFTOVER,
            f"it read {shown(path)}, which a run on {origin.label} wrote",
            "Delete that file, and give each text a file of its own.",
        )
        for path, origin in read_leftovers(delivery.job, known).items()
        if not origin.is_of(case)
    ]
    return delivery._replace(doubts=(*delivery.doubts, *doubts))


def job_fields(
    case: Case | None, program: Program, files: Message, folder: str | None = None
) -> Message:
    """Return the fields of a job that say what runs, on which text and among which files."""
    return {
        "program": {**program.fields, "folder": folder or program.fields["folder"]},
        "case": {
            "text": case.text if case else "",
            "params": dict(case.params) if case else {},
            "file": files.get("text_file"),
        },
        "files": files,
    }


def omitted_from_copy(program: Program, known: dict[str, Origin], state: Path) -> set[str]:
    """Return what a copy must not have: the token's folder, and the program's own caches."""
    made = [(path, each) for path, each in known.items() if each.program == program.fields["path"]]
    return {str(state.parent), *unchanged(made)}


def _to_functions(case: Case, program: Program, run: RunJob, known: dict[str, Origin]) -> Delivery:
    """Run a day's functions, which are handed their text, and so need no copy."""
    if case.is_own:
        return Delivery(run(job_fields(case, program, {})))
    disposable = unchanged((path, each) for path, each in known.items() if not each.is_own)
    job = run(job_fields(case, program, {"root": program.root, "disposable": disposable}))
    notes = [
        f"{shown(path)} was left as it is: a run on {case.label} may not change it. To see what "
        "that run writes, move the file away."
        for path in job.spared
    ]
    return Delivery(job, tuple(notes))


def read_leftovers(job: Job, known: dict[str, Origin]) -> dict[str, Origin]:
    """Return the files that the job read and that an earlier run had written."""
    read = job.used.items()
    return {
        path: known[path] for path, stamp in read if path in known and known[path].stamp == stamp
    }
