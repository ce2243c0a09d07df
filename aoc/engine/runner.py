"""Running a solution's parts in a worker, so that a crash or a hang costs one part alone."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS
from aoc.engine.context import Context
from aoc.engine.interpreter import HOST_PYTHON, DoesNotStart, InterpreterInfo, InterpreterSpec
from aoc.engine.job import CRASH, Job, Limits
from aoc.engine.origins import Origins
from aoc.engine.pool import WorkerPool
from aoc.engine.program import Delivery, Program, program_for
from aoc.engine.results import Doubt, DoubtCause, JobResult, Outcome, Result, Task
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.worker.wire import DEEP_THREAD, MAIN_THREADS, NO_KEYBOARD

if TYPE_CHECKING:
    from aoc.worker.messages import ActionOptions, JobSpec

UNVERIFIED_TIMEOUT = 30.0
"""The seconds for an unverified case, which may be invalid and make a right solution loop."""
_TOOK_EXAMPLES = Doubt(
    DoubtCause.UNCLEAR_INPUT,
    "it took aocd's examples as well, and no example of this part shows which text it answers for",
    "Check that it solves the input, or add an example with this part's answer.",
)
_THREAD_NOTES = {
    DEEP_THREAD: "overflowed the main thread's stack, so it ran again in a thread with a deep one.",
    MAIN_THREADS: "needed the main thread, so it ran again there.",
}


class Cancelled(Exception):
    """An observer raises this to stop a run."""


class _SeenEnough(Exception):
    """The runner raises this to stop a job whose result is not needed."""


class Observer:
    """A listener to the progress of a run. Any of its methods may raise to stop the run."""

    def solving(self, task: Task, program: Program) -> None:
        """Note that a part is about to be solved."""

    def running(self, task: Task, job: Job | None) -> None:
        """Note, many times a second, that work goes on. There is no job while libraries load."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        """Note what the solution has printed."""

    def interrupted(self, task: Task, job: Job) -> None:
        """Note that Ctrl-C has ended the job."""

    def ended(self, task: Task, job: Job) -> None:
        """Note that the job's process is gone, for whatever reason."""

    def solved(self, result: JobResult) -> None:
        """Note the end of the work that `solving` announced."""

    def finished(self, result: Result) -> None:
        """Note a part's result, whether it was computed or came from the cache."""


class RunOptions(NamedTuple):
    """The limits and the surroundings that a runner gives its jobs."""

    limits: Limits = Limits()
    is_timeout_stated: bool = False
    """Whether the user gave the time limit, which then holds for unverified cases too."""
    unverified_timeout: float | None = None
    """A limit for unverified cases, in place of UNVERIFIED_TIMEOUT."""
    keyboard: str = NO_KEYBOARD
    pdb: bool = False
    import_path: tuple[str, ...] = ()
    """Further folders to import from."""


