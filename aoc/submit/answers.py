"""The answer that a solution gives for the account's input, on its way to the site."""

from collections.abc import Sequence
from functools import cached_property

from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path, format_ns, truncate
from aoc.engine.cache import ResultCache
from aoc.engine.candidates import Computed, SiteRecord
from aoc.engine.cases import CaseFilter, CaseLoader
from aoc.engine.results import Result, Status
from aoc.engine.runner import Runner
from aoc.registry.solution import Solution


class AnswerToSend(Computed):
    """The due part's answer. Nothing runs until a check needs it, and notes say what did.

    `shown` has the results of a run with the keyboard, which another run may not give.
    """

    names_python = True
    """Whether a note is to say which Python it ran in."""

    def __init__(
        self,
        solution: Solution,
        site: SiteRecord,
        runner: Runner,
        cache: ResultCache | None,
        shown: Sequence[Result] = (),
    ) -> None:
        context, puzzle, part = runner.context, solution.require_puzzle(), site.page.stars + 1
        # Only the site says what is expected. A recorded answer has no say in a submit.
        case = Case(CaseKind.INPUT, "", context.site.input(puzzle), site.page.answers, is_own=True)
        super().__init__(context, solution, part, case, shown, runner, cache)
        self.site, self.had_keyboard = site, bool(shown)
        misses = context.registry.misnamed(puzzle, ".py")
        context.notes.add(*(miss.advice(puzzle.year) for miss in misses))

    @property
    def download(self) -> str:
        return self.case.text

    @property
    def known_text(self) -> str | None:
        """The answer, if it has been computed."""
        return self.result.answer if "result" in vars(self) else None

    @cached_property
    def on_examples(self) -> list[Result]:
        results = super().on_examples
        if not results:
            note = f"Part {self.part} has no example, so nothing checked this answer."
            self.context.notes.add(note)
        return results

    @cached_property
    def result(self) -> Result:
        # Loading the input keeps it in the workspace.
        loader = CaseLoader(self.context, CaseFilter(examples=False, shrunk=False))
        if stored := loader.load(self.solution).main_input:
            self.case = self.case._replace(path=stored.path)
        result = super().result
        if result.answer is not None:
            self._note_origin(result)
        return result

    def stop_showing_runs(self) -> None:
        """Have later runs go unseen, since nobody waits for them once the answer is sent."""
        self._runner = self._runner and self._runner.derive()

    def confirms(self, example: Case) -> bool:
        """Return whether the code passes the example in all the parts that now have their star."""
        starred = [part for part in example.expected if part <= self.part and not example.skip]
        return bool(example.guessed.intersection(starred)) and all(
            [each.status for each in self._results(example, part)] == [Status.CORRECT]
            for part in starred
        )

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
