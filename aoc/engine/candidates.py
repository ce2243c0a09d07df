"""An answer that is to be sent or kept, with the facts that the gate asks about it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case
from aoc.core.puzzle import PARTS
from aoc.engine.cases import Cases, cached_download, known_account
from aoc.engine.check import DayReport, Schedule, run_cases
from aoc.engine.comparison import stored_own_case
from aoc.engine.context import Context
from aoc.engine.results import Result, Status
from aoc.engine.runner import Runner
from aoc.registry.kinds import SUFFIXES
from aoc.registry.solution import Solution
from aoc.worker.files import file_fingerprint
from aoc.workspace.examples import read_examples

if TYPE_CHECKING:
    from aoc.engine.cache import ResultCache
    from aoc.site.ledger import Guess
    from aoc.site.pages import PuzzlePage


class SiteRecord(NamedTuple):
    """The puzzle's page as just read, and the guesses already sent for one part."""

    page: "PuzzlePage"
    guesses: "list[Guess]"


class Candidate:
    """An answer for a part. This class itself is for one that was given with `--answer`."""

    site: SiteRecord | None = None
    """A submit sets this, from the page that it has just read."""

    def __init__(self, part: int, text: str = "", examples: Sequence[Case] = ()) -> None:
        self.part, self._text, self._examples = part, text, examples

    @property
    def text(self) -> str:
        return self._text

    @property
    def examples(self) -> Sequence[Case]:
        """All the examples on file, for either part."""
        return self._examples

    @property
    def rejection(self) -> str | None:
        """The reason why earlier guesses rule it out, if they do."""
        from aoc.site.ledger import ruled_out

        return ruled_out(self.text, self.site.guesses) if self.site else None

    @property
    def part1_answer(self) -> str | None:
        """Part 1's answer for the same input, if that is known."""
        return self.site.page.answers.get(1) if self.site else None


class Keyed(Candidate):
    """An answer that was typed into `aoc watch`, where any stray key can begin one."""


class Computed(Candidate):
    """An answer that a solution gave, with the `known` results of the same run.

    With a `runner`, a result that a check needs is computed when it is first asked for. Without
    one, the checks make do with what is known.
    """

    had_keyboard = False
    """Whether it is from a run that `aoc watch` lent the keyboard to."""

    def __init__(
        self,
        context: Context,
        solution: Solution,
        part: int,
        case: Case,
        known: Sequence[Result] = (),
        runner: Runner | None = None,
        cache: "ResultCache | None" = None,
    ) -> None:
        super().__init__(part)
        self.context, self.solution, self.puzzle = context, solution, solution.puzzle
        self.case, self._known, self._runner, self._cache = case, list(known), runner, cache
        self.fingerprints: dict[str, str | None] = {}
        """The files that the answer depends on, as they were when it was computed."""

    @classmethod
    def of(
        cls, context: Context, result: Result, known: Sequence[Result], runner: Runner | None = None
    ) -> "Computed":
        """Return the candidate for a result that is there already."""
        solution, case, part = result.task
        assert case is not None
        assert part is not None
        return cls(context, solution, part, case, [result, *known], runner)

    @property
    def text(self) -> str:
        return self.result.answer or ""

    @cached_property
    def result(self) -> Result:
        """The part's result on the case, or the failure to load the solution."""
        [result] = self._results(self.case, self.part)
        run = result.outcome.footprint
        written = {path for each in self._known for path in each.outcome.footprint.written}
        # Any other file may have been changed in the run, by a program that it started.
        as_read = {p for p in run.opened if p.endswith(SUFFIXES) or not run.has_started_program}
        self.fingerprints = {
            path: fingerprint if path in as_read else file_fingerprint(path)
            for path, fingerprint in run.dependencies.items()
            if path not in written and not os.path.isdir(path)
        }
        return result

    @cached_property
    def examples(self) -> Sequence[Case]:
        return read_examples(self.solution.examples_path) if self.puzzle else ()

    @cached_property
    def on_examples(self) -> list[Result]:
        """The part's results on its examples, or the one failure to load the solution."""
        results: list[Result] = []
        for case in self._examples_of(self.part):
            results += (found := self._results(case, self.part))
            if not found or found[0].task.case is None:  # It holds its input, or cannot be loaded.
                return found or results
        return results

    @property
    def unmet_examples(self) -> list[Result]:
        return [result for result in self.on_examples if result.status != Status.CORRECT]

    @property
    def passed_examples(self) -> list[Result]:
        return [result for result in self.on_examples if result.status == Status.CORRECT]

    @cached_property
    def own_case(self) -> Case | None:
        """The day's own input, with its answers."""
        return self.case if self.case.is_own else stored_own_case(self.context, self.puzzle)

    def right_answers(self) -> list[str]:
        """Return the part's answers to its examples, and the one that the site has accepted."""
        return [case.expected[self.part] for case in self._cases_with_answer(self.part)]

    def checked_results(self) -> Iterator[Result]:
        """Yield the results that can confirm how the part is called, where the answer is known.

        The other part's count only if one function takes the text for both. Otherwise that part
        may do as well with lines as with numbers, and this one not.
        """
        outcome, file_of = self.result.outcome, self.solution.file_for
        parts = PARTS if outcome.is_shared or outcome.parse_ns is not None else (self.part,)
        for part in sorted(parts, key=lambda part: part != self.part):
            if file_of(part) == file_of(self.part):
                for case in self._cases_with_answer(part):
                    yield from self._results(case, part)

    @property
    def download(self) -> str | None:
        """The account's input, if the answer is for the day's own and that has been downloaded."""
        is_own = self.puzzle and self.case.is_own
        return cached_download(self.context, self.solution.require_puzzle()) if is_own else None

    @property
    def rejection(self) -> str | None:
        if self.site:
            return super().rejection
        return "your earlier guesses rule it out." if self.result.ruled_out else None

    @property
    def part1_answer(self) -> str | None:
        if self.case.has_star(1):
            return self.case.expected[1]
        return None if self.site else next((r.answer for r in self._found(self.case, 1)), None)

    def results_on_page(self) -> set[str]:
        """Return the values that the puzzle's page gives as its examples' results."""
        page = self.site.page if self.site else None
        # Reading a page takes longer than a whole run, so it is left to those who can wait.
        if page is None and self._runner and self.puzzle and known_account(self.context):
            page = self.context.site.cached_page(self.puzzle)
        if not (page and self.puzzle):
            return set()

        from aoc.engine.page_examples import example_answers

        return example_answers(self.puzzle, page)

    def _examples_of(self, part: int) -> list[Case]:
        return [case for case in self.examples if part in case.expected and not case.skip]

    def _cases_with_answer(self, part: int) -> list[Case]:
        own = self.own_case
        return [*self._examples_of(part), *([own] if own and own.has_star(part) else [])]

    def _found(self, case: Case, part: int) -> list[Result]:
        wanted = part, case.label, case.text, case.params
        for result in self._known:
            ran = result.task.case
            if ran and (result.task.part, ran.label, ran.text, ran.params) == wanted:
                return [result]
        return []

    def _results(self, case: Case, part: int) -> list[Result]:
        """Return the part's one result on the case, or none if it cannot be had."""
        if (found := self._found(case, part)) or self._runner is None:
            return found
        cases = Cases()
        (cases.examples if case.is_example else cases.inputs).append(case)
        report, schedule = DayReport(self.solution), Schedule(part, cache=self._cache)
        self._known += run_cases(self._runner, report, cases, schedule).results
        return report.results
