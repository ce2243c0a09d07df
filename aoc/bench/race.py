"""Racing a day's solutions: timing those that are right, ranking them, and comparing."""

import platform
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pytest_benchmark.stats import Stats

from aoc.bench.baselines import Baseline
from aoc.bench.sampling import sample
from aoc.bench.timings import Change, Machine, Measurement, Timing, change_between
from aoc.errors import FAILED, OK, AocError, worst
from aoc.puzzles.clock import Clock
from aoc.running.results import Result, Status, Task
from aoc.running.runner import Runner
from aoc.storage.text import fingerprint
from aoc.workspace.solution import Solution

_SECOND_LOOKS = 2
# Solutions and phases take turns, so that a busy moment on the machine is not all one's own.
_TURNS = 3


class Rules(NamedTuple):
    budget: float
    """Seconds for each phase."""
    baseline: Baseline | None
    threshold: float


class Entrant:
    """One solution in a race, with the results of checking it."""

    def __init__(self, solution: Solution, results: list[Result]) -> None:
        self.solution, self.results = solution, results
        self.failures = [result for result in results if result.failed]
        self.faults: list[str] = []
        """Why it has no rank, besides its failures."""
        self.tasks: dict[str, Task] = {}
        self.timings: dict[str, Timing] = {}
        self.measurement: Measurement | None = None
        self.before: Measurement | None = None
        self.changes: dict[str, Change] = {}
        self.rank: int | None = None

    @property
    def failed(self) -> bool:
        return bool(self.faults or self.failures)


class Race(NamedTuple):
    entrants: list[Entrant]
    notes: list[str]
    problems: list[AocError]

    @property
    def exit_code(self) -> int:
        is_bad = any(e.failed or Change.SLOWER in e.changes.values() for e in self.entrants)
        return worst([FAILED if is_bad else OK, *(problem.exit_code for problem in self.problems)])


class Racer:
    def __init__(self, runner: Runner, clock: Clock, rules: Rules) -> None:
        from pytest_benchmark.plugin import get_cpu_info

        self._runner, self._clock, self._rules = runner, clock, rules
        cpu = get_cpu_info().get("brand_raw") or platform.machine()  # type: ignore[no-untyped-call]
        self.machine = Machine(str(runner.python()), cpu, platform.system())

    def race(self, entrants: list[Entrant]) -> Race:
        """The solutions of one day, the main one first."""
        race = Race(entrants, [], [])
        _require_agreement(entrants)
        running = [entrant for entrant in entrants if not entrant.failed]
        for entrant in running:
            entrant.tasks = self._tasks_to_time(entrant)
        self._measure([(entrant, phase) for entrant in running for phase in entrant.tasks])
        for entrant in running:
            if entrant.timings and not entrant.failed:
                self._record(entrant, race.notes)
            elif not entrant.failed:
                race.notes.append(f"{entrant.solution.path.name} has no solved part to measure.")
        measured = [(e.measurement.total_ns, e) for e in running if e.measurement]
        for rank, (_, entrant) in enumerate(sorted(measured, key=lambda pair: pair[0]), start=1):
            entrant.rank = rank
        return race

    def _tasks_to_time(self, entrant: Entrant) -> dict[str, Task]:
        """By phase, for the parts that have an answer. Each case expects those answers again."""
        results = [result for result in entrant.results if result.task.on_input] or entrant.results
        tasks: dict[str, Task] = {}
        for result in results:
            solution, case, part = result.task
            program = self._runner.program(solution, part or 1)
            if case and part and program and result.answer is not None:
                expected = {
                    other.task.part: other.answer
                    for other in results
                    if other.task.case is case and other.task.part and other.answer is not None
                }
                task = Task(solution, case._replace(expected=expected, guessed=False), part)
                if result.outcome.parse_ns is not None:
                    tasks.setdefault("parse", task)
                tasks.setdefault(program.phase_of(part), task)
        return tasks

    def _measure(self, work: list[tuple[Entrant, str]]) -> None:
        """Fill in the entrants' timings, keeping the better of any two."""
        samples: dict[tuple[Entrant, str], Stats] = defaultdict(Stats)
        # Phase by phase, so that what is compared is measured close together in time.
        for entrant, phase in sorted(work, key=lambda item: item[1]) * _TURNS:
            if entrant.failed:
                continue
            budget = self._rules.budget / _TURNS
            times, results = sample(self._runner, entrant.tasks[phase], phase, budget, 1)
            entrant.faults += [f"while it was timed: {r.fault()}" for r in results if r.failed]
            samples[entrant, phase].data += times
        for (entrant, phase), stats in samples.items():
            if not entrant.failed:
                figures = (stats.median, stats.q1, stats.q3, stats.min, stats.max, stats.rounds)
                timing = Timing(*map(round, figures))
                entrant.timings[phase] = min(timing, entrant.timings.get(phase, timing))

    def _record(self, entrant: Entrant, notes: list[str]) -> None:
        solution, baseline = entrant.solution, self._rules.baseline
        cases = {task.case.label: task.case.text for task in entrant.tasks.values() if task.case}
        label, sha256 = " and ".join(cases), fingerprint("\n".join(cases.values()))
        if baseline:
            before = entrant.before = baseline.find(solution.puzzle, solution.variant)
            if before is None:
                notes.append(f"`{baseline.name}` has no timing of {solution.path.name}.")
            else:
                if before.sha256 != sha256:
                    notes.append(f"`{baseline.name}` was measured on another input.")
                if before.machine != self.machine:
                    notes.append(
                        f"`{baseline.name}` was measured on another machine: {before.machine}."
                    )
                self._compare(entrant, before)
        if not entrant.failed:
            now = self._clock.now()
            entrant.measurement = Measurement(
                solution.puzzle, solution.variant, label, sha256, self.machine, now, entrant.timings
            )

    def _compare(self, entrant: Entrant, before: Measurement) -> None:
        """A slowdown counts only if it is still there when measured again."""
        for looks_left in range(_SECOND_LOOKS, -1, -1):
            entrant.changes = {
                phase: change_between(before.timings[phase], timing, self._rules.threshold)
                for phase, timing in entrant.timings.items()
                if phase in before.timings
            }
            if looks_left:
                self._measure(
                    [(entrant, p) for p, c in entrant.changes.items() if c == Change.SLOWER]
                )


def _require_agreement(entrants: Sequence[Entrant]) -> None:
    """A variant must give what the main module gives, or it could win by doing less."""
    main, *variants = entrants
    known = {str(result.task): result.answer for result in main.results if not result.failed}
    for variant in variants:
        for result in variant.results:
            answer = known.get(str(result.task), result.answer)
            if result.status in (Status.UNCHECKED, Status.UNSOLVED) and answer != result.answer:
                theirs = f"{main.solution.path.name} gives {answer}"
                variant.faults.append(f"{result.task}: got {result.answer}, but {theirs}")
