"""The checks that can block a submit, as one ordered list.

The manual has the same list as a table. The ledger and the cooldown are checked once more, under
the ledger's lock, in `sender.py`.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any, NamedTuple

from aoc.core.case import Case, CaseKind, answer_of
from aoc.core.formatting import display_path, format_ns, truncate
from aoc.core.puzzle import Puzzle
from aoc.engine.cache import ResultCache
from aoc.engine.cases import CaseFilter, CaseLoader, Cases
from aoc.engine.check import DayReport, Schedule, run_cases
from aoc.engine.context import Context
from aoc.engine.results import DoubtCause, Result, Status
from aoc.engine.runner import Runner
from aoc.examples.from_page import example_answers
from aoc.registry.solution import Solution
from aoc.site.ledger import Guess, implausible, malformed, ruled_out
from aoc.site.pages import PuzzlePage
from aoc.worker.files import file_fingerprint


class Candidate:
    """An answer that was typed, with what the site has said about the part so far."""

    def __init__(self, part: int, page: PuzzlePage, guesses: list[Guess], typed: str = "") -> None:
        self.part, self.page, self.guesses, self._typed = part, page, guesses, typed

    @property
    def answer(self) -> str:
        return answer_of(self._typed).text

    @property
    def known_answer(self) -> str | None:
        """The answer, if it is there without computing anything."""
        return self.answer


class Computed(Candidate):
    """An answer that a solution gives. Nothing runs until a fact that needs it is asked for.

    `notes` collects what the user should also hear.
    """

    def __init__(
        self,
        due: Candidate,
        context: Context,
        solution: Solution,
        make_runner: Callable[[], Runner],
        cache: ResultCache | None,
        notes: list[str],
    ) -> None:
        super().__init__(due.part, due.page, due.guesses)
        self.context, self.solution, self.notes = context, solution, notes
        self._runner, self._cache = make_runner(), cache
        self._fingerprints: dict[str, str | None] = {}
        misses = context.registry.misnamed(self.puzzle, ".py")
        notes += [miss.advice(self.puzzle.year) for miss in misses]

    @property
    def puzzle(self) -> Puzzle:
        return self.solution.require_puzzle()

    @property
    def answer(self) -> str:
        return self.result.answer or ""

    @property
    def known_answer(self) -> str | None:
        return self.result.answer if "result" in vars(self) else None

    @cached_property
    def accounts_input(self) -> str:
        return self.context.site.input(self.puzzle)

    @cached_property
    def examples(self) -> list[Case]:
        """All the examples on file, for either part."""
        cases = CaseLoader(self.context, CaseFilter(own=False, shrunk=False)).load(self.solution)
        if cases.problems:
            raise cases.problems[0]
        return cases.examples

    @cached_property
    def on_examples(self) -> list[Result]:
        """The part's results on its examples, or the one failure to load the solution."""
        cases = Cases()
        cases.examples = [case for case in self.examples if self.part in case.expected]
        results = self._run(cases) if cases.examples else []
        if not results:
            self.notes.append(f"Part {self.part} has no example, so nothing checked this answer.")
        return results

    @property
    def passed(self) -> list[Result]:
        return [result for result in self.on_examples if result.status == Status.CORRECT]

    @property
    def unmet(self) -> list[Result]:
        return [result for result in self.on_examples if result.status != Status.CORRECT]

    @cached_property
    def result(self) -> Result:
        """The part's result on the account's input, or the failure to load the solution."""
        # Loading it keeps it in the workspace. What was expected of it has no say in a submit.
        stored = CaseLoader(self.context, CaseFilter(examples=False, shrunk=False)).load(
            self.solution
        )
        self.notes += self.context.notes.take()
        path = stored.main_input.path if stored.main_input else None
        cases = Cases()
        cases.inputs.append(Case(CaseKind.INPUT, "", self.accounts_input, path=path, is_own=True))
        [result] = self._run(cases)
        outcome = result.outcome
        # Any other file may have been changed in the run, by a program that it started.
        its_own = {
            p for p in outcome.opened if p.endswith(".py") or not outcome.has_started_program
        }
        self._fingerprints = {
            path: fingerprint if path in its_own else file_fingerprint(path)
            for path, fingerprint in outcome.dependencies.items()
            if path not in outcome.written and not os.path.isdir(path)
        }
        if result.answer is not None:
            self._tell_origin(result)
        return result

    def changed_file(self) -> str | None:
        """Return a file that the answer depends on, and that has changed since it was computed."""
        return next(
            (path for path, old in self._fingerprints.items() if file_fingerprint(path) != old),
            None,
        )

    def _run(self, cases: Cases) -> list[Result]:
        report, schedule = DayReport(self.solution), Schedule(self.part, cache=self._cache)
        run_cases(self._runner, report, cases, schedule)
        self.notes += self.context.notes.take()
        return report.results

    def _tell_origin(self, result: Result) -> None:
        outcome = result.outcome
        if outcome.python and not outcome.python.is_host:
            self.notes.append(f"It ran in {outcome.python} ({display_path(outcome.python.path)}).")
        if result.from_cache:
            self.notes.append(
                f"Reusing the answer of an earlier run, which took {format_ns(outcome.total_ns)}: "
                "nothing has changed since. `aoc submit --fresh` computes it again."
            )
        self.notes += outcome.notes
        if outcome.later_error:
            self.notes.append(f"After part {self.part} the run failed:\n{outcome.later_error}")
        if outcome.read_from:
            self.notes.append(f"The answer was read from the line `{truncate(outcome.read_from)}`.")