class Runner:
    """The sender of jobs to workers, which turns their replies into results.

    It describes each file once, so make a new one after a solution has been edited. It uses the
    context's workers unless it is given a `pool`.
    """

    def __init__(
        self,
        context: Context,
        *observers: Observer,
        options: RunOptions | None = None,
        pool: WorkerPool | None = None,
    ) -> None:
        self.context, self.observers = context, observers
        self.options, self.pool = options or RunOptions(), pool or context.pool
        self.interpreter = context.interpreter
        self.fallbacks: dict[Solution, str] = {}
        """The solutions that run in the tool's own Python after all, each with the reason."""
        self._programs: dict[tuple[Solution, int], Program | None] = {}

    def derive(self, *observers: Observer, options: RunOptions | None = None) -> Runner:
        """Return a runner on the same workers that tells only these observers, or is silent."""
        other = Runner(self.context, *observers, options=options or self.options, pool=self.pool)
        other.fallbacks, other._programs = self.fallbacks, self._programs
        return other

    def python(self) -> InterpreterInfo:
        """Return the Python that solutions run in by default. Raises if it does not start."""
        try:
            return self.pool.start(self.interpreter).info()
        except DoesNotStart:
            if not self.interpreter.is_automatic:
                raise
        return self.pool.start(HOST_PYTHON).info()

    def program(self, solution: Solution, part: int) -> Program | None:
        """Return the program that solves the part, or None if the solution has no file for it."""
        if (solution, part) not in self._programs:
            if program := program_for(solution, part, self.context):
                program.spec["last_on_path"] += self.options.import_path
            parts = program.parts if program else (part,)
            self._programs.update({(solution, each): program for each in parts})
        return self._programs[solution, part]

    def solve(self, solution: Solution, case: Case, parts: Sequence[int]) -> Iterator[Result]:
        """Yield a result for each part, in that order. A program that solves both runs once.

        If the solution cannot be loaded, the last result is that of the loading.
        """
        outcomes: dict[int, Outcome] = {}
        for part in parts:
            if part not in outcomes:
                outcomes |= self._outcomes(solution, case, part)
            failure = outcomes[part].failure
            if failure and failure.in_import and len(solution.paths) < 2:
                yield Result(Task(solution), outcomes[part])
                return
            yield Result(Task(solution, case, part), outcomes[part])

    def load(self, solution: Solution) -> JobResult:
        """Import and check each of the solution's files, and stop at the first that fails."""
        for program in self._programs_of(solution):
            result = self.run_job("load", Task(solution), program, {})
            if failure := result.failure:
                # A program that opens its input by itself has been given none.
                wants_input = program.may_open_input and failure.type == "FileNotFoundError"
                if failure.in_import and not wants_input:
                    return result
        return result._replace(failure=None)

    def job_to_explore(self, solution: Solution, case: Case, part: int | None) -> JobSpec:
        """Return the job that loads a part's file on `case`, for `aoc repl` and `aoc.load`.

        Without a part, it is for the solution's first file. The job may name a copy of the
        workspace, which lasts until the pool is closed.
        """
        program = self.program(solution, part) if part else self._programs_of(solution)[0]
        if program is None:
            raise SetupError(f"{solution} has no file for part {part}.", "Leave out --part.")
        return program.job_to_explore(case, self)

    def run_job(
        self, action: str, task: Task, program: Program, options: ActionOptions
    ) -> JobResult:
        """Have a worker do one of its actions.

        If a Python that was only found, and not asked for, does not start or cannot import the
        solution, the tool's own takes its place.
        """
        if failed := program.prepare(self):
            return failed
        solution, run_in = task.solution, partial(self._run_in, action, task, program, options)
        if solution in self.fallbacks:
            return run_in(HOST_PYTHON)
        if self.interpreter.is_host or not self.interpreter.is_automatic:
            return run_in(self.interpreter)
        try:
            first = run_in(self.interpreter)
        except DoesNotStart as error:
            self._fall_back(solution, f"{error.cause} Solutions ran in the tool's own Python.")
            return run_in(HOST_PYTHON)
        if not (first.job.error and self._may_work_in_host(first, program)):
            return first
        second = run_in(HOST_PYTHON)
        if second.job.error and second.job.error.get("is_import_error"):
            return first
        why, python = first.job.error["text"].rpartition("\n")[2], self.interpreter.path
        since = f"since it cannot be imported in {display_path(python)}: {why}"
        self._fall_back(solution, f"{solution} ran in the tool's own Python, {since}")
        return second

    def _programs_of(self, solution: Solution) -> list[Program]:
        return list(dict.fromkeys(filter(None, (self.program(solution, part) for part in PARTS))))

    def _outcomes(self, solution: Solution, case: Case, part: int) -> dict[int, Outcome]:
        task, program = Task(solution, case, part), self.program(solution, part)
        if program is None:
            return {part: Outcome()}
        if self.options.pdb:
            program.locate_input(task, self)  # so that the debugger stops at no missing input
        phase = program.phase_of(part)
        for observer in self.observers:
            observer.solving(task, program)
        result = self.run_job("solve", task, program, {"phase": phase, "pdb": self.options.pdb})
        if program.phase_of(part) != phase:  # The job found other functions, and called none.
            phase = program.phase_of(part)
            result = self.run_job("solve", task, program, {"phase": phase, "pdb": self.options.pdb})
        for observer in self.observers:
            observer.solved(result)
        return program.outcomes(result, phase, case)

    def _may_work_in_host(self, result: JobResult, program: Program) -> bool:
        """Return whether the job failed for a reason that the tool's own Python may not share."""
        if result.failure and result.failure.in_import:
            task = Task(program.solution)
            return not self.derive()._run_in("load", task, program, {}, HOST_PYTHON).failure
        return bool(result.job.error and result.job.error.get("is_import_error"))

    def _fall_back(self, solution: Solution, reason: str) -> None:
        self.fallbacks[solution] = reason
        self.context.notes.add(reason)

    def _run_in(
        self,
        action: str,
        task: Task,
        program: Program,
        options: ActionOptions,
        interpreter: InterpreterSpec,
    ) -> JobResult:
        """Run the job, and once more if it failed for want of a deep stack or the main thread."""
        result = self._run_once(action, task, program, options, interpreter)
        needed = result.job.threads_needed()
        if needed is None or needed == self._threads_for(program):
            return result
        self.pool.threads[program.path] = needed
        result = self._run_once(action, task, program, options, interpreter)
        if result.job.threads_needed() == needed:  # It did not help, as with endless recursion.
            del self.pool.threads[program.path]
        else:
            self.context.notes.add(f"{program.solution} {_THREAD_NOTES[needed]}")
        return result

    def _threads_for(self, program: Program) -> str:
        return self.pool.threads.get(program.path) or program.threads

    def _run_once(
        self,
        action: str,
        task: Task,
        program: Program,
        options: ActionOptions,
        interpreter: InterpreterSpec,
    ) -> JobResult:
        worker = self.pool.ready(interpreter, program.preloads, partial(self._tick, task, None))
        limits, time_advice = self._limits_for(task)

        def run(spec: JobSpec, until: Callable[[], bool] | None) -> Job:
            keyboard = NO_KEYBOARD if until else self.options.keyboard
            spec["threads"] = self._threads_for(program)
            job = worker.begin(action, spec, options, keyboard, limits)
            self._follow(job, task, until)
            if job.phases:
                program.learn_phases(job.phases)
            if program.is_script and (job.stopped_by, job.status) == (CRASH, 0):
                job.stopped_by = None  # `os._exit(0)` is one way for a script to end
            return job

        if task.case is None:
            job, notes, doubts = Delivery(run(program.job_spec(None, {}), None))
        else:
            origins = Origins(self.context.folders.ours)
            job, notes, doubts = program.deliver(task, run, self.pool, origins)
            origins.record(job, task.case, program.path)
            doubts += origins.doubts_about(job, task.case)
            doubts += (_TOOK_EXAMPLES,) if job.has_taken_examples and task.on_input else ()
        failure = None
        if not job.has_succeeded:
            from aoc.engine.failures import LEFT_DEBUGGER, failure_of

            failure = failure_of(job, program, options.get("phase", ""), worker.info(), time_advice)
            if failure and failure.text == LEFT_DEBUGGER and os.isatty(0):
                raise KeyboardInterrupt  # `q` means the whole run, not one part of it
            if job.error and job.error.get("was_debugged"):
                self.options = self.options._replace(pdb=False)  # the next would be the same
        dependencies = worker.dependencies | job.dependencies
        return JobResult(job, worker.info(), failure, dependencies, notes, doubts)

    def _follow(self, job: Job, task: Task, until: Callable[[], bool] | None) -> None:
        """Wait for the job to end. With `until`, no observer hears of it."""
        observers = () if until else self.observers

        def check() -> None:
            self._tick(task, None if until else job)
            if job.refused or (until and until()):
                raise _SeenEnough

        def relay(text: str, to_stderr: bool) -> None:
            for observer in observers:
                observer.printed(task, text, to_stderr)

        try:
            with suppress(_SeenEnough):
                job.follow(check, relay)
        except KeyboardInterrupt:
            for observer in observers:
                observer.interrupted(task, job)
            raise
        finally:
            for observer in observers:
                observer.ended(task, job)

    def _tick(self, task: Task, job: Job | None) -> None:
        for observer in self.observers:
            observer.running(task, job)

    def _limits_for(self, task: Task) -> tuple[Limits, str]:
        """Return the limits for this task, and the advice to show if it times out."""
        (solution, case, _), limits = task, self.options.limits
        if self.options.is_timeout_stated or not (case and case.is_unverified):
            return limits, "Allow more with --timeout SECONDS."
        if case.guessed:
            confirm = f"aoc example {solution.require_puzzle().selector} --confirm {case.name}"
            why = f"That is the limit for a guessed example, which `{confirm}` lifts."
        elif case.is_example:
            why = "This example has no answer: give it one to lift that limit."
        else:
            path = display_path(case.path or "")
            why = f"The cut may have broken the puzzle. If so, delete {path}."
        seconds = self.options.unverified_timeout or UNVERIFIED_TIMEOUT
        return limits._replace(seconds_once_loaded=min(seconds, limits.seconds or seconds)), why
