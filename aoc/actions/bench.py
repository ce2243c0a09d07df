"""`aoc bench`: racing each day's solutions, and keeping or publishing the timings."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from aoc.actions.cases import CaseLoader
from aoc.actions.checking import DayReport, Plan, run_cases
from aoc.actions.context import Context
from aoc.bench.baselines import PUBLISHED, Baseline
from aoc.bench.race import Entrant, Race, Racer, Rules
from aoc.bench.readme import Readme
from aoc.bench.timings import Measurement
from aoc.running.runner import Runner
from aoc.workspace.solution import Solution


def race_days(
    context: Context,
    runner: Runner,
    racer: Racer,
    solutions: Sequence[Solution],
    loader: CaseLoader,
) -> Iterator[Race]:
    for _, group in groupby(solutions, key=lambda solution: solution.puzzle):
        field = list(group)
        cases = loader.load(field[0])
        cases.examples = [case for case in cases.examples if case.expected]
        reports = [run_cases(context, runner, DayReport(each), cases, Plan()) for each in field]
        race = racer.race([Entrant(report.solution, report.results) for report in reports])
        race.notes.extend(cases.notes)
        race.problems.extend(cases.problems)
        yield race


def rules_for(context: Context, budget: float, compare: str | None, threshold: float) -> Rules:
    before = None if compare is None else Baseline(context.require_workspace("--compare"), compare)
    return Rules(budget, before and before.require_saved(), threshold)


class Keeping:
    """Making one checks its files, so that no long run is wasted."""

    def __init__(self, context: Context, save: str | None, readme: bool) -> None:
        self._context = context
        self.baseline = (
            None if save is None else Baseline(context.require_workspace("--save"), save)
        )
        self._page = Readme(context.require_workspace("--readme")) if readme else None
        self._published = (
            Baseline(context.require_workspace("--readme"), PUBLISHED) if readme else None
        )

    def keep(self, measurements: list[Measurement]) -> list[Path]:
        """Returns the README and its chart, if they were written."""
        if self.baseline:
            self.baseline.update(measurements)
        if not (self._page and self._published):
            return []
        # Days that were published before stay in the table for as long as their solutions exist.
        self._published.update(measurements)
        find = self._context.registry.find
        rows = [(find(each.puzzle, each.variant), each) for each in self._published.measurements]
        self._page.publish([(solution, each) for solution, each in rows if solution])
        return [self._page.path, self._page.chart_path]
