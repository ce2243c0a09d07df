"""A day module as pytest tests, and under --benchmark-only as benchmarks."""

import os
from collections.abc import Callable, Iterator
from contextlib import chdir
from typing import Any, TypeVar

import pytest

from aoc.bench.sampling import sample
from aoc.errors import AocError
from aoc.puzzles.calendar import PARTS
from aoc.puzzles.case import Case
from aoc.running.execution import PHASES, Outcome, Solution, with_parse
from aoc.running.limits import on_deep_stack
from aoc.running.results import Result, Status, Task
from aoc.running.runner import target_of
from aoc.workspace.discovery import DayModule
from aoc.workspace.examples import read_examples
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Workspace

T = TypeVar("T")


class DayFile(pytest.File):
    def __init__(self, *, module: DayModule, **options: Any) -> None:
        super().__init__(**options)
        self.module = module

    def collect(self) -> Iterator[pytest.Item]:
        problems: list[AocError] = []
        examples, real = self._cases(problems)
        # As failing tests: an error in collection would stop every other day's tests.
        for number, problem in enumerate(problems, start=1):
            yield self._item(f"files{number}", _failing(str(problem)))
        checks = [(c, part) for c in (*examples, *real) for part in PARTS if part in c.expected]
        yield from (self._check(case, part) for case, part in checks)
        if not checks:
            yield self._item("import", lambda: self._with_solution(lambda *_: None))
        if self.config.getoption("benchmark_only", False):
            for phase, case in _cases_to_measure(real, examples).items():
                yield self.benchmark(phase, case)

    def _cases(self, problems: list[AocError]) -> tuple[list[Case], list[Case]]:
        """The examples, and the real input if it is on disk."""
        examples, real = [], []
        store = InputStore(Workspace(self.module.source.folder.parent).inputs)
        try:
            examples = read_examples(self.module.examples_path)
        except AocError as error:
            problems.append(error)
        try:
            if text := store.read(self.module.puzzle):
                real = [store.case(self.module.puzzle, text)]
        except AocError as error:
            problems.append(error)
        return examples, real

    def _item(self, suffix: str, function: Callable[..., None]) -> pytest.Function:
        name = f"{self.module.puzzle.year}-{self.path.stem}-{suffix}"
        return _DayFunction.from_parent(self, name=name, callobj=function)

    def _check(self, case: Case, part: int) -> pytest.Function:
        def check() -> None:
            outcome = self._with_solution(
                lambda solution, _: solution.run(part, case.text, case.params)
            )
            self._require_right(case, part, outcome)

        return self._item(f"{case.label.replace(' ', '')}-part{part}", check)

    def benchmark(self, phase: str, case: Case) -> pytest.Function:
        def measure(benchmark: Any) -> None:
            def accept(outcome: Outcome) -> None:
                if phase != "parse" or outcome.error:
                    self._require_right(case, PHASES.index(phase), outcome)

            def take_samples(solution: Solution, phases: list[str]) -> None:
                if phase not in phases:
                    pytest.skip(f"it has no {phase}")
                sample(benchmark, self.config, solution, phase, case, accept)

            benchmark.group = f"{self.module.puzzle}: {phase}"
            benchmark.extra_info.update(variant=self.module.variant, phase=phase, case=case.label)
            self._with_solution(take_samples)

        return self._item(phase, measure)

    def _with_solution(self, use: Callable[[Solution, list[str]], T]) -> T:
        solution = target_of(self.module).solution()

        def load_and_use() -> T:
            try:
                phases = solution.load()
            except (Exception, SystemExit) as error:
                message = solution.describe(error)
            else:
                return use(solution, phases)
            pytest.fail(message, pytrace=False)

        with solution.importer, chdir(os.getcwd()):  # which undoes a solution's own chdir
            return on_deep_stack(load_and_use)

    def _require_right(self, case: Case, part: int, outcome: Outcome) -> None:
        result = Result(Task(self.module, case, part), outcome)
        if result.failed:
            pytest.fail("\n".join([result.fault(), *result.hints()]), pytrace=False)
        if result.status == Status.UNSOLVED:
            pytest.skip(f"part {part} is not solved yet")


class _DayFunction(pytest.Function):
    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name  # the user's file, not this one


def _failing(message: str) -> Callable[[], None]:
    return lambda: pytest.fail(message, pytrace=False)


def _cases_to_measure(real: list[Case], examples: list[Case]) -> dict[str, Case]:
    """By phase: the real input if there is one, else the first example for each part."""
    cases = {}
    for part in PARTS:
        if case := next((case for case in (*real, *examples) if case.runs(part)), None):
            cases[f"part{part}"] = case
    return with_parse(cases)
