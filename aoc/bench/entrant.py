"""One solution in a race."""

from collections.abc import Sequence

from aoc.bench.sampling import Sampler
from aoc.bench.timings import Change, Measurement, Timing
from aoc.running.interpreter import Python
from aoc.running.results import Result, Status, Task
from aoc.running.runner import Runner
from aoc.storage.text import shown
from aoc.workspace.solution import Solution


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
        return shown(path) if self.solution.is_adopted else path.name

    @property
    def python(self) -> Python | None:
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
