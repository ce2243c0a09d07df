"""Running two solutions on one text, and telling whether they fall out as they did before."""

import re
from collections.abc import Callable
from subprocess import DEVNULL
from typing import NamedTuple

from aoc.actions.choosing import is_path, solution_at
from aoc.actions.context import Context
from aoc.errors import SetupError
from aoc.puzzles.case import Case, CaseKind
from aoc.running.job import Job
from aoc.running.process import Workers
from aoc.running.results import Result, Task
from aoc.running.runner import Observer, RunOptions
from aoc.storage.text import shown
from aoc.workspace.solution import NO_PUZZLE, Solution

_SPARE_SECONDS = 0.3
_GIVING_UP = ("", "-1", "none", "inf", "nan")
"""What solutions answer when they find nothing, as they may in a text that is cut too far."""


class Side(Observer):
    """One of the solutions. What it prints is dropped, and `on_tick` may raise to stop it."""

    def __init__(
        self, context: Context, solution: Solution, options: RunOptions, on_tick: Callable[[], None]
    ) -> None:
        self.solution, self._on_tick = solution, on_tick
        self.name = name_of(solution)
        self.seconds = 0.0
        """How long its last run took."""
        # Its own, since a shared worker would start afresh whenever their libraries differ.
        self.workers = Workers(stdin=DEVNULL)
        self.runner = context.runner(self.workers, self, options)

    def solve(self, text: str, part: int) -> Result:
        return next(self.runner.solve(self.solution, Case(CaseKind.INPUT, "", text), [part]))

    def limit_by_last_run(self) -> None:
        """A cut may make a solution hang, and should not make it slower."""
        limits = self.runner.options.limits._replace(seconds=2 * self.seconds + _SPARE_SECONDS)
        self.runner.options = self.runner.options._replace(limits=limits)

    def running(self, task: Task, job: Job | None) -> None:
        self._on_tick()

    def ended(self, task: Task, job: Job) -> None:
        self.seconds = job.seconds


class Trial(NamedTuple):
    """What the solutions made of one text."""

    text: str
    result: Result
    other: Result | None

    @property
    def is_crash(self) -> bool:
        return self.result.outcome.failure is not None

    @property
    def shows_fault(self) -> bool:
        return self.is_crash or (self.other is not None and self.other.answer != self.result.answer)


def name_of(solution: Solution) -> str:
    return f"plugin {solution.plugin}" if solution.plugin else shown(solution.path)


def other_solution(context: Context, solution: Solution, word: str) -> Solution:
    """What `--against` names: a file, a variant of the day, or a plugin."""
    other = _named(context, solution, word)
    if (other.paths, other.entry_point) == (solution.paths, solution.entry_point):
        raise SetupError(
            f"That compares {name_of(solution)} with itself.", "Give another solution to --against."
        )
    if other.puzzle != solution.puzzle and solution.puzzle != NO_PUZZLE:
        raise SetupError(
            f"{word} solves {other.puzzle}, not {solution.puzzle}.", "Give one of the same day."
        )
    return other


def _named(context: Context, solution: Solution, word: str) -> Solution:
    puzzle = solution.puzzle
    if is_path(word):
        return solution_at(context, word, puzzle)
    if variant := context.registry.find(puzzle, word):
        return variant
    try:
        plugin = context.plugin_registry(word)
    except SetupError as error:
        names = [each.variant for each in context.registry.solutions(puzzle) if each.variant]
        variants = (
            f"The day's variants: {', '.join(names)}." if names else "The day has no variant."
        )
        raise SetupError(
            f"`{word}` is no file, variant or plugin.", f"{variants} As for plugins: {error.remedy}"
        ) from None
    if found := plugin.find(puzzle, None):
        return found
    raise SetupError(f"The plugin `{word}` has no {puzzle}.", "Give another solution to --against.")


def kind_of(result: Result) -> object:
    """What a cut has to keep: an exception's type and line, or the sort of answer."""
    if failure := result.outcome.failure:
        return failure.type, failure.place, failure.timed_out
    if result.answer is None:
        return None
    sort = "number" if re.fullmatch(r"-?[0-9]+", result.answer) else "text"
    return ("nothing found" if result.answer.lower() in _GIVING_UP else sort), result.outcome.way


def is_repeat(first: Result, second: Result) -> bool:
    return (first.answer, kind_of(first)) == (second.answer, kind_of(second))
