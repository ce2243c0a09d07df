"""`aoc.load` and `aoc.run`: a day in a notebook or a script."""

import os
import sys
from dataclasses import dataclass, field, fields
from pathlib import Path
from subprocess import DEVNULL
from types import ModuleType
from typing import Any

from aoc.actions.cases import CaseLoader, Wanted
from aoc.actions.checking import DayReport, Plan, check_day
from aoc.actions.choosing import Choice, choose_one, context_for
from aoc.actions.context import Context
from aoc.actions.one_case import one_case
from aoc.errors import SetupError
from aoc.puzzles.calendar import PARTS
from aoc.puzzles.clock import Clock
from aoc.running.borrowing import load_here, private_aocd
from aoc.running.exploring import job_for
from aoc.running.interpreter import OWN
from aoc.running.process import Workers
from aoc.running.results import Task
from aoc.running.runner import Observer, Runner

__all__ = ["Loaded", "Result", "load", "run"]


@dataclass(frozen=True)
class Loaded:
    """A day's module, with one text."""

    module: ModuleType
    text: str = field(repr=False)
    data: Any = field(repr=False)
    """What `parse` made of the text, and so what the parts take."""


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


def load(day: str | int | os.PathLike[str], example: int | None = None) -> Loaded:
    """Import a day afresh into this process, and parse its input or that example.

    `day` is `"2023/4"`, a day of the default year, or a solution's file. A script is run to its
    end. What the solution raises is passed on, and any other trouble is an `aoc.errors.AocError`.
    The process is changed while this lasts, so no other thread should be at work.
    """
    with private_aocd():
        context, choice = _choose(day)
        case = one_case(context, choice.solutions[0], [], example)
    with Workers(stdin=DEVNULL) as workers:
        # In this process's own Python, whichever the project has.
        runner = Runner(workers, OWN, context.folder, context.folders.ours)
        module, data = load_here(job_for(runner, choice.solutions[0], case, choice.part))
    return Loaded(module, case.text, data)


def run(
    day: str | int | os.PathLike[str], example: int | None = None, *, part: int | None = None
) -> list[Result]:
    """Run a day as `aoc run` does: in the project's Python, with a process for each part.

    A solution's failure is a result. Any other trouble raises an `aoc.errors.AocError`.
    """
    if part not in (None, *PARTS):
        raise SetupError(f"There is no part {part!r}.", "Give 1 or 2.")
    wanted = Wanted() if example is None else Wanted(example=example, own=False, shrunk=False)
    with private_aocd(), Workers(stdin=DEVNULL) as workers:
        context, choice = _choose(day)
        runner = context.runner(workers, _Relay())
        report, plan = DayReport(choice.solutions[0]), Plan(part or choice.part)
        check_day(context, runner, report, CaseLoader(context, wanted), plan)
    if report.problems:
        raise report.problems[0]
    rows = (result.as_row() for result in report.results)
    return [Result(**{each.name: row[each.name] for each in fields(Result)}) for row in rows]


def _choose(day: str | int | os.PathLike[str]) -> tuple[Context, Choice]:
    word = os.fspath(day) if isinstance(day, os.PathLike) else str(day)
    context = context_for(Context(Path.cwd(), dict(os.environ), Clock()), [word])
    return context, choose_one(context, word, None, None)


class _Relay(Observer):
    """Passes a solution's output on to wherever the caller's goes, such as a notebook's cell."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if stream := sys.stderr if to_stderr else sys.stdout:
            stream.write(text)
