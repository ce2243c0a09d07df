"""Cutting an input down to a small one on which two solutions still disagree, or one crashes."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from enum import StrEnum
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from typing import NamedTuple

from aoc.core import files
from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path, escape_controls
from aoc.engine.context import Context
from aoc.engine.job import Job
from aoc.engine.pool import WorkerPool
from aoc.engine.results import Result, Task
from aoc.engine.runner import Cancelled, Observer, Runner, RunOptions
from aoc.engine.selection import is_path, solution_at
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.shrink.passes import shrink
from aoc.workspace.inputs import SHRUNK, Expected, InputStore, would_commit

_SPARE_SECONDS = 0.3
_GIVING_UP = ("", "-1", "none", "inf", "nan")
"""What solutions answer when they find nothing, as they may in a text that is cut too far."""
_QUICK_SECONDS = 1.0
_MAX_TO_REPEAT = 10.0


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
        self.pool = WorkerPool(stdin=DEVNULL)
        self.runner = Runner(context, self, options=options, pool=self.pool)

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
    return f"plugin {solution.plugin}" if solution.plugin else display_path(solution.path)


def other_solution(context: Context, solution: Solution, word: str) -> Solution:
    """What `--against` names: a file, a variant of the day, or a plugin."""
    other = _named(context, solution, word)
    if (other.paths, other.entry_point) == (solution.paths, solution.entry_point):
        raise SetupError(
            f"That compares {name_of(solution)} with itself.", "Give another solution to --against."
        )
    if solution.puzzle and other.puzzle != solution.puzzle:
        raise SetupError(
            f"{word} solves {other.puzzle}, not {solution.puzzle}.", "Give one of the same day."
        )
    return other


def _named(context: Context, solution: Solution, word: str) -> Solution:
    puzzle = solution.puzzle
    if is_path(word):
        return solution_at(context, word, puzzle)
    if puzzle is None:
        raise SetupError(
            f"{solution} is no day's solution, so it has no variant or plugin `{word}`.",
            "Give a file to --against.",
        )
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
    return (
        "nothing found" if result.answer.lower() in _GIVING_UP else sort
    ), result.outcome.extraction


def is_repeat(first: Result, second: Result) -> bool:
    return (first.answer, kind_of(first)) == (second.answer, kind_of(second))


class Finding(StrEnum):
    NOTHING = "none"
    DIFFERENCE = "difference"
    CRASH = "crash"
    UNSTEADY = "unsteady"


class Search:
    """Filled in as it goes, so that it can be shown meanwhile and after an interruption."""

    def __init__(
        self,
        context: Context,
        solution: Solution,
        other: Solution | None,
        case: Case,
        options: RunOptions,
        on_progress: Callable[["Search"], None],
    ) -> None:
        self.case, self._on_progress = case, on_progress
        self.side = Side(context, solution, options, self._tick)
        self.other = Side(context, other, options, self._tick) if other else None
        self.finding = Finding.NOTHING
        self.part: int | None = None
        self.sound_parts: dict[int, str] = {}
        """The answers of the parts in which there was nothing to find."""
        self.whole: Trial | None = None
        self.best: Trial | None = None
        self.unsteady: tuple[Side, Result, Result] | None = None
        """A solution, with two different results that it gave on the same text."""
        self.tries = 0
        self.stopped_by: str | None = None
        """`budget` or `interrupt`, if the search did not come to its end."""
        self.notes: list[str] = []
        self._options = options
        self._deadline = float("inf")

    @property
    def sides(self) -> list[Side]:
        return [self.side, self.other] if self.other else [self.side]

    @property
    def accepted(self) -> str | None:
        """The answer that is known to be right for the whole input."""
        is_known = self.part is not None and self.part not in self.case.recorded
        return self.case.expected.get(self.part or 0) if is_known else None

    @property
    def reference(self) -> tuple[Side, str] | None:
        """Whose answer later runs are held to: the other's, unless only ours is right in full."""
        if not (self.other and self.whole and self.best and self.best.other):
            return None
        # Going on from a shrunk input keeps the side that it was held to.
        is_shrunk = self.part is not None and self.case.only_part == self.part
        known = self.case.expected.get(self.part or 0) if is_shrunk else self.accepted
        if known is not None and self.whole.result.answer == known:
            return self.side, self.best.result.answer or ""
        return self.other, self.best.other.answer or ""

    def run(self, parts: Sequence[int], budget: float | None) -> None:
        """Shrink the first of `parts` that shows a fault. The budget is for the cuts alone."""
        with ExitStack() as stack:
            for side in self.sides:
                stack.enter_context(side.pool)
            self._find_fault(parts)
            if self.finding in (Finding.DIFFERENCE, Finding.CRASH):
                try:
                    self._cut(budget)
                except KeyboardInterrupt:
                    self.stopped_by = "interrupt"

    def _find_fault(self, parts: Sequence[int]) -> None:
        for self.part in parts:
            trial = self._on_whole(self.part)
            if trial is None:
                continue
            is_quick = sum(side.seconds for side in self.sides) < _QUICK_SECONDS
            if is_quick and not self._repeats(trial):
                return
            if trial.shows_fault:
                self.whole = self.best = trial
                self.finding = Finding.CRASH if trial.is_crash else Finding.DIFFERENCE
                return
            self.sound_parts[self.part] = trial.result.answer or ""
        self.part = None
        if not self.sound_parts:
            raise SetupError(
                " ".join(["There is nothing to compare.", *self.notes]),
                "See what each solution gives with `aoc run FILE --input FILE`.",
            )

    def _on_whole(self, part: int) -> Trial | None:
        """None if a solution does not solve the part."""
        results = []
        for side in self.sides:
            result = side.solve(self.case.text, part)
            failure = result.outcome.failure
            is_exception = failure and failure.type and not failure.in_import
            if failure and not (is_exception and side is self.side):
                raise SetupError(
                    f"{side.name} gives no answer to part {part} of the whole input:\n"
                    f"{failure.text}",
                    "Mend that first, or choose the other part with --part.",
                )
            if not failure and result.answer is None:
                self.notes.append(f"{side.name} has no answer to part {part}.")
                return None
            results.append(result)
            self.notes += result.outcome.notes
        return Trial(self.case.text, results[0], results[1] if self.other else None)

    def _cut(self, budget: float | None) -> None:
        is_worth_repeating = sum(side.seconds for side in self.sides) < _MAX_TO_REPEAT
        for side in self.sides:
            side.limit_by_last_run()
        self._deadline = time.monotonic() + (budget or float("inf"))
        try:
            shrink(self.case.text, self._keeps_fault)
        except Cancelled:
            self.stopped_by = "budget"
        self._deadline = float("inf")
        for side in self.sides:
            side.runner.options = self._options
        if self.best and (is_worth_repeating or not self.stopped_by):
            self._repeats(self.best)

    def _keeps_fault(self, text: str) -> bool:
        assert self.whole is not None
        assert self.part is not None
        self._tick()
        self.tries += 1
        result, other = self.side.solve(text, self.part), None
        if kind_of(result) != kind_of(self.whole.result):
            return False
        if self.other and self.whole.other:
            other = self.other.solve(text, self.part)
            if kind_of(other) != kind_of(self.whole.other):
                return False
        trial = Trial(text, result, other)
        if trial.shows_fault:
            self.best = trial
        return trial.shows_fault

    def _repeats(self, trial: Trial) -> bool:
        """Whether each solution gives the same again."""
        assert self.part is not None
        for side, first in zip(self.sides, (trial.result, trial.other), strict=False):
            side.pool.end_processes()  # a new Python orders its sets of strings differently
            second = side.solve(trial.text, self.part)
            if first and not is_repeat(first, second):
                self.finding, self.unsteady = Finding.UNSTEADY, (side, first, second)
                self.best = trial
                return False
        return True

    def _tick(self) -> None:
        if time.monotonic() > self._deadline:
            raise Cancelled
        self._on_progress(self)


