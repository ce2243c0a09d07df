"""Computing the answer to submit, with all the checks that come before it is sent."""

from collections.abc import Callable
from typing import NamedTuple

from aoc.actions.cases import CaseLoader, Cases, Wanted
from aoc.actions.checking import DayReport, Plan, run_cases
from aoc.actions.context import Context
from aoc.actions.recall import Recall
from aoc.puzzles.answer import shortened
from aoc.puzzles.case import Case, CaseKind
from aoc.puzzles.units import format_ns
from aoc.running.results import LABELLED_WAYS, Result, Status
from aoc.running.runner import Runner
from aoc.site.sender import Held
from aoc.storage.text import shown
from aoc.workspace.solution import Solution

_FORCE = "`aoc submit --force` sends it all the same."


class Checks(NamedTuple):
    force: bool = False
    recall: Recall | None = None
    """Without one, everything is computed afresh."""
    confirm: Callable[[list[Result]], bool] | None = None
    """Asked whether to go on when the only failing examples are guessed ones."""


class Answering:
    """Computes one submit's answer. `notes` collects what the user should also hear."""

    def __init__(
        self, context: Context, runner: Runner, solution: Solution, checks: Checks, notes: list[str]
    ) -> None:
        self._context, self._runner, self._solution = context, runner, solution
        self._checks, self._notes = checks, notes
        self.evidence: list[Result] = []
        """The results that held the answer back."""

    def result(self, part: int) -> Result:
        """The part on the account's input, with an answer. Raises Held if it is not to be sent."""
        solution, real = self._solution, self._real_input()
        misses = self._context.registry.misnamed(solution.puzzle, ".py")
        self._notes += [miss.advice(solution.puzzle.year) for miss in misses]
        self._require_no_newer_twin()
        examples = self._examples(part)
        cases = Cases()
        cases.inputs.append(real)
        [result] = self._report(cases, part).results
        if result.answer is None and not result.failed:
            lacking = (
                "printed nothing for it" if solution.is_adopted else "is missing or returns None"
            )
            raise Held(f"part{part} has no answer yet: it {lacking}.")
        if result.answer is None or "\n" in result.answer:
            self.evidence = [result]
        if result.answer is None:
            raise Held(f"part {part} failed on the input.")
        self._tell_origin(result)
        if not self._checks.force:
            self._require_trusted(result, [r for r in examples if r.status == Status.CORRECT])
        return result

    def _real_input(self) -> Case:
        puzzle = self._solution.puzzle
        text, store = self._context.site.input(puzzle), self._context.store
        if store and store.input_path(puzzle).exists() and not store.holds(puzzle, text):
            raise Held(
                f"{shown(store.input_path(puzzle))} is not this account's input: it was edited, or "
                f"is another account's. `aoc fetch {puzzle.selector} --refresh` restores it."
            )
        # Loading it keeps it in the workspace. What was expected of it has no say in a submit.
        cases = CaseLoader(self._context, Wanted(examples=False, shrunk=False)).load(self._solution)
        self._notes += cases.notes
        path = cases.main_input.path if cases.main_input else None
        return Case(CaseKind.INPUT, "", text, path=path, is_own=True)

    def _require_no_newer_twin(self) -> None:
        """Work that was saved under a name like day4.py is not what would run."""
        solution = self._solution
        for miss in self._context.registry.misnamed(solution.puzzle, ".py"):
            is_twin = miss.right_name.name == solution.path.name and not self._checks.force
            if is_twin and miss.path.stat().st_mtime_ns > solution.path.stat().st_mtime_ns:
                raise Held(
                    f"{shown(miss.path)} was saved after {shown(solution.path)}, which is the one "
                    f"that runs. {_FORCE}"
                )

    def _examples(self, part: int) -> list[Result]:
        puzzle = self._solution.puzzle
        cases = CaseLoader(self._context, Wanted(own=False, shrunk=False)).load(self._solution)
        if cases.problems:
            raise cases.problems[0]
        cases.examples = [case for case in cases.examples if part in case.expected]
        results = self._report(cases, part).results if cases.examples else []
        if not results:
            misses = self._context.registry.misnamed(puzzle, ".toml")
            if misses and not self._checks.force:
                raise Held(misses[0].advice(puzzle.year))
            self._notes.append(f"Part {part} has no example, so nothing checked this answer.")
        self._require_passed([result for result in results if result.status != Status.CORRECT])
        return results

    def _report(self, cases: Cases, part: int) -> DayReport:
        report, plan = DayReport(self._solution), Plan(part, recall=self._checks.recall)
        run_cases(self._context, self._runner, report, cases, plan)
        if not report.is_loadable:
            self.evidence = report.results
            raise Held("the module cannot be loaded.")
        fallback = self._runner.fallbacks.get(self._solution)
        if fallback and fallback not in self._notes:
            self._notes.append(fallback)
        return report

    def _require_passed(self, unmet: list[Result]) -> None:
        if not unmet:
            return
        labels = ", ".join(result.task.case.label for result in unmet if result.task.case)
        if not self._checks.force and all(each.status == Status.UNSOLVED for each in unmet):
            raise Held(f"part {unmet[0].task.part} is not solved yet: {labels} gets no answer.")
        confirm = self._checks.confirm if all(result.task.guessed for result in unmet) else None
        if self._checks.force or (confirm and confirm(unmet)):
            self._notes.append(f"Going on although {labels} did not pass.")
        else:
            self.evidence = unmet
            raise Held(f"{labels} did not pass. {_FORCE}")

    def _tell_origin(self, result: Result) -> None:
        outcome = result.outcome
        if outcome.python and not outcome.python.is_own:
            self._notes.append(f"It ran in {outcome.python} ({shown(outcome.python.path)}).")
        if result.is_recalled and self._checks.confirm is None:
            self._notes.append(
                f"Reusing the answer of an earlier run, which took {format_ns(outcome.total_ns)}: "
                "its code, files, input and Python are unchanged. `--fresh` computes it again."
            )
        if outcome.read_from:
            self._notes.append(
                f"The answer was read from the line `{shortened(outcome.read_from)}`."
            )

    def _require_trusted(self, result: Result, passed: list[Result]) -> None:
        """Where the tool had to infer something, an example must have borne it out."""
        outcome, answer = result.outcome, shortened(result.answer or "")
        if outcome.idle_parser and not passed:
            raise Held(
                f"nothing calls `{outcome.idle_parser}`, so {answer} was computed from the plain "
                f"text. Rename it to `parse`, or {_FORCE}"
            )
        is_unlabelled = outcome.way is not None and outcome.way not in LABELLED_WAYS
        if is_unlabelled and not (passed and all(r.outcome.way == outcome.way for r in passed)):
            raise Held(
                f"nothing says that {answer} is part {result.task.part}'s answer, and no example "
                f"passed with its answer printed the same way. Print `Part {result.task.part}: "
                f"{answer}`, add an example, or {_FORCE}"
            )
