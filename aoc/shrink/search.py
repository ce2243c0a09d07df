"""Finding a small input on which two solutions disagree, or one crashes, and storing it."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from enum import StrEnum
from functools import partial
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from typing import TYPE_CHECKING, NamedTuple

from aoc.core import files
from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path, escape_controls
from aoc.core.forms import is_integer
from aoc.engine.candidates import Computed
from aoc.engine.context import Context, Notes
from aoc.engine.gate import objections
from aoc.engine.observer import Cancelled, Observer
from aoc.engine.options import RunOptions
from aoc.engine.pool import WorkerPool
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import DoubtCause, Result, Task
from aoc.engine.runner import Runner
from aoc.engine.selection import is_path, solution_at
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.shrink.passes import shrink
from aoc.workspace.inputs import SHRUNK, Expected

if TYPE_CHECKING:
    from aoc.shrink.reading import Pick

_SPARE_SECONDS = 0.3
_GIVING_UP = ("", "-1", "none", "inf", "nan")
"""The answers of a solution that finds nothing, as it may in a text that is cut too far."""
_QUICK_SECONDS = 1.0
_MAX_REPEAT_SECONDS = 10.0
_GIVE_ANOTHER = "Give another solution to --against."


class Finding(StrEnum):
    """The kind of failure that a search found. The values are the JSON's `status`."""

    NOTHING = "none"
    DIFFERENCE = "difference"
    CRASH = "crash"
    FLAKY = "unsteady"


class Subject(Observer):
    """A solution under test. What it prints is dropped, and `on_tick` may raise to stop it."""

    def __init__(
        self, context: Context, solution: Solution, options: RunOptions, on_tick: Callable[[], None]
    ) -> None:
        self.solution, self._on_tick = solution, on_tick
        self.name = _name_of(solution)
        self.seconds = 0.0
        """The duration of its last run."""
        # A pool that both subjects shared would start afresh whenever their libraries differ.
        self.pool = WorkerPool(stdin=DEVNULL)
        self.runner = Runner(context, self, options=options, pool=self.pool)

    def solve(self, text: str, part: int) -> Result:
        return next(self.runner.solve(self.solution, Case(CaseKind.INPUT, "", text), [part]))

    def running(self, task: Task, job: Progress | None) -> None:
        self._on_tick()

    def ended(self, task: Task, job: JobReport) -> None:
        self.seconds = job.last.seconds


class Trial(NamedTuple):
    """The subjects' results on one text, in their order."""

    text: str
    part: int
    results: list[Result]

    @property
    def is_crash(self) -> bool:
        return self.results[0].outcome.failure is not None

    @property
    def is_interesting(self) -> bool:
        """Whether the solution crashed, or the two answers differ."""
        return self.is_crash or len({result.answer for result in self.results}) > 1


