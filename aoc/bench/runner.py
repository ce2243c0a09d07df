"""Benchmarking one day: checking its solutions, then timing, comparing and ranking them."""

import os
import platform
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from pytest_benchmark.stats import Stats

from aoc.bench.baselines import Baseline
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
from aoc.bench.revision import Revision
from aoc.bench.sampler import Sampler
from aoc.core.case import Case
from aoc.core.formatting import display_path, format_ns
from aoc.core.puzzle import Puzzle
from aoc.core.text import text_fingerprint
from aoc.engine.cases import CaseLoader, Cases
from aoc.engine.check import DayReport, Schedule, run_cases
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.results import Status, Task
from aoc.engine.runner import Runner
from aoc.errors import AocError, SetupError
from aoc.registry.solution import Solution

_MAX_RETRIES = 2
"""The number of times that a slowdown is measured again before it counts."""
_TURNS = 3
"""The turns that each phase gets, so that a busy moment does not fall on one phase alone."""
_IMPORT_BUDGET = 0.05
_IMPORT_NOISE_NS = 30_000
_MIN_WARM_SPEEDUP = 1.5


class BenchOptions(NamedTuple):
    """The flags that say how to time a day, and what to compare it with."""

    budget: float
    """The seconds to spend on each phase."""
    threshold: float
    """The slowdown that passes, as a fraction."""
    baseline: Baseline | None
    mode: Mode
    part: int | None
    """The only part to time."""
    revision: Revision | None = None
    """The revision whose version of each day is to be raced, in place of the day's variants."""


class Candidate(DayReport):
    """A solution in a benchmark: the report of its check, and its figures as they come in."""

    def __init__(self, solution: Solution, revision: str | None = None) -> None:
        super().__init__(solution)
        self.revision = revision
        """The name of the git revision that it is from, unless it is of the working files."""
        self.label = self.variant or "main"
        """Its name in a table."""
        self.errors: list[str] = []
        """The reasons why it has no rank, other than the failures of its check."""
        self.tasks: dict[str, Task] = {}
        self.samplers: dict[str, Sampler] = {}
        self.timings: dict[str, Timing] = {}
        self.peak_bytes: dict[str, int] = {}
        """Each phase's memory in the check, since watching it would disturb a timed round."""
        self.timed = "part"
        self.import_ns: int | None = None
        self.measurement: Measurement | None = None
        self.before: Measurement | None = None
        """The baseline's measurement that it was compared with."""
        self.changes: dict[str, Change] = {}
        self.rank: int | None = None

    @property
    def failed(self) -> bool:
        return bool(self.errors or self.failures)

    @property
    def variant(self) -> str | None:
        return self.revision or self.solution.variant

    @property
    def file_name(self) -> str:
        """The name for messages. An adopted solution needs its path, as days may share a name."""
        path = self.solution.path
        if self.revision:
            return f"{path.name} at {self.revision}"
        return display_path(path) if self.solution.kind.prints_answers else path.name

    @property
    def python(self) -> InterpreterInfo | None:
        """The Python that it last ran in, which after a fallback is not the chosen one."""
        if not self.solution.kind.is_python:
            return None
        ran = [result.outcome.python for result in self.results]
        ran += [sampler.python for sampler in self.samplers.values()]
        return next(filter(None, reversed(ran)), None)

    def choose_tasks(self, runner: Runner) -> None:
        """Choose a task for each phase that gave an answer. Its case expects that answer again."""
        results = [result for result in self.results if result.task.on_input] or self.results
        answers = [(each.task, each.answer) for each in results if each.answer is not None]
        for result in results:
            (solution, case, part), outcome = result.task, result.outcome
            program = runner.program(solution, part or 1)
            if not (case and part and program and result.answer is not None):
                continue
            expected = {t.part: answer for t, answer in answers if t.case is case and t.part}
            task = Task(solution, case._replace(expected=expected, guessed=frozenset()), part)
            if outcome.parse_ns is not None:
                self.tasks.setdefault("parse", task)
            self.tasks.setdefault(program.phase_of(part), task)
            if outcome.peak_bytes:
                self.peak_bytes.setdefault(program.phase_of(part), outcome.peak_bytes)
            if outcome.timed != "part":
                self.timed = outcome.timed

    def take_turn(self, sampler: Sampler, budget: float) -> None:
        """Give the sampler a turn, and add an error for each round that fails."""
        sampler.take_turn(budget, 1)
        warm = "with --warm, where rounds share its globals"
        when = warm if sampler.is_warm else "while it was timed"
        self.errors += [f"{when}: {each.failure_text()}" for each in sampler.results if each.failed]


