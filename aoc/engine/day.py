"""Getting a case's text to a program without changing a file of the user's."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from aoc.core.case import Case
from aoc.core.formatting import display_path
from aoc.engine.job import Job
from aoc.engine.origins import Origin, Origins, unchanged
from aoc.engine.program import Program
from aoc.engine.results import Doubt, DoubtCause, Task
from aoc.worker.files import is_inside
from aoc.worker.wire import Message

if TYPE_CHECKING:
    from aoc.engine.sandbox import Stager


class RunJob(Protocol):
    """The way to run a job that has these `program`, `case` and `files` fields."""

    def __call__(self, fields: Message, /, until: Callable[[], bool] | None = None) -> Job:
        """Return the ended job. With `until` it is silent, and stops when that holds."""


class Delivery(NamedTuple):
    """A job that has ended, with what is to be said about how it got its text."""

    job: Job
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def deliver(
    task: Task, program: Program, run: RunJob, stager: Callable[[], "Stager"], state: Path
) -> Delivery:
    """Run the program on the task's case. `state` is the tool's own folder."""
    case, origins = task.case, Origins(state)
    if case is None:
        return Delivery(run(job_fields(None, program, {})))
    known = origins.read()
    if program.may_open_input:
        from aoc.compat.delivery import Attempts

        omitted = omitted_from_copy(program, known, state)
        delivery = Attempts(task, program, run, stager(), omitted, known).deliver()
    else:
        delivery = _to_functions(task, program, run, stager, known, state)
    if delivery.job.written:
        origins.note(delivery.job, case, program.spec["path"] or "")
    doubts = [
        Doubt(
            DoubtCause.LEFTOVER,
            f"it read {display_path(path)}, which a run on {origin.label} wrote",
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
        "program": {**program.spec, "folder": folder or program.spec["folder"]},
        "case": {
            "text": case.text if case else "",
            "params": dict(case.params) if case else {},
            "file": files.get("text_file"),
        },
        "files": files,
    }


def omitted_from_copy(program: Program, known: dict[str, Origin], state: Path) -> set[str]:
    """Return what a copy must not have: the token's folder, and the program's own caches."""
    made = [(path, each) for path, each in known.items() if each.program == program.spec["path"]]
    return {str(state.parent), *unchanged(made)}


def _to_functions(
    task: Task,
    program: Program,
    run: RunJob,
    stager: Callable[[], "Stager"],
    known: dict[str, Origin],
    state: Path,
) -> Delivery:
    """Run a day's functions. They are handed their text, so only changing a file takes a copy."""
    case = task.case
    assert case is not None
    if case.is_own:
        return Delivery(run(job_fields(case, program, {})))
    logs = unchanged((path, each) for path, each in known.items() if is_inside(path, program.root))
    disposable = [path for path in logs if not known[path].has_own_work]
    guard = {"root": program.root, "disposable": disposable, "logs": logs}
    job = run(job_fields(case, program, guard))
    if job.refused is None:
        return Delivery(job)

    from aoc.engine.sandbox import Route

    Origins(state).note(job, case, program.spec["path"])
    omitted = omitted_from_copy(program, Origins(state).read(), state)
    stage = stager().stage(task, program, Route(), omitted)
    note = (
        f"{display_path(job.refused)} was left as it is: only a run on your input may change it. So "
        f"{case.label} ran in a throwaway copy of the workspace."
    )
    return Delivery(run(job_fields(case, program, stage.files)), (note,))


def read_leftovers(job: Job, known: dict[str, Origin]) -> dict[str, Origin]:
    """Return the files that the job read and that an earlier run had written."""
    # A job that appended to a file has changed its fingerprint before it reads it.
    read = {
        **job.used,
        **{p: w.fingerprint_before for p, w in job.written.items() if p in job.used},
    }.items()
    return {
        path: known[path]
        for path, fingerprint in read
        if path in known and known[path].fingerprint == fingerprint
    }