class Search:
    """A search for a small failing input. Its state can be shown meanwhile, or after Ctrl-C."""

    def __init__(
        self,
        context: Context,
        solutions: Sequence[Solution],
        case: Case,
        options: RunOptions,
        on_progress: Callable[["Search"], None],
        pick: "Pick",
    ) -> None:
        self.case, self._on_progress, self._pick = case, on_progress, pick
        self.subjects = [Subject(context, each, options, self._tick) for each in solutions]
        """Our solution, and then the one that it is compared with, if any."""
        self.is_comparison = len(solutions) > 1
        self.finding = Finding.NOTHING
        self.part: int | None = None
        self.passing_parts: dict[int, str] = {}
        """The answers of the parts in which there was nothing to find."""
        self.whole: Trial | None = None
        self.best: Trial | None = None
        self.flaky: tuple[Subject, Result, Result] | None = None
        """A solution, with two different results that it gave on the same text."""
        self.tries = 0
        self.stopped_by: str | None = None
        """The reason why the search stopped early, if it did: `budget` or `interrupt`."""
        self.doubt: str | None = None
        """The reason why the reference's answers cannot be relied on, if there is one."""
        self._context, self._options = context, options
        self._notes = Notes()
        """The notes on the whole input, which explain the error if there is nothing to compare."""
        self._deadline = float("inf")

    @property
    def is_uncut(self) -> bool:
        """Whether it has found a failure, but on no text that is smaller than the whole."""
        return (
            self.whole is not None and self.best is not None and self.best.text == self.whole.text
        )

    @property
    def accepted(self) -> str | None:
        """The answer that is known to be right for the whole input."""
        return None if self.part in self.case.recorded else self.case.expected.get(self.part or 0)

    @property
    def reference(self) -> tuple[Subject, str] | None:
        """The subject whose answer later runs must give, and that answer.

        It is the other solution, unless ours is known to be right on the whole input.
        """
        if not (self.is_comparison and self.whole and self.best):
            return None
        # Going on from a shrunk input keeps the subject that it was held to.
        part = self.whole.part
        known = self.case.expected.get(part) if self.case.only_part == part else self.accepted
        chosen = 0 if known is not None and self.whole.results[0].answer == known else 1
        return self.subjects[chosen], self.best.results[chosen].answer or ""

    def run(self, parts: Sequence[int], budget: float) -> None:
        """Shrink the input for the first of `parts` that fails. The budget is for cuts alone."""
        with ExitStack() as stack:
            for subject in self.subjects:
                stack.enter_context(subject.pool)
            self._find_failure(parts)
            self._context.notes.add(*self._notes.take())
            if self.whole:
                self._ask_the_gate(self.whole)
                try:
                    self._cut(self.whole, budget)
                except KeyboardInterrupt:
                    self.stopped_by = "interrupt"

    def _find_failure(self, parts: Sequence[int]) -> None:
        """Run the parts on the whole input, until one crashes, differs or is flaky."""
        for part in parts:
            self.part = part
            trial = self._try_whole(part)
            if trial is None:
                continue
            is_quick = sum(subject.seconds for subject in self.subjects) < _QUICK_SECONDS
            if is_quick and not self._is_repeatable(trial):
                return
            if trial.is_interesting:
                self.whole = self.best = trial
                self.finding = Finding.CRASH if trial.is_crash else Finding.DIFFERENCE
                return
            self.passing_parts[part] = trial.results[0].answer or ""
        self.part = None
        if not self.passing_parts:
            raise SetupError(
                " ".join(["There is nothing to compare.", *self._notes.take()]),
                "See what each solution gives with `aoc run FILE --input FILE`.",
            )

    def _try_whole(self, part: int) -> Trial | None:
        """Return the trial of the whole input, or None if a solution does not solve the part."""
        results = []
        for subject in self.subjects:
            result = self._readable_result(subject, part)
            failure = result.outcome.failure
            is_exception = failure and failure.type and not failure.in_import
            if failure and not (is_exception and subject is self.subjects[0]):
                raise SetupError(
                    f"{subject.name} gives no answer to part {part} of the whole input:\n"
                    f"{failure.text}",
                    "Fix that first, or choose the other part with --part.",
                )
            if not failure and result.answer is None:
                self._notes.add(f"{subject.name} has no answer to part {part}.")
                return None
            results.append(result)
            self._notes.add(*result.outcome.notes)
        return Trial(self.case.text, part, results)

    def _readable_result(self, subject: Subject, part: int) -> Result:
        """Solve the whole input. Of a rival whose output is unclear, learn how to read it first."""
        result = subject.solve(self.case.text, part)
        failure, solution = result.outcome.failure, subject.solution
        is_unclear = failure and not (failure.type or failure.timed_out)
        if not (is_unclear and solution.kind.prints_answers and subject is not self.subjects[0]):
            return result

        from aoc.shrink.reading import with_rule

        subject.solution = (
            with_rule(subject.runner, solution, self.case, part, self._pick) or solution
        )
        return result if subject.solution is solution else subject.solve(self.case.text, part)

    def _ask_the_gate(self, whole: Trial) -> None:
        """Judge the reference's answer to the whole input. Every cut keeps its form."""
        if self.reference is None:
            return
        subject = self.reference[0]
        result = whole.results[self.subjects.index(subject)]
        if result.answer != self.accepted:
            found = objections(Computed.of(self._context, result, [], subject.runner))
            self.doubt = next((objection.reason for _, objection in found), None)

    def _cut(self, whole: Trial, budget: float) -> None:
        is_worth_repeating = sum(subject.seconds for subject in self.subjects) < _MAX_REPEAT_SECONDS
        for subject in self.subjects:
            # A cut may cause a hang, but should not add work.
            limits = self._options.limits._replace(seconds=2 * subject.seconds + _SPARE_SECONDS)
            subject.runner.options = self._options._replace(limits=limits)
        self._deadline = time.monotonic() + (budget or float("inf"))
        try:
            shrink(whole.text, partial(self._is_interesting, whole))
        except Cancelled:
            self.stopped_by = "budget"
        self._deadline = float("inf")
        for subject in self.subjects:
            subject.runner.options = self._options
        if self.best and (is_worth_repeating or not self.stopped_by):
            self._is_repeatable(self.best)

    def _is_interesting(self, whole: Trial, text: str) -> bool:
        self._tick()
        self.tries += 1
        trial = Trial(text, whole.part, [])
        for subject, on_whole in zip(self.subjects, whole.results, strict=True):
            trial.results.append(result := subject.solve(text, whole.part))
            if _signature(result) != _signature(on_whole) or _may_be_cached(result):
                return False
        if trial.is_interesting:
            self.best = trial
        return trial.is_interesting

    def _is_repeatable(self, trial: Trial) -> bool:
        """Return whether each solution gives the same again, and mark the search flaky if not."""
        for subject, first in zip(self.subjects, trial.results, strict=True):
            subject.pool.close()  # A new Python orders its sets of strings differently.
            second = subject.solve(trial.text, trial.part)
            if first.answer != second.answer or _signature(first) != _signature(second):
                self.finding, self.flaky = Finding.FLAKY, (subject, first, second)
                self.best = trial
                return False
        return True

    def _tick(self) -> None:
        if time.monotonic() > self._deadline:
            raise Cancelled
        self._on_progress(self)


