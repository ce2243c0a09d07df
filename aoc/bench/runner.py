"""Benchmarking one day: timing the solutions that are right, ranking them, and comparing."""

import os
import platform
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from pytest_benchmark.stats import Stats

from aoc.bench.baselines import Baseline, counterpart
from aoc.bench.records import (
    Change,
    Machine,
    Measurement,
    Mode,
    Timing,
    change_between,
    import_change,
    processor_name,
)
from aoc.bench.sampler import Sampler
from aoc.core.formatting import display_path, format_ns
from aoc.core.puzzle import Clock
from aoc.core.text import text_fingerprint
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.results import Result, Status, Task
from aoc.engine.runner import Runner
from aoc.errors import FAILED, OK, AocError, worst
from aoc.registry.solution import Solution

_SECOND_LOOKS = 2
# Solutions and phases take turns, so that a busy moment on the machine is not all one's own.
_TURNS = 3
_IMPORT_BUDGET = 0.05
_WORTH_WARMING = 1.5


class Entrant:
    """It starts with the results of checking the solution, and is filled in as the race goes."""

    def __init__(self, solution: Solution, results: list[Result], is_partial: bool) -> None:
        self.solution, self.results, self.is_partial = solution, results, is_partial
        self.failures = [result for result in results if result.failed]
        self.faults: list[str] = []
        """Why it has no rank, besides its failures."""
        self.tasks: dict[str, Task] = {}
        self.samplers: dict[str, Sampler] = {}
        self.timings: dict[str, Timing] = {}
        self.peak_bytes: dict[str, int] = {}
        """From the check, so that watching the memory does not disturb a timed round."""
        self.timed = "part"
        self.import_ns: int | None = None
        self.measurement: Measurement | None = None
        self.before: Measurement | None = None
        self.changes: dict[str, Change] = {}
        self.rank: int | None = None

    @property
    def failed(self) -> bool:
        return bool(self.faults or self.failures)

    @property
    def file_name(self) -> str:
        """An adopted solution's name alone may be that of every day's."""
        path = self.solution.path
        return display_path(path) if self.solution.kind.prints_answers else path.name

    @property
    def python(self) -> InterpreterInfo | None:
        """The one that it last ran in, which after a fallback is not the one that was chosen."""
        ran = [result.outcome.python for result in self.results]
        ran += [sampler.python for sampler in self.samplers.values()]
        return next(filter(None, reversed(ran)), None)

    def choose_tasks(self, runner: Runner) -> None:
        """One for each phase that gave an answer. Its case expects those answers again."""
        results = [result for result in self.results if result.task.on_input] or self.results
        for result in results:
            (solution, case, part), outcome = result.task, result.outcome
            program = runner.program(solution, part or 1)
            if not (case and part and program and result.answer is not None):
                continue
            expected = {
                other.task.part: other.answer
                for other in results
                if other.task.case is case and other.task.part and other.answer is not None
            }
            task = Task(solution, case._replace(expected=expected, guessed=False), part)
            if outcome.parse_ns is not None:
                self.tasks.setdefault("parse", task)
            self.tasks.setdefault(program.phase_of(part), task)
            if outcome.peak_bytes:
                self.peak_bytes.setdefault(program.phase_of(part), outcome.peak_bytes)
            if outcome.timed != "part":
                self.timed = outcome.timed

    def note_failures(self, results: list[Result], is_warm: bool) -> None:
        """`results` are those of timed rounds."""
        when = "with --warm, where rounds share its globals" if is_warm else "while it was timed"
        self.faults += [f"{when}: {result.fault()}" for result in results if result.failed]


def require_agreement(entrants: Sequence[Entrant]) -> None:
    """A variant must give what the main module gives, or it could win by doing less."""
    main, *variants = entrants
    known = {str(result.task): result.answer for result in main.results if not result.failed}
    for variant in variants:
        for result in variant.results:
            answer = known.get(str(result.task), result.answer)
            if result.status in (Status.UNCHECKED, Status.UNSOLVED) and answer != result.answer:
                theirs = f"{main.file_name} gives {answer}"
                variant.faults.append(f"{result.task}: got {result.answer}, but {theirs}")


class Rules(NamedTuple):
    budget: float
    """Seconds for each phase."""
    baseline: Baseline | None
    threshold: float
    mode: Mode


class Race(NamedTuple):
    entrants: list[Entrant]
    notes: list[str]
    problems: list[AocError]

    @property
    def measurements(self) -> list[Measurement]:
        return [entrant.measurement for entrant in self.entrants if entrant.measurement]

    @property
    def exit_code(self) -> int:
        is_bad = any(e.failed or Change.SLOWER in e.changes.values() for e in self.entrants)
        return worst([FAILED if is_bad else OK, *(problem.exit_code for problem in self.problems)])


