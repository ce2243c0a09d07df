"""`aoc.load` and `aoc.run`: a day in a notebook or a script."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import dataclass, field, fields
from importlib import invalidate_caches
from subprocess import DEVNULL
from types import ModuleType
from typing import TYPE_CHECKING, Any

from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS
from aoc.engine.cases import CaseFilter, CaseLoader, one_case
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.pool import WorkerPool
from aoc.engine.results import Task
from aoc.engine.runner import Observer, Runner
from aoc.engine.selection import Selection, context_for, select_solution
from aoc.errors import SetupError
from aoc.worker import interception
from aoc.worker.aocd_stub import PostBlocked, allow_posts
from aoc.worker.bootstrap import prepare_job
from aoc.worker.driver import ProtocolError
from aoc.worker.files import file_of, is_library

if TYPE_CHECKING:
    from aoc.worker.messages import JobSpec, ProgramSpec

__all__ = ["Loaded", "Result", "load", "run"]
# Setting up a job, or the solution, may replace these. They are restored afterwards.
_SYS_NAMES = ("argv", "stdin", "path", "meta_path")


def load(day: str | int | os.PathLike[str], example: int | None = None) -> Loaded:
    """Import a day afresh into this process, and parse its input or that example.

    `day` is `"2023/4"`, a day of the default year, or a solution's file. A script is run to its
    end. What the solution raises is passed on, and any other error is an `aoc.errors.AocError`.
    The process is changed while this lasts, so no other thread should be at work.
    """
    with WorkerPool(stdin=DEVNULL) as pool:
        with _private_aocd():
            # It runs in this process's own Python, whichever the project has.
            context, selection = _select(Context(pool=pool, python=sys.executable), day)
            [solution] = selection.solutions
            case = one_case(context, solution, example)
        job = Runner(context).job_to_explore(solution, case, selection.part)
        module, data = _load_in_process(job)
    return Loaded(module, case.text, data)


def run(
    day: str | int | os.PathLike[str], example: int | None = None, *, part: int | None = None
) -> list[Result]:
    """Run a day as `aoc run` does: in the project's Python, with a process for each part.

    A solution's failure is a result. Any other error raises an `aoc.errors.AocError`.
    """
    if part not in (None, *PARTS):
        raise SetupError(f"There is no part {part!r}.", "Give 1 or 2.")
    wanted = CaseFilter(example=example, own=example is None, shrunk=example is None)
    with _private_aocd(), WorkerPool(stdin=DEVNULL) as pool:
        context, selection = _select(Context(pool=pool), day)
        report, schedule = DayReport(selection.solutions[0]), Schedule(part or selection.part)
        check_day(Runner(context, _Relay()), report, CaseLoader(context, wanted), schedule)
    if report.problems:
        raise report.problems[0]
    rows = (result.as_row() for result in report.results)
    return [Result(**{each.name: row[each.name] for each in fields(Result)}) for row in rows]


@dataclass(frozen=True)
class Loaded:
    """A day's module, with one input or example and its parsed data."""

    module: ModuleType
    text: str = field(repr=False)
    data: Any = field(repr=False)
    """The value that `parse` made of the text, which the parts take."""


@dataclass(frozen=True)
class Result:
    """One part on one case. Its attributes are the keys of a row of `aoc run --json`."""

    year: int | None
    day: int | None
    variant: str | None
    case: str | None
    part: int | None
    status: str
    answer: str | None
    expected: str | None
    parse_ns: int | None = field(repr=False)
    part_ns: int | None = field(repr=False)
    error: str | None
    guessed: bool = field(repr=False)
    art: str | None = field(repr=False)
    recorded: bool
    ruled_out: str | None
    read_from: str | None = field(repr=False)
    timed: str = field(repr=False)
    peak_bytes: int | None = field(repr=False)
    python: str | None = field(repr=False)
    python_path: str | None = field(repr=False)
    build_ns: int | None = None


def _select(context: Context, day: str | int | os.PathLike[str]) -> tuple[Context, Selection]:
    word = os.fspath(day) if isinstance(day, os.PathLike) else str(day)
    context = context_for(context, [word])
    return context, select_solution(context, word, None, None)


class _Relay(Observer):
    """An observer that sends a solution's output where the caller's goes, such as a notebook."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if stream := sys.stderr if to_stderr else sys.stdout:
            stream.write(text)


def _load_in_process(job: JobSpec) -> tuple[ModuleType, object]:
    """Import the solution afresh, and return its module and data. Its errors are passed on."""
    spec = job["program"]
    with ExitStack() as undo:
        undo.enter_context(_restoring_process())
        undo.enter_context(_modules_aside(_packages_of(spec) | {"aocd"}))
        undo.callback(allow_posts)
        invalidate_caches()
        driver = prepare_job(job)
        undo.callback(driver.importer.forget)
        undo.callback(sys.modules.pop, spec["module"], None)
        undo.callback(driver.close)
        try:
            data = driver.load_data()
        except ProtocolError as error:
            raise SetupError(f"{display_path(spec['path'])} {error}") from None
        except PostBlocked:
            raise SetupError(
                f"{display_path(spec['path'])} tried to post an answer, and was stopped.",
                "Print the answer, and send it with `aoc submit`.",
            ) from None
        assert driver.module is not None
        return driver.module, data


@contextmanager
def _private_aocd() -> Iterator[None]:
    """Let our requests go through a copy of aocd, since we change its client and its logger."""
    logger = logging.getLogger("aocd")
    handlers, propagate = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        with _modules_aside({"aocd", "aocd_example_parser"}):
            yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate


@contextmanager
def _restoring_process() -> Iterator[None]:
    with ExitStack() as undo:
        for name in _SYS_NAMES:
            undo.callback(setattr, sys, name, getattr(sys, name))
        sys.path, sys.meta_path = list(sys.path), list(sys.meta_path)
        undo.enter_context(chdir(os.curdir))
        undo.callback(interception.uninstall)
        undo.callback(_restore_environment, dict(os.environ))
        with suppress(OSError):  # there may be no standard input
            stdin = os.dup(0)
            undo.callback(os.close, stdin)
            undo.callback(os.dup2, stdin, 0)
        yield


def _restore_environment(before: dict[str, str]) -> None:
    for name in os.environ.keys() - before.keys():
        del os.environ[name]
    os.environ.update({name: v for name, v in before.items() if os.environ.get(name) != v})


@contextmanager
def _modules_aside(packages: Collection[str]) -> Iterator[None]:
    """Have those packages imported afresh in the block. After it, the caller's are back."""

    def remove() -> None:
        for name in list(sys.modules):
            if name.partition(".")[0] in packages:
                del sys.modules[name]

    before = dict(sys.modules)
    remove()
    try:
        yield
    finally:
        remove()
        sys.modules.update(before)


def _packages_of(spec: ProgramSpec) -> set[str]:
    """Return the top-level names under which the caller may hold old copies of user files."""
    name, *package_folder = spec["package"] or [""]
    folders = [*package_folder, *spec["first_on_path"], *spec["last_on_path"]]
    inside = tuple(os.path.join(folder, "") for folder in folders)
    files = {name: file_of(module) for name, module in list(sys.modules.items())}
    own = (name for name, file in files.items() if file.startswith(inside) and not is_library(file))
    return {each.partition(".")[0] for each in (name, *own)} - {"aoc", "__main__"}
