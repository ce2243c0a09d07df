"""The answer that a submit would send, and the facts that it is judged by."""

import os
from collections.abc import Callable
from functools import cached_property

from aoc.actions.cases import CaseLoader, Cases, Wanted
from aoc.actions.checking import DayReport, Plan, run_cases
from aoc.actions.context import Context
from aoc.actions.recall import Recall
from aoc.puzzles.answer import answer_of, shortened
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case, CaseKind
from aoc.puzzles.units import format_ns
from aoc.running.results import Result, Status
from aoc.running.runner import Runner
from aoc.site.ledger import Guess
from aoc.site.pages import PuzzlePage
from aoc.storage.text import shown
from aoc.worker.files import stamp_of
from aoc.workspace.solution import Solution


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
        recall: Recall | None,
        notes: list[str],
    ) -> None:
        super().__init__(due.part, due.page, due.guesses)
        self.context, self.solution, self.notes = context, solution, notes
        self._runner, self._recall = make_runner(), recall
        self._stamps: dict[str, str | None] = {}
        misses = context.registry.misnamed(solution.puzzle, ".py")
        notes += [miss.advice(solution.puzzle.year) for miss in misses]

    @property
    def puzzle(self) -> Puzzle:
        return self.solution.puzzle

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
        cases = CaseLoader(self.context, Wanted(own=False, shrunk=False)).load(self.solution)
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
        stored = CaseLoader(self.context, Wanted(examples=False, shrunk=False)).load(self.solution)
        self.notes += stored.notes
        path = stored.main_input.path if stored.main_input else None
        cases = Cases()
        cases.inputs.append(Case(CaseKind.INPUT, "", self.accounts_input, path=path, is_own=True))
        [result] = self._run(cases)
        outcome = result.outcome
        # Any other file may have been changed in the run, by a program that it started.
        its_own = {
            p for p in outcome.opened if p.endswith(".py") or not outcome.has_started_program
        }
        self._stamps = {
            path: stamp if path in its_own else stamp_of(path)
            for path, stamp in outcome.stamps.items()
            if path not in outcome.written and not os.path.isdir(path)
        }
        if result.answer is not None:
            self._tell_origin(result)
        return result

    def changed_file(self) -> str | None:
        """Return a file that the answer depends on, and that has changed since it was computed."""
        return next((path for path, old in self._stamps.items() if stamp_of(path) != old), None)

    def _run(self, cases: Cases) -> list[Result]:
        report, plan = DayReport(self.solution), Plan(self.part, recall=self._recall)
        run_cases(self.context, self._runner, report, cases, plan)
        if fallback := self._runner.fallbacks.get(self.solution):
            self.notes.append(fallback)
        return report.results

    def _tell_origin(self, result: Result) -> None:
        outcome = result.outcome
        if outcome.python and not outcome.python.is_own:
            self.notes.append(f"It ran in {outcome.python} ({shown(outcome.python.path)}).")
        if result.is_recalled:
            self.notes.append(
                f"Reusing the answer of an earlier run, which took {format_ns(outcome.total_ns)}: "
                "nothing has changed since. `aoc submit --fresh` computes it again."
            )
        self.notes += outcome.notes
        if outcome.later_error:
            self.notes.append(f"After part {self.part} the run failed:\n{outcome.later_error}")
        if outcome.read_from:
            self.notes.append(
                f"The answer was read from the line `{shortened(outcome.read_from)}`."
            )