class Racer:
    def __init__(self, runner: Runner, clock: Clock, rules: Rules) -> None:
        self._runner, self._clock, self._rules = runner, clock, rules
        self.machine = Machine(str(runner.python()), processor_name(), platform.system())

    def race(self, entrants: Sequence[Entrant]) -> Race:
        """The solutions of one day, the main one first."""
        race = Race(list(entrants), [], [])
        require_agreement(entrants)
        running = [entrant for entrant in entrants if not entrant.failed]
        for entrant in running:
            entrant.choose_tasks(self._runner)
        self._measure([(entrant, phase) for entrant in running for phase in entrant.tasks])
        for entrant in running:
            if entrant.timings and not entrant.failed:
                self._measure_import(entrant)
            if entrant.timings and not entrant.failed:
                race.notes.extend(self._compare(entrant))
            if entrant.timings and not entrant.failed:
                entrant.measurement = self._measurement(entrant)
                race.notes.extend(self._advice(entrant))
        measured = [(e.measurement.counted_ns, e) for e in running if e.measurement]
        for rank, (_, entrant) in enumerate(sorted(measured, key=lambda pair: pair[0]), start=1):
            entrant.rank = rank
        return race

    def _measure(self, work: list[tuple[Entrant, str]]) -> None:
        """Fill in the entrants' timings, keeping the better of any two."""
        is_warm = self._rules.mode == Mode.WARM
        # Phase by phase, so that what is compared is measured close together in time.
        work = sorted(work, key=lambda item: item[1])
        for entrant, phase in work:
            entrant.samplers[phase] = Sampler(self._runner, entrant.tasks[phase], phase, is_warm)
        for entrant, phase in work * _TURNS:
            if not entrant.failed:
                sampler = entrant.samplers[phase]
                sampler.take_turn(self._rules.budget / _TURNS, 1)
                entrant.note_failures(sampler.results, sampler.is_warm)
        for entrant, phase in work:
            if not entrant.failed and (samples := entrant.samplers[phase].samples):
                timing = _statistics(samples)
                entrant.timings[phase] = min(timing, entrant.timings.get(phase, timing))

    def _measure_import(self, entrant: Entrant) -> None:
        """Of each of its files, keeping the better of any two measurements."""
        tasks = {task.solution.file_for(task.part or 1): task for task in entrant.tasks.values()}
        whole = 0
        for task in tasks.values():
            program = self._runner.program(task.solution, task.part or 1)
            if program and not program.is_script:  # whose top level is what its phase times
                sampler = Sampler(self._runner, task, "import")
                sampler.take_turn(_IMPORT_BUDGET, 1)
                entrant.note_failures(sampler.results, is_warm=False)
                whole += round(median(sampler.samples or [0]))
        entrant.import_ns = whole if entrant.import_ns is None else min(whole, entrant.import_ns)

    def _measurement(self, entrant: Entrant) -> Measurement:
        solution, samplers = entrant.solution, entrant.samplers.values()
        cases = {task.case.label: task.case for task in entrant.tasks.values() if task.case}
        file = solution.path if solution.is_standalone else None
        if file and file.is_relative_to(solution.layout.root):
            file = Path(os.path.relpath(file, solution.layout.root))
        return Measurement(
            solution.puzzle,
            solution.variant,
            " and ".join(cases),
            text_fingerprint("\n".join(case.text for case in cases.values())),
            self.machine._replace(python=str(entrant.python)),
            self._clock.now(),
            dict(entrant.timings),
            all(case.is_own for case in cases.values()),
            Mode.WARM if any(sampler.is_warm for sampler in samplers) else Mode.CLEAN,
            entrant.import_ns,
            entrant.peak_bytes,
            entrant.timed,
            file.as_posix() if file else None,
            entrant.is_partial,
        )

    def _compare(self, entrant: Entrant) -> list[str]:
        """A slowdown counts only if it is still there when measured again. Returns notes."""
        baseline, threshold = self._rules.baseline, self._rules.threshold
        if baseline is None:
            return []
        before, notes = counterpart(baseline, self._measurement(entrant), entrant.file_name)
        if before is None:
            return notes
        entrant.before = before
        for looks_left in range(_SECOND_LOOKS, -1, -1):
            entrant.changes = {
                phase: change_between(before.timings[phase], timing, threshold)
                for phase, timing in entrant.timings.items()
                if phase in before.timings
            }
            slower = [phase for phase, each in entrant.changes.items() if each == Change.SLOWER]
            if change := import_change(before, self._measurement(entrant), threshold):
                entrant.changes["import"] = change
            if looks_left:
                self._measure([(entrant, phase) for phase in slower])
                if change == Change.SLOWER:
                    self._measure_import(entrant)
        if slower and before.import_ns is None:
            notes.append(
                f"`{baseline.name}` is from version 1.0, where a library's cache, such as that of "
                "`re`, could make a round look faster. Save it again if the code is unchanged."
            )
        return notes

    def _advice(self, entrant: Entrant) -> list[str]:
        """What the user should know about how the figures came about."""
        name, samplers = entrant.file_name, entrant.samplers
        if self._rules.mode == Mode.WARM:
            if entrant.timed == "script":
                return ["A script has no import for its rounds to share, so --warm does nothing."]
            return []
        if entrant.timed != "script" and any(sampler.has_jit for sampler in samplers.values()):
            phase = max(entrant.timings, key=lambda phase: entrant.timings[phase])
            warm = Sampler(self._runner, entrant.tasks[phase], phase, is_warm=True)
            warm.take_turn(self._rules.budget / _TURNS, 1)
            ns = median(warm.samples or [entrant.timings[phase].median_ns])
            if ns * _WORTH_WARMING < entrant.timings[phase].median_ns:
                return [
                    f"{name}: every round compiles {phase} again. Warmed up, it takes "
                    f"{format_ns(ns)}, which is what --warm measures."
                ]
        return [
            f"{name}: {phase} is faster after its first call, as if a library kept a cache, so "
            "each round had a process of its own."
            for phase, sampler in samplers.items()
            if sampler.has_hidden_cache
        ]


def _statistics(samples: list[int]) -> Timing:
    stats = Stats()  # type: ignore[no-untyped-call]
    stats.data += samples
    return Timing(
        *map(round, (stats.median, stats.q1, stats.q3, stats.min, stats.max, stats.rounds))
    )