def _signature(result: Result) -> object:
    """Return what a cut has to preserve: an exception's type and line, or the kind of answer."""
    if failure := result.outcome.failure:
        return failure.type, failure.location, failure.timed_out
    if result.answer is None:
        return None
    if result.answer.lower() in _GIVING_UP:
        return "nothing found", result.outcome.extraction
    return "number" if is_integer(result.answer) else "text", result.outcome.form


def _may_be_cached(result: Result) -> bool:
    causes = (doubt.cause for doubt in result.outcome.doubts)
    return result.answer is not None and DoubtCause.LEFTOVER in causes


def find_other_solution(context: Context, solution: Solution, word: str) -> Solution:
    """Return the solution that `--against` names: a file, a variant of the day, or a plugin."""
    other = _find_by_name(context, solution, word)
    if (other.paths, other.entry_point) == (solution.paths, solution.entry_point):
        raise SetupError(f"That compares {_name_of(solution)} with itself.", _GIVE_ANOTHER)
    if solution.puzzle and other.puzzle != solution.puzzle:
        raise SetupError(
            f"{word} solves {other.puzzle}, not {solution.puzzle}.", "Give one of the same day."
        )
    return other


def _find_by_name(context: Context, solution: Solution, word: str) -> Solution:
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
        ours = f"The day's variants: {', '.join(names)}." if names else "The day has no variant."
        remedy = f"{ours} As for plugins: {error.remedy}"
        raise SetupError(f"`{word}` is no file, variant or plugin.", remedy) from None
    if found := plugin.find(puzzle, None):
        return found
    raise SetupError(f"The plugin `{word}` has no {puzzle}.", _GIVE_ANOTHER)


def _name_of(solution: Solution) -> str:
    return f"plugin {solution.plugin}" if solution.plugin else display_path(solution.path)


def store_finding(context: Context, search: Search) -> Path | None:
    """Store the smallest text as a named input, under a free name, and return its file if any."""
    puzzle, best = search.subjects[0].solution.puzzle, search.best
    if search.flaky or best is None or search.is_uncut:
        return None
    store = context.store if puzzle else None
    if puzzle is None or store is None:
        context.notes.add("It was not kept: that takes a day of a workspace.")
        return None
    reference, part = search.reference, best.part
    if reference and search.doubt:
        context.notes.add(f"The answer of {reference[0].name} was not recorded: {search.doubt}")
        reference = None
    expected = Expected(recorded={part: reference[1]} if reference else {}, only_part=part)
    for number in count(1):
        path = store.new_named_path(puzzle, f"{SHRUNK}{number if number > 1 else ''}")
        with suppress(SetupError):  # An earlier search may have left the very same.
            old = store.named_case("", path)
            if (old.text, old.only_part, old.expected) == (best.text, part, expected.answers):
                return path
        if store.add_named(path, best.text, expected):
            break
    if reference:
        name = escape_controls(reference[0].name)
        origin = f"# The answer is that of {name}, and may be wrong.\n"
        files.edit(path.with_suffix(".toml"), lambda text: origin + text)
    return path
