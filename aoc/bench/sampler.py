"""Having a worker time one phase over many rounds, none of which gains from another."""

from collections.abc import Sequence
from statistics import median
from time import monotonic

from aoc.core.case import Case
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.results import Outcome, Result, Task
from aoc.engine.runner import Runner
from aoc.registry.solution import Solution

# A new process is slower by up to a millisecond or two, with no cache to blame.
_COLD_START_NS = 3_000_000
_COLD_START_RATIO = 1.5
_CONFIRMATIONS = 5


class Sampler:
    """The collector of one phase's times, over one or more turns. The phase may be `import`.

    The rounds of a turn share a process, in which the worker empties the caches that it knows.
    Any other cache shows in a first round that is far slower than the rest. From then on, each
    round gets a process of its own.
    """

    def __init__(self, runner: Runner, task: Task, phase: str, is_warm: bool = False) -> None:
        program = runner.program(task.solution, task.part or 1)
        assert program is not None
        self._runner, self._task, self._phase, self._program = runner, task, phase, program
        self.is_warm = is_warm and not program.is_script
        self.samples: list[int] = []
        """The rounds' times in nanoseconds. There are none if the solution lacks the phase."""
        self.results: list[Result] = []
        """The last round's result for each part."""
        self.python: InterpreterInfo | None = None
        self.has_jit = self.has_hidden_cache = False
        self._first_rounds: list[int] = []
        self._late_imports: list[str] = []
        self._work_ns: Sequence[int] = ()
        """The rounds of the latest process, without waits for a processor."""
        self._has_stopped = False
        # A script has no import to do again, and PyPy cannot be made to forget what it compiled.
        is_pypy = task.solution not in runner.fallbacks and runner.python().implementation == "PyPy"
        keeps_work = is_pypy and phase != "import"
        self._shares_process = self.is_warm or not (program.is_script or keeps_work)

    def take_turn(self, budget: float, least_rounds: int) -> None:
        """Add the rounds that fit `budget` seconds, and at least `least_rounds`."""
        deadline, wanted = monotonic() + budget, len(self.samples) + max(1, least_rounds)
        if self._shares_process and not self._has_stopped:
            samples = self._run_job(budget, max(1, least_rounds))
            if self._has_stopped or (samples and (self.is_warm or not self._shows_cache())):
                self.samples += samples
                return
            # With no samples, the first round was so slow that a warm-up would be wasted.
            self.has_hidden_cache, self._shares_process = bool(samples), False
        while not self._has_stopped:
            self.samples = list(self._first_rounds)
            if len(self.samples) >= wanted and monotonic() >= deadline:
                return
            self._run_job(0, 0)

    def _shows_cache(self) -> bool:
        """Return whether several processes in a row had a first round far slower than their next.

        Each is compared with itself, and by its work, since a busy machine slows any one down.
        """
        for seen in range(_CONFIRMATIONS):
            if seen:
                self._run_job(0, 1)
            if self._has_stopped or not self._work_ns[1:]:
                return False
            first, usual = self._work_ns[0], median(self._work_ns[1:])
            if first <= max(usual * _COLD_START_RATIO, usual + _COLD_START_NS):
                return False
        return True

    def _run_job(self, budget: float, least_rounds: int) -> list[int]:
        """Run rounds in a new process, and return the times of those after the first."""
        (solution, case, _), phase, program = self._task, self._phase, self._program
        assert case is not None
        result = self._runner.run_job(
            "sample_import" if phase == "import" else "sample",
            self._task,
            program,
            {
                "phase": phase,
                "warm": self.is_warm,
                "budget": budget,
                "least_rounds": least_rounds,
                "late_imports": self._late_imports,
            },
        )
        reply, self.python = result.reply, result.python
        if phase in ("import", "parse"):
            failure = result.failure
            self.results = [Result(self._task, Outcome(failure=failure))] if failure else []
        else:
            outcomes = program.outcomes(result, phase, case)
            self.results = [Result(Task(solution, case, n), each) for n, each in outcomes.items()]
        if result.failure or any(each.failed for each in self.results) or "first_ns" not in reply:
            self._has_stopped = True
            return []
        self.has_jit = reply.get("has_jit") or result.python.implementation == "PyPy"
        self._work_ns = reply.get("work_ns") or [reply["first_ns"], *reply.get("samples_ns", [])]
        if reply["late_imports"] and not (self._late_imports or program.is_script):
            # Importing a library is no part of the work, even where a function does it.
            self._late_imports = reply["late_imports"]
        else:
            self._first_rounds.append(reply["first_ns"])
        return list(reply.get("samples_ns", []))


def cases_to_time(
    runner: Runner, solution: Solution, cases: Sequence[Case], parts: Sequence[int]
) -> dict[str, Task]:
    """Return a task for each phase, on the first of the cases that it can be timed on."""
    tasks: dict[str, Task] = {}
    for part in parts:
        fitting = (case for case in cases if not case.is_example or part in case.expected)
        case, program = next(fitting, None), runner.program(solution, part)
        if case and program:
            if not program.is_script:
                tasks.setdefault("parse", Task(solution, case, part))
            tasks.setdefault(program.phase_of(part), Task(solution, case, part))
    return tasks