def keep(context: Context, search: Search) -> Path | None:
    """Store what was found as a named input, under a name that is free. Returns its file."""
    puzzle, best, part = search.side.solution.puzzle, search.best, search.part
    if search.finding == Finding.UNSTEADY or best is None or part is None:
        return None
    store = context.store if puzzle else None
    if puzzle is None or store is None:
        search.notes.append("It was not kept: that takes a day of a workspace.")
        return None
    reference = search.reference
    expected = Expected(recorded={part: reference[1]} if reference else {}, only_part=part)
    for number in count(1):
        path = store.new_named_path(puzzle, f"{SHRUNK}{number if number > 1 else ''}")
        if _holds(store, path, best.text, expected):
            return path
        if store.add_named(path, best.text, expected):
            break
    if reference:
        origin = (
            f"# The answer is that of {escape_controls(reference[0].name)}, and may be wrong.\n"
        )
        files.edit(path.with_suffix(".toml"), lambda text: origin + text)
    if not store.layout.private_inputs and would_commit(path):
        search.notes.append(
            f"git does not ignore {display_path(path)}, which is a piece of your input."
        )
    return path


def _holds(store: InputStore, path: Path, text: str, expected: Expected) -> bool:
    """Whether an earlier search has left the very same there."""
    try:
        case = store.named_case("", path)
    except SetupError:
        return False
    return (case.text, case.only_part, case.expected) == (
        text,
        expected.only_part,
        expected.answers,
    )