class WayOn(Enum):
    """What lets an answer go in spite of a hold."""

    NOTHING = auto()
    FORCE = auto()
    YES_IN_WATCH = auto()
    """`--force`, or a yes to the question that `aoc watch` asks."""
    YES = auto()
    """`--force`, or a yes to the question that is asked in a terminal."""


class Objection(NamedTuple):
    """Why one answer is held back."""

    reason: str
    remedy: str = ""
    lines: Sequence[str] = ()
    """The lines of output that leave the answer in doubt."""
    evidence: Sequence[Result] = ()
    """The results to show with it."""


class Hold(NamedTuple):
    """One reason to hold an answer back."""

    summary: str
    """The words of the manual's table."""
    applies_to: type[Candidate]
    check: Callable[[Any], Objection | None]
    way_on: WayOn


def objections(candidate: Candidate) -> Iterator[tuple[Hold, Objection]]:
    """Yield each hold that applies. Later ones are not checked, or computed, until asked for."""
    for hold in HOLDS:
        if isinstance(candidate, hold.applies_to) and (objection := hold.check(candidate)):
            yield hold, objection


def _another_input(candidate: Computed) -> Objection | None:
    puzzle, text, store = candidate.puzzle, candidate.accounts_input, candidate.context.store
    if not store or not store.input_path(puzzle).exists() or store.holds(puzzle, text):
        return None
    return Objection(
        f"{display_path(store.input_path(puzzle))} is not this account's input: it was edited, or is "
        "another account's.",
        f"`aoc fetch {puzzle.selector} --refresh` restores it.",
    )


def _newer_twin(candidate: Computed) -> Objection | None:
    path = candidate.solution.path
    for miss in candidate.context.registry.misnamed(candidate.puzzle, ".py"):
        is_twin = miss.right_name.name == path.name
        if is_twin and miss.path.stat().st_mtime_ns > path.stat().st_mtime_ns:
            return Objection(
                f"{display_path(miss.path)} was saved after {display_path(path)}, which is the one that runs."
            )
    return None


def _misnamed_examples(candidate: Computed) -> Objection | None:
    misses = candidate.context.registry.misnamed(candidate.puzzle, ".toml")
    if misses and not candidate.on_examples:
        return Objection(misses[0].advice(candidate.puzzle.year))
    return None


def _unloadable(results: Sequence[Result]) -> Objection | None:
    if all(result.task.case for result in results):
        return None
    return Objection("the module cannot be loaded.", evidence=results)


def _failing_example(candidate: Computed) -> Objection | None:
    unmet = candidate.unmet
    if unmet and all(result.status == Status.UNSOLVED for result in unmet):
        return Objection(
            f"part {candidate.part} is not solved yet: {_labels(unmet)} gets no answer."
        )
    if all(result.task.guessed for result in unmet):
        return None
    return Objection(f"{_labels(unmet)} did not pass.", evidence=unmet)


def _failing_guessed_example(candidate: Computed) -> Objection | None:
    unmet = candidate.unmet
    if not unmet or _failing_example(candidate):
        return None
    remedy = "It was guessed from the page, and may be what is wrong."
    return Objection(f"{_labels(unmet)} did not pass.", remedy, evidence=unmet)


def _no_answer(candidate: Computed) -> Objection | None:
    result, part = candidate.result, candidate.part
    if result.answer is not None:
        return None
    if result.failed:
        failed = Objection(f"part {part} failed on the input.", evidence=[result])
        return _unloadable([result]) or failed
    is_printed = candidate.solution.kind.prints_answers
    lacking = "printed nothing for it" if is_printed else "is missing or returns None"
    return Objection(f"part{part} has no answer yet: it {lacking}.")


def _malformed(candidate: Candidate) -> Objection | None:
    reason = malformed(candidate.answer)
    is_drawn = isinstance(candidate, Computed) and "\n" in candidate.answer
    evidence = [candidate.result] if isinstance(candidate, Computed) and is_drawn else []
    return Objection(reason, evidence=evidence) if reason else None


