"""`aoc.load` and `aoc.run`: a day in a notebook or a script."""

from __future__ import annotations

import logging
import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, fields
from subprocess import DEVNULL
from types import ModuleType
from typing import Any

from aoc.core.puzzle import PARTS
from aoc.engine.cases import CaseFilter, CaseLoader, one_case
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.copies import remove_abandoned
from aoc.engine.gate import rows_of
from aoc.engine.in_process import load_here, modules_aside
from aoc.engine.observer import Observer
from aoc.engine.options import RunOptions
from aoc.engine.pool import WorkerPool
from aoc.engine.results import Task
from aoc.engine.runner import Runner
from aoc.engine.selection import Selection, context_for, select_solution
from aoc.errors import SetupError

__all__ = ["Loaded", "Result", "load", "run"]


def load(day: str | int | os.PathLike[str], example: int | None = None) -> Loaded:
    """Import a day afresh into this process, and parse its input or that example.

    `day` is `"2023/4"`, a day of the default year, or a solution's file. A script is run to its
    end. What the solution raises is passed on, and any other error is an `aoc.errors.AocError`.
    The process is changed while this lasts, so no other thread should be at work. On an example it
    runs in a copy, and so does each later call of one of its functions or methods.
    """
    # It runs in this process's own Python, whichever the project has.
    here = Context(pool=WorkerPool(stdin=DEVNULL), python=sys.executable)
    with ExitStack() as files, here.pool:
        files.enter_context(here)  # Its workers end with this call, but its copy may outlive it.
        with _private_aocd():
            context, selection = _select(here, day)
            [solution] = selection.solutions
            case = one_case(context, solution, example)
        job = files.enter_context(Runner(context).exploring(solution, case, selection.part))
        module, data = load_here(job)
        if job["place"]["way"] == "in a copy":
            weakref.finalize(module, files.pop_all().close)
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
    with _private_aocd(), Context(pool=WorkerPool(stdin=DEVNULL)) as here:
        context, selection = _select(here, day)
        report, schedule = DayReport(selection.solutions[0]), Schedule(part or selection.part)
        runner = Runner(context, _Relay(), options=RunOptions(keeps_output=True))
        check_day(runner, report, CaseLoader(context, wanted), schedule)
        rows = list(rows_of(context, report))
    if report.problems:
        raise report.problems[0]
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
    doubt: str | None = None
    values: list[str] = field(default_factory=list, repr=False, hash=False)


def _select(context: Context, day: str | int | os.PathLike[str]) -> tuple[Context, Selection]:
    remove_abandoned()
    word = os.fspath(day) if isinstance(day, os.PathLike) else str(day)
    context = context_for(context, [word])
    return context, select_solution(context, word, None, None)


class _Relay(Observer):
    """An observer that sends a solution's output where the caller's goes, such as a notebook."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if stream := sys.stderr if to_stderr else sys.stdout:
            stream.write(text)


@contextmanager
def _private_aocd() -> Iterator[None]:
    """Let our requests go through a copy of aocd, since we change its client and its logger."""
    logger = logging.getLogger("aocd")
    handlers, propagate = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        with modules_aside({"aocd", "aocd_example_parser"}):
            yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate
