"""Running one day under settings that are being tried. Each distinct run is made once."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from aoc.compat.init.draft import Table, setting_path, with_day_settings
from aoc.compat.kinds import ForeignProgram
from aoc.compat.stdout.reader import RULE_SETTINGS, Printout, printout_of
from aoc.core.case import Case
from aoc.engine.report import JobReport
from aoc.engine.results import JobResult, Outcome, Task
from aoc.engine.runner import Runner
from aoc.registry.solution import Solution
from aoc.workspace.settings import FILE_NAME, settings_from

Files = tuple[Path | None, Path | None]


class Setup(NamedTuple):
    """One way to run a day: the file of each part, changes to its settings, and its input."""

    files: Files
    settings: Table
    case: Case
    opened: Path | None = None
    """The path at which it reads its input, if the input is not stored there yet."""

    def changed(self, settings: Table) -> "Setup":
        return self._replace(settings={**self.settings, **settings})

    def with_file(self, part: int, path: Path | None) -> "Setup":
        first, second = self.files
        return self._replace(files=(path, second) if part == 1 else (first, path))

    def without_rules(self) -> "Setup":
        """Return the set-up without the rules that were made for its output."""
        kept = {k: v for k, v in self.settings.items() if not k.startswith(RULE_SETTINGS)}
        return self._replace(settings=kept)


class Trial(NamedTuple):
    """A run of one part's file."""

    program: ForeignProgram
    result: JobResult
    outcome: Outcome

    @property
    def job(self) -> JobReport:
        return self.result.job

    @property
    def has_read(self) -> bool:
        """Whether it read its text, or may have in a way that cannot be seen."""
        return self.program.may_have_read(self.job)

    @property
    def has_timed_out(self) -> bool:
        return bool(self.result.failure and self.result.failure.timed_out)

    @property
    def data_files(self) -> list[str]:
        return self.program.delivery.data_files(self.job)

    @property
    def printout(self) -> Printout:
        """The output that rules are applied to, without what came before the input was read."""
        return printout_of(self.job, self.program.path).without_early_values(
            self.job.printed.early_lines
        )

    @property
    def answer(self) -> str | None:
        return self.outcome.answer.text if self.outcome.answer else None


class Trials:
    """The runs of one day. A dry one changes no file.

    `table` is the workspace's `[tool.aoc]`, or None if no other settings are to be tried.
    """

    def __init__(
        self, runner: Runner, solution: Solution, table: Table | None, case: Case, is_dry: bool
    ) -> None:
        self._runner, self._solution, self._table, self._is_dry = runner, solution, table, is_dry
        self.stated = Setup(solution.files, {}, case._replace(expected={}, recorded=frozenset()))
        """The day as its settings have it now."""
        self._results: dict[str, JobResult] = {}
        self._trials: dict[object, Trial | None] = {}

    def run(self, setup: Setup, part: int, case: Case | None = None) -> Trial | None:
        """Return the part's run on `case`, or else on the input. None if the part has no file."""
        case = case or setup.case
        key = setup.files, repr(setup.settings), setup.opened, part, case.label, case.text
        if key not in self._trials:
            self._trials[key] = self._trial(setup, part, case)
        return self._trials[key]

    def runs(self, setup: Setup, parts: Iterable[int]) -> list[Trial]:
        """Return the runs on the input of those of the parts that have a file."""
        return [run for part in parts if (run := self.run(setup, part))]

    def settings_of(self, setup: Setup) -> Table:
        """Return the changes to the day's settings that give this set-up. None removes one."""
        if setup.files == self.stated.files:
            return setup.settings
        first, second = (file and self.name_of(file) for file in setup.files)
        files = {"solutions": None, "part1_file": first, "part2_file": second}
        if first == second:
            files = {"solutions": first, "part1_file": None, "part2_file": None}
        return {**files, **setup.settings}

    def name_of(self, path: Path) -> str:
        """Return a file's path as a setting gives it."""
        return setting_path(path, self._solution.layout.root)

    def _trial(self, setup: Setup, part: int, case: Case) -> Trial | None:
        solution = self._solution_for(setup)
        program = self._runner.program(solution, part)
        if not isinstance(program, ForeignProgram):
            return None
        phase = program.phase_of(part)
        # A script's run is the same whichever parts it is taken to serve.
        is_whole = program.is_script and not program.run_config.run  # `run` may name the part
        spec = {**program.spec, "phases": None if is_whole else phase}
        key = json.dumps([spec, vars(program.delivery), case.text, case.params], default=str)
        if key not in self._results:
            # Only what `aoc run` would do anyway is done in place. Any experiment gets a copy.
            in_place = case.is_own and setup == self.stated and not self._is_dry
            task = Task(solution, case._replace(is_own=in_place), part)
            self._results[key] = self._runner.run_job("solve", task, program, {"phase": phase})
        result = self._results[key]
        return Trial(program, result, program.outcomes(result, phase, case).get(part, Outcome()))

    def _solution_for(self, setup: Setup) -> Solution:
        solution, old = self._solution, self._solution.layout
        if self._table is None:
            return solution
        inputs = {"inputs": self.name_of(setup.opened)} if setup.opened else {}
        table = with_day_settings(
            self._table, solution.require_puzzle(), {**setup.settings, **inputs}
        )
        settings = settings_from(table, old.root / FILE_NAME)
        solution = solution._replace(files=setup.files, layout=old.with_settings(settings))
        return solution._replace(kind=solution.kind_of(solution.path))