def _ruled_out(candidate: Candidate) -> Objection | None:
    reason = ruled_out(candidate.answer, candidate.guesses)
    return Objection(reason) if reason else None


def _too_long(candidate: Candidate) -> Objection | None:
    reason = implausible(candidate.answer)
    return Objection(reason) if reason else None


def _first_parts_answer(candidate: Candidate) -> Objection | None:
    if candidate.part == 2 and candidate.answer == candidate.page.answers.get(1):
        return Objection(f"{candidate.answer} is part 1's answer.")
    return None


def _examples_answer(candidate: Computed) -> Objection | None:
    answer, remedy = candidate.answer, "Is the solution still running on the example?"
    for case in candidate.examples:
        if answer in case.expected.values():
            return Objection(f"{truncate(answer)} is the answer to {case.label}.", remedy)
    if answer in example_answers(candidate.puzzle, candidate.page):
        return Objection(f"{truncate(answer)} is an example's result on the page.", remedy)
    return None


def _idle_parser(candidate: Computed) -> Objection | None:
    parser = candidate.result.outcome.idle_parser
    if not parser or candidate.passed:
        return None
    answer = truncate(candidate.answer)
    reason = f"nothing calls `{parser}`, so {answer} was computed from the plain text."
    return Objection(reason, "Rename it to `parse`.")


def _doubt(cause: DoubtCause, candidate: Computed) -> Objection | None:
    doubts = candidate.result.open_doubts(candidate.on_examples)
    doubt = next((each for each in doubts if each.cause == cause), None)
    return Objection(f"{doubt.reason}.", doubt.remedy, doubt.lines) if doubt else None


def changed_file(candidate: Computed) -> Objection | None:
    """Object if the answer is out of date. This is checked again just before the guess leaves."""
    path = candidate.changed_file()
    if path is None:
        return None
    return Objection(f"{display_path(path)} has changed since it was computed.", "Submit again.")


def _labels(results: Sequence[Result]) -> str:
    return ", ".join(result.task.case.label for result in results if result.task.case)


# fmt: off
HOLDS = (
    Hold("The input's file is not this account's input",
         Computed, _another_input, WayOn.NOTHING),
    Hold("`day4.py` was saved after `day04.py`, which is the one that runs",
         Computed, _newer_twin, WayOn.FORCE),
    Hold("The part has no example, and an examples file is misnamed",
         Computed, _misnamed_examples, WayOn.FORCE),
    Hold("The solution cannot be imported",
         Computed, lambda candidate: _unloadable(candidate.on_examples), WayOn.NOTHING),
    Hold("One of the part's examples does not pass",
         Computed, _failing_example, WayOn.FORCE),
    Hold("Only a guessed example does not pass",
         Computed, _failing_guessed_example, WayOn.YES_IN_WATCH),
    Hold("The part fails on the input, or gives no answer",
         Computed, _no_answer, WayOn.NOTHING),
    Hold("The answer is empty, `None`, a fraction, or a drawing that cannot be read",
         Candidate, _malformed, WayOn.NOTHING),
    Hold("It was rejected before, or is outside the bounds that earlier guesses set",
         Candidate, _ruled_out, WayOn.NOTHING),
    Hold("It is over 100 characters long",
         Candidate, _too_long, WayOn.FORCE),
    Hold("It is part 1's answer, offered for part 2",
         Candidate, _first_parts_answer, WayOn.FORCE),
    Hold("It equals an example's answer, on file or on the puzzle's page",
         Computed, _examples_answer, WayOn.FORCE),
    Hold("A parser such as `parse_data` is never called, and no example passed",
         Computed, _idle_parser, WayOn.FORCE),
    Hold("The run read a file, such as a cache, that a run on another text wrote",
         Computed, partial(_doubt, DoubtCause.LEFTOVER), WayOn.FORCE),
    Hold("The run failed after it gave the answer, which was not a bare `Part 1: 50`",
         Computed, partial(_doubt, DoubtCause.FAILURE), WayOn.YES),
    Hold("The script seems to hold its input, and no setting says so",
         Computed, partial(_doubt, DoubtCause.INLINE), WayOn.YES),
    Hold("The tool inferred which file is the input, and no example passed",
         Computed, partial(_doubt, DoubtCause.UNCLEAR_INPUT), WayOn.YES),
    Hold("The printed answer is not sure",
         Computed, partial(_doubt, DoubtCause.UNCLEAR_OUTPUT), WayOn.YES),
    Hold("A file that the answer depends on has changed since it was computed",
         Computed, changed_file, WayOn.NOTHING),
)
# fmt: on