class DayBenchmark(NamedTuple):
    """The outcome of benchmarking one day."""

    candidates: list[Candidate]
    """The day's solutions, with the main one first."""
    notes: list[str]
    """The notes to show under the day's table."""

    @property
    def puzzle(self) -> Puzzle | None:
        return self.candidates[0].solution.puzzle

    @property
    def measurements(self) -> list[Measurement]:
        """The working files' measurements."""
        return [e.measurement for e in self.candidates if e.measurement and not e.revision]

    @property
    def lacks_input(self) -> bool:
        """Whether nothing ran on an input, although no candidate failed."""
        has_run = any(result.task.on_input for each in self.candidates for result in each.results)
        return not has_run and not any(each.failed for each in self.candidates)

    @property
    def failed(self) -> bool:
        """Whether a candidate failed, or has become slower."""
        return any(e.failed or Change.SLOWER in e.changes.values() for e in self.candidates)


class BenchmarkRunner:
    """The runner of a command's benchmarks, which times only solutions whose answers hold."""

    def __init__(self, runner: Runner, loader: CaseLoader, options: BenchOptions) -> None:
        self._runner, self._loader, self._options = runner, loader, options
        self._context = runner.context
        self.machine = Machine(str(runner.python()), processor_name(), platform.system())

    def run_day(self, solutions: Sequence[Solution]) -> DayBenchmark:
        """Check, time and rank the solutions of one day. The main one must come first."""
        main, *rivals = map(Candidate, solutions)
        cases = self._loader.load(main.solution)
        cases.examples = [case for case in cases.examples if case.expected]
        cases.inputs = [self._mark_if_own(main.solution.puzzle, case) for case in cases.inputs]
        if revision := self._options.revision:
            main.label = "working files"  # a name that no revision has
            try:
                rivals = [Candidate(revision.rival_of(main.solution), revision.name)]
            except SetupError as error:
                main.problems.append(error)
                return DayBenchmark([main], [])
        spared = [e for e in rivals if e.solution.is_for_examples_only and not e.revision]
        candidates = [main, *rivals]
        self._check(candidates, cases, spared)
        self._time_and_rank([each for each in candidates if not (each.failed or each in spared)])
        for candidate in candidates:
            if candidate in spared:
                self._context.notes.add(
                    f"{candidate.file_name} is `examples_only`, so it was not timed."
                )
            elif not (candidate.measurement or candidate.failed):
                self._context.notes.add(*self._why_unmeasured(candidate))
        return DayBenchmark(candidates, self._context.notes.take())

    def _mark_if_own(self, puzzle: Puzzle | None, case: Case) -> Case:
        """Return the case, marked as the day's own input if --input named that or a copy of it."""
        with suppress(AocError):
            store = None if case.is_experiment else self._context.store
            if puzzle and store and store.holds(puzzle, case.text):
                return case._replace(is_own=True, name="")
        return case

    def _check(self, candidates: list[Candidate], cases: Cases, spared: list[Candidate]) -> None:
        """Run each once, for its answers and its peak memory. The `spared` get only examples."""
        runner, schedule = self._runner, Schedule(self._options.part)
        limits = runner.options.limits._replace(measures_memory=True)
        checker = runner.derive(*runner.observers, options=runner.options._replace(limits=limits))
        examples, notes, root = Cases(), self._context.notes, candidates[0].solution.layout.root
        examples.examples = cases.examples
        for candidate in candidates:
            run_cases(checker, candidate, examples if candidate in spared else cases, schedule)
        for candidate in candidates:
            notes.add(*candidate.remarks, *candidate.delivery_notes)
            if candidate.revision:
                notes.add(*_working_files_in(candidate, root), *_lacking_in(candidate))
        _reject_disagreeing(candidates)

    def _time_and_rank(self, candidates: list[Candidate]) -> None:
        for candidate in candidates:
            candidate.choose_tasks(self._runner)
        self._measure([(each, phase) for each in candidates for phase in each.tasks])
        for candidate in candidates:
            # Each step runs the solution again, and so may be the one in which it fails.
            if candidate.timings and not candidate.failed:
                self._measure_import(candidate)
            if candidate.timings and not candidate.failed and self._options.baseline:
                self._compare(candidate, self._options.baseline)
            if candidate.timings and not candidate.failed:
                candidate.measurement = self._measurement(candidate)
                self._context.notes.add(*self._caveats(candidate))
        times = {each: each.measurement.counted_ns for each in candidates if each.measurement}
        ranked = sorted(times, key=lambda each: times[each])
        for rank, candidate in enumerate(ranked, start=1):
            candidate.rank = rank
        self._context.notes.add(*_hidden_head_start(ranked))

    def _measure(self, work: list[tuple[Candidate, str]]) -> None:
        """Time these phases in turns. A phase that was timed before keeps the better timing."""
        is_warm = self._options.mode == Mode.WARM
        # The work goes phase by phase, so that what is compared is measured close together in time.
        work = sorted(work, key=lambda item: item[1])
        for candidate, phase in work:
            task = candidate.tasks[phase]
            candidate.samplers[phase] = Sampler(self._runner, task, phase, is_warm)
        for candidate, phase in work * _TURNS:
            if not candidate.failed:
                candidate.take_turn(candidate.samplers[phase], self._options.budget / _TURNS)
        for candidate, phase in work:
            if not candidate.failed and (samples := candidate.samplers[phase].samples):
                timing = _statistics(samples)
                candidate.timings[phase] = min(timing, candidate.timings.get(phase, timing))

    def _measure_import(self, candidate: Candidate) -> None:
        """Time the import of the candidate's files. If it was timed before, keep the better."""
        tasks = {task.solution.file_for(task.part or 1): task for task in candidate.tasks.values()}
        whole = 0
        for task in tasks.values():
            program = self._runner.program(task.solution, task.part or 1)
            if program and not program.is_script:  # A script's phase times its top level.
                sampler = Sampler(self._runner, task, "import")
                candidate.take_turn(sampler, _IMPORT_BUDGET)
                whole += round(median(sampler.samples or [0]))
        if candidate.import_ns is None or whole < candidate.import_ns:
            candidate.import_ns = whole

    def _measurement(self, candidate: Candidate) -> Measurement:
        solution, samplers = candidate.solution, candidate.samplers.values()
        cases = {task.case.label: task.case for task in candidate.tasks.values() if task.case}
        file = solution.path if solution.is_standalone else None
        if file and file.is_relative_to(solution.layout.root):
            file = Path(os.path.relpath(file, solution.layout.root))
        return Measurement(
            puzzle=solution.puzzle,
            variant=candidate.variant,
            case=" and ".join(cases),
            sha256=text_fingerprint("\n".join(case.text for case in cases.values())),
            machine=self.machine._replace(python=str(candidate.python or "")),
            at=self._context.clock.now(),
            timings=dict(candidate.timings),
            is_own_input=all(case.is_own for case in cases.values()),
            mode=Mode.WARM if any(sampler.is_warm for sampler in samplers) else Mode.CLEAN,
            import_ns=candidate.import_ns,
            peak_bytes=candidate.peak_bytes,
            timed=candidate.timed,
            file=file.as_posix() if file else None,
            is_partial=self._options.part is not None,
        )

    def _compare(self, candidate: Candidate, baseline: Baseline) -> None:
        """Fill in the changes from the baseline. A slowdown counts only if it outlasts retries."""
        before, notes = baseline.find_comparable(self._measurement(candidate), candidate.file_name)
        self._context.notes.add(*notes)
        if before is None:
            return
        candidate.before, threshold = before, self._options.threshold
        for retries_left in range(_MAX_RETRIES, -1, -1):
            candidate.changes = {
                phase: change_between(before.timings[phase], timing, threshold)
                for phase, timing in candidate.timings.items()
                if phase in before.timings
            }
            slower = [phase for phase, each in candidate.changes.items() if each == Change.SLOWER]
            if change := import_change(before, self._measurement(candidate), threshold):
                candidate.changes["import"] = change
            if retries_left:
                self._measure([(candidate, phase) for phase in slower])
                if change == Change.SLOWER:
                    self._measure_import(candidate)
        if slower and before.import_ns is None:
            self._context.notes.add(
                f"`{baseline.name}` is from version 1.0, where a library's cache, such as that of "
                "`re`, could make a round look faster. Save it again if the code is unchanged."
            )

    def _caveats(self, candidate: Candidate) -> list[str]:
        """Return the notes on a JIT, a hidden cache or --warm that bear on the figures."""
        name, samplers = candidate.file_name, candidate.samplers
        if self._options.mode == Mode.WARM:
            if not any(sampler.is_warm for sampler in samplers.values()):
                kind = candidate.timed
                return [f"A {kind} has no import for its rounds to share, so --warm does nothing."]
            return []
        if candidate.timed in ("part", "both") and any(
            sampler.has_jit for sampler in samplers.values()
        ):
            phase = max(candidate.timings, key=lambda phase: candidate.timings[phase])
            warm = Sampler(self._runner, candidate.tasks[phase], phase, is_warm=True)
            warm.take_turn(self._options.budget / _TURNS, 1)
            ns = median(warm.samples or [candidate.timings[phase].median_ns])
            if ns * _MIN_WARM_SPEEDUP < candidate.timings[phase].median_ns:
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

    def _why_unmeasured(self, candidate: Candidate) -> Iterator[str]:
        puzzle, workspace = candidate.solution.puzzle, self._context.workspace
        if candidate.results or puzzle is None:
            yield f"{candidate.file_name} has no solved part to measure."
        elif not candidate.problems:
            remedy = "give one with `--input FILE`"
            if workspace:
                remedy = f"paste it into {display_path(workspace.input_path(puzzle))}"
            yield (
                f"{puzzle} has no input, and no example with an answer, to be timed on. "
                f"Run `aoc login` to have the input fetched, or {remedy}."
            )


