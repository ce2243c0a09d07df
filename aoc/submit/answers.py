"""An answer on its way to the site, with the facts about it that the checks ask for."""

import os
from functools import cached_property

from aoc.core.case import Case, CaseKind, answer_of
from aoc.core.formatting import display_path, format_ns, truncate
from aoc.engine.cache import ResultCache
from aoc.engine.cases import CaseFilter, CaseLoader, Cases
from aoc.engine.check import DayReport, Schedule, run_cases
from aoc.engine.results import Footprint, Result, Status
from aoc.engine.runner import Runner
from aoc.registry.kinds import SUFFIXES
from aoc.registry.solution import Solution
from aoc.site.ledger import Guess
from aoc.site.pages import PuzzlePage
from aoc.worker.files import file_fingerprint
from aoc.workspace.examples import read_examples


class ProposedAnswer:
    """An answer for a part, with what the site has said about that part so far."""

    def __init__(self, part: int, page: PuzzlePage, guesses: list[Guess], typed: str = "") -> None:
        self.part, self.page, self.guesses = part, page, guesses
        self.known_text: str | None = answer_of(typed).text
        """The answer, if it is there without computing anything."""

    @property
    def text(self) -> str:
        return self.known_text or ""


class ComputedAnswer(ProposedAnswer):
    """An answer that a solution gives. Nothing runs until a fact that needs it is asked for."""

    names_python = True
    """Whether a note is to say which Python it ran in."""

    def __init__(
        self, due: ProposedAnswer, solution: Solution, runner: Runner, cache: ResultCache | None
    ) -> None:
        super().__init__(due.part, due.page, due.guesses)
        self.context, self.solution = runner.context, solution
        self.puzzle = solution.require_puzzle()
        self._runner, self._cache = runner, cache
        self.known_text = None
        self.fingerprints: dict[str, str | None] = {}
        """The files that the answer depends on, as they were when it was computed."""
        misses = self.context.registry.misnamed(self.puzzle, ".py")
        self.context.notes.add(*(miss.advice(self.puzzle.year) for miss in misses))

    @property
    def text(self) -> str:
        return self.result.answer or ""

    @cached_property
    def account_input(self) -> str:
        return self.context.site.input(self.puzzle)

    @cached_property
    def examples(self) -> list[Case]:
        """All the examples on file, for either part."""
        return read_examples(self.solution.examples_path)

    @cached_property
    def on_examples(self) -> list[Result]:
        """The part's results on its examples, or the one failure to load the solution."""
        cases = Cases()
        cases.examples = [
            case for case in self.examples if self.part in case.expected and not case.skip
        ]
        results = self._run(cases) if cases.examples else []
        if not results:
            note = f"Part {self.part} has no example, so nothing checked this answer."
            self.context.notes.add(note)
        return results

    @property
    def unmet_examples(self) -> list[Result]:
        return [result for result in self.on_examples if result.status != Status.CORRECT]

    @cached_property
    def result(self) -> Result:
        """The part's result on the account's input, or the failure to load the solution."""
        # Loading it keeps it in the workspace. What was expected of it has no say in a submit.
        loader = CaseLoader(self.context, CaseFilter(examples=False, shrunk=False))
        stored = loader.load(self.solution)
        path = stored.main_input.path if stored.main_input else None
        cases = Cases()
        cases.inputs.append(Case(CaseKind.INPUT, "", self.account_input, path=path, is_own=True))
        [result] = self._run(cases)
        self.known_text, self.fingerprints = (
            result.answer,
            _fingerprints_of(result.outcome.footprint),
        )
        if result.answer is not None:
            self._note_origin(result)
        return result

    def _run(self, cases: Cases) -> list[Result]:
        report, schedule = DayReport(self.solution), Schedule(self.part, cache=self._cache)
        return run_cases(self._runner, report, cases, schedule).results

    def _note_origin(self, result: Result) -> None:
        outcome, notes = result.outcome, self.context.notes
        if outcome.python and not outcome.python.is_host and self.names_python:
            notes.add(f"It ran in {outcome.python} ({display_path(outcome.python.path)}).")
        if result.from_cache:
            notes.add(
                f"Reusing the answer of an earlier run, which took {format_ns(outcome.total_ns)}: "
                "nothing has changed since. `aoc submit --fresh` computes it again."
            )
        notes.add(*outcome.notes)
        if outcome.later_error:
            notes.add(f"After part {self.part} the run failed:\n{outcome.later_error}")
        if outcome.read_from:
            notes.add(f"The answer was read from the line `{truncate(outcome.read_from)}`.")


def _fingerprints_of(run: Footprint) -> dict[str, str | None]:
    """Return the fingerprints that a run's files must still have when its answer is sent."""
    # Any other file may have been changed in the run, by a program that it started.
    as_read = {p for p in run.opened if p.endswith(SUFFIXES) or not run.has_started_program}
    return {
        path: fingerprint if path in as_read else file_fingerprint(path)
        for path, fingerprint in run.dependencies.items()
        if path not in run.written and not os.path.isdir(path)
    }
