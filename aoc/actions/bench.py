"""Benchmarking a day: checking its modules, timing those that are right, and comparing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from aoc.actions.context import Context
from aoc.actions.run import DayReport, Plan, check_day
from aoc.actions.supply import Supply
from aoc.bench.baselines import Baseline
from aoc.bench.timings import Change, Machine, Measurement, Timing, change_between
from aoc.errors import FAILED, AocError, worst
from aoc.puzzles.case import Case
from aoc.running.execution import with_parse
from aoc.running.process import Crashed, Listener, TimedOut, Worker
from aoc.running.results import Status
from aoc.running.runner import Observer, Runner
from aoc.storage.text import fingerprint
from aoc.workspace.discovery import DayModule

if TYPE_CHECKING:
    from aoc.bench.jobs import Key

_SECOND_LOOKS = 2


class Rules(NamedTuple):
    supply: Supply
    budget: float
    """Seconds for each phase."""
    timeout: float | None
    baseline: Baseline | None
    threshold: float


class Entrant:
    """One module in a race."""

    def __init__(self, report: DayReport) -> None:
        self.module, self.report = report.module, report
        self.faults: list[str] = []
        """Why it has no rank, besides its report's failures."""
        self.cases = _cases_to_time(report)
        self.timings: dict[str, Timing] = {}
        self.measurement: Measurement | None = None
        self.before: Measurement | None = None
        self.changes: dict[str, Change] = {}
        self.rank: int | None = None

    @property
    def failed(self) -> bool:
        return bool(self.faults or self.report.failures)


class Race(NamedTuple):
    entrants: list[Entrant]
    notes: list[str]
    problems: list[AocError]

    @property
    def exit_code(self) -> int:
        bad = any(e.failed or Change.SLOWER in e.changes.values() for e in self.entrants)
        return worst([*(problem.exit_code for problem in self.problems), *[FAILED] * bad])


class RaceObserver(Observer):
    def measuring(self, module: DayModule, phase: str) -> None:
        """Called now and then while a phase is being sampled."""


class Racer:
    def __init__(
        self, context: Context, worker: Worker, observer: RaceObserver, rules: Rules
    ) -> None:
        self._context, self._worker, self._observer, self._rules = context, worker, observer, rules
        self.machine: Machine = worker.call("aoc.bench.jobs:describe_machine", {}, Listener(), None)

    def race(self, modules: Sequence[DayModule]) -> Race:
        """The modules of one day, the main one first."""
        race = Race([], [], [])
        real = self._rules.supply(modules[0].puzzle, race.notes, race.problems)
        runner = Runner(self._worker, self._observer, self._rules.timeout)
        for module in modules:
            report = check_day(
                self._context, runner, DayReport(module), Plan(supply=lambda *_: real)
            )
            race.entrants.append(Entrant(report))
        race.problems.extend(race.entrants[0].report.problems)
        _require_agreement(race.entrants)
        running = [entrant for entrant in race.entrants if not entrant.failed]
        self._measure([(e, phase) for e in running for phase in e.cases])
        for entrant in running:
            if entrant.timings and not entrant.failed:
                self._record(entrant, race.notes)
            elif not entrant.failed:
                race.notes.append(f"{entrant.module.path.name} has no solved part to measure.")
        measured = [(e.measurement.total_ns, e) for e in running if e.measurement]
        for rank, (_, entrant) in enumerate(sorted(measured, key=lambda pair: pair[0]), start=1):
            entrant.rank = rank
        return race

    def _measure(self, work: list[tuple[Entrant, str]]) -> None:
        """Fill in the entrants' timings, keeping the better of any two."""
        # Phase by phase, so that what is compared is measured close together in time.
        work = sorted(work, key=lambda item: item[1])
        while work := [(entrant, phase) for entrant, phase in work if not entrant.failed]:
            listener = _Following({(e.module.variant, p): e for e, p in work}, self._observer)
            arguments = {
                "work": [(e.module, phase, e.cases[phase]) for e, phase in work],
                "budget": self._rules.budget,
            }
            self._worker.close()  # a new process, which no earlier run has left its mark on
            try:
                outcomes = self._worker.call(
                    "aoc.bench.jobs:measure", arguments, listener, self._limit
                )
            except (Crashed, TimedOut) as error:
                why = f"crashed: {error}" if isinstance(error, Crashed) else "timed out"
                listener.entrant.faults.append(f"{listener.phase} {why} while it was being timed.")
                continue
            finally:
                self._worker.close()
            for entrant, phase in work:
                outcome = outcomes.get((entrant.module.variant, phase), f"{phase} was not timed.")
                if isinstance(outcome, str):
                    entrant.faults.append(outcome)
                else:
                    entrant.timings[phase] = min(outcome, entrant.timings.get(phase, outcome))
            return

    @property
    def _limit(self) -> float | None:
        # With an allowance for starting pytest, and for the gap between its signs of life.
        return self._rules.timeout and self._rules.timeout + 3

    def _record(self, entrant: Entrant, notes: list[str]) -> None:
        module, baseline = entrant.module, self._rules.baseline
        cases = {case.label: case.text for case in entrant.cases.values()}
        label, sha256 = " and ".join(cases), fingerprint("\n".join(cases.values()))
        if baseline:
            before = entrant.before = baseline.find(module.puzzle, module.variant)
            if before is None:
                notes.append(f"`{baseline.name}` has no timing of {module.path.name}.")
            else:
                if before.sha256 != sha256:
                    notes.append(f"`{baseline.name}` was measured on another input.")
                if before.machine != self.machine:
                    notes.append(
                        f"`{baseline.name}` was measured on another machine: {before.machine}."
                    )
                self._compare(entrant, before)
        if not entrant.failed:
            now = self._context.clock.now()
            entrant.measurement = Measurement(
                module.puzzle, module.variant, label, sha256, self.machine, now, entrant.timings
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


def _cases_to_time(report: DayReport) -> dict[str, Case]:
    """By phase, for the parts that have an answer. Each case expects that answer again."""
    results = [result for result in report.results if result.task.on_input] or report.results
    cases: dict[str, Case] = {}
    for (_, case, part), outcome, _ in results:
        if case and part and outcome.answer:
            cases.setdefault(f"part{part}", case._replace(expected={part: outcome.answer.text}))
    return with_parse(cases) if "parse" in report.phases else cases


def _require_agreement(entrants: Sequence[Entrant]) -> None:
    """A variant must give what the main module gives, or it could win by doing less."""
    main, *variants = entrants
    known = {str(result.task): result.answer for result in main.report.results if not result.failed}
    for variant in variants:
        for result in variant.report.results:
            answer = known.get(str(result.task), result.answer)
            if result.status in (Status.UNCHECKED, Status.UNSOLVED) and answer != result.answer:
                theirs = f"{main.module.path.name} gives {answer}"
                variant.faults.append(f"{result.task}: got {result.answer}, but {theirs}")


class _Following(Listener):
    """Knows which phase a crash or a hang belongs to."""

    def __init__(self, entrants: "dict[Key, Entrant]", observer: RaceObserver) -> None:
        self._entrants, self._observer = entrants, observer
        self.progress(next(iter(entrants)))

    def progress(self, report: "Key") -> None:
        self.entrant, self.phase = self._entrants[report], report[1]
        self._observer.measuring(self.entrant.module, self.phase)