def _hidden_head_start(ranked: Sequence[Candidate]) -> Iterator[str]:
    """Yield a note if most of the winner's time is in an import that is too short to count."""
    first, second, *_ = *(each.measurement for each in ranked), None, None
    if first and second and not first.counted_import_ns:
        extra = (first.import_ns or 0) - (second.import_ns or 0)
        if extra > max(first.total_ns, _IMPORT_NOISE_NS):
            yield (
                f"{ranked[0].file_name} also takes {format_ns(first.import_ns or 0)} at module "
                "level, which is longer than its parts, but too short to count towards its rank."
            )


def _working_files_in(rival: Candidate, root: Path) -> Iterator[str]:
    """Yield a note if a revision's code took a helper from the working files, as when installed."""
    opened = (Path(path) for each in rival.results for path in each.outcome.footprint.opened)
    for path in sorted(
        {each for each in opened if each.suffix == ".py" and each.is_relative_to(root)}
    ):
        yield f"{rival.file_name} imported today's {display_path(path)}, and not the revision's."


def _lacking_in(rival: Candidate) -> Iterator[str]:
    """Yield a note for what a revision lacks to be raced: a file, or its part 2."""
    failures = (each.outcome.failure for each in rival.results)
    if any(each and each.type == "FileNotFoundError" for each in failures):
        yield f"{rival.file_name} has the input and what git tracked then, but no ignored file."
    if any(each.task.part == 2 and each.status == Status.UNSOLVED for each in rival.results):
        yield f"{rival.file_name} has no part 2. `--part 1` races part 1 alone."


def _reject_disagreeing(candidates: Sequence[Candidate]) -> None:
    """Fail each variant whose answer is not the main one's, or it could win by doing less."""
    main, *variants = candidates
    known = {str(result.task): result.answer for result in main.results if not result.failed}
    for variant in variants:
        for result in variant.results:
            answer = known.get(str(result.task), result.answer)
            if result.status in (Status.UNCHECKED, Status.UNSOLVED) and answer != result.answer:
                theirs = f"{main.file_name} gives {answer}"
                variant.errors.append(f"{result.task}: got {result.answer}, but {theirs}")


def _statistics(samples: list[int]) -> Timing:
    stats = Stats()  # type: ignore[no-untyped-call]
    stats.data += samples
    times = map(round, (stats.median, stats.q1, stats.q3, stats.min, stats.max))
    return Timing._make([*times, stats.rounds])
