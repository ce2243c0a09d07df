"""Running parts in a worker, so that a crash or a hang costs that part alone."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from aoc.compat.kinds import outcomes_of
from aoc.core.case import Case
from aoc.core.formatting import display_path
from aoc.engine.day import deliver
from aoc.engine.interpreter import HOST_PYTHON, InterpreterInfo, InterpreterSpec
from aoc.engine.job import CRASH, Job, Limits
from aoc.engine.pool import DoesNotStart, WorkerPool
from aoc.engine.preloading import imports_of
from aoc.engine.program import Program, program_for
from aoc.engine.results import JobResult, Outcome, Result, Task
from aoc.registry.solution import Solution
from aoc.worker.wire import NO_KEYBOARD, Message

UNVERIFIED_TIMEOUT = 30.0
"""The seconds for a case that nobody has vouched for, on which a right solution may never end."""
_ROUTE_TRIAL_SECONDS = 1.0


class Cancelled(Exception):
    """Raised by an observer to stop a run."""


class _SeenEnough(Exception):
    """Raised to stop a job whose result is not needed."""


class Observer:
    """Told how a run goes. Any method may raise to stop it."""

    def running(self, task: Task, job: Job | None) -> None:
        """Called many times a second. There is no job yet while libraries are imported ahead."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        """The solution printed something."""

    def interrupted(self, task: Task, job: Job) -> None:
        """Ctrl-C has ended the job."""

    def ended(self, task: Task, job: Job) -> None:
        """The job's process is gone, for whatever reason."""

    def finished(self, result: Result) -> None:
        """A part has its result."""


class RunOptions(NamedTuple):
    limits: Limits = Limits()
    is_timeout_stated: bool = False
    """Whether the user gave the time limit, which then holds for doubtful cases too."""
    unverified_timeout: float | None = None
    """A limit for doubtful cases in place of UNVERIFIED_TIMEOUT."""
    keyboard: str = NO_KEYBOARD
    pdb: bool = False
    import_path: tuple[str, ...] = ()
    """Further folders to import from."""


class Runner:
    """Has workers run solutions, and makes results of what comes back.

    `folder` is the one that the user stands in, where days of the default layout run. `state` is
    the tool's own.
    """

    def __init__(
        self,
        workers: WorkerPool,
        interpreter: InterpreterSpec,
        folder: Path,
        state: Path,
        observer: Observer | None = None,
        options: RunOptions | None = None,
    ) -> None:
        self.pool, self.interpreter, self._folder = workers, interpreter, folder
        self.state = state
        self.observer, self.options = observer or Observer(), options or RunOptions()
        self.fallbacks: dict[Solution, str] = {}
        """The solutions that run in the tool's own Python after all, each with a note."""

    def with_options(
        self, observer: Observer | None = None, options: RunOptions | None = None
    ) -> "Runner":
        """A runner on the same workers. Without an observer, it shows nothing."""
        other = Runner(
            self.pool,
            self.interpreter,
            self._folder,
            self.state,
            observer,
            options or self.options,
        )
        other.fallbacks = self.fallbacks
        return other

    def python(self) -> InterpreterInfo:
        """The one that solutions run in, unless they fall back. Raises if it does not start."""
        try:
            return self.pool.start(self.interpreter).python
        except DoesNotStart:
            if not self.interpreter.is_automatic:
                raise
        return self.pool.start(HOST_PYTHON).python

    def program(self, solution: Solution, part: int) -> Program | None:
        program = program_for(solution, part, self._folder)
        if program:
            program.spec["last_on_path"] += self.options.import_path
        return program

    def load(self, solution: Solution) -> JobResult:
        """Import and check the solution, and run nothing of it."""
        for part in {solution.file_for(part): part for part in (2, 1)}.values():
            if program := self.program(solution, part):
                done = self.run_job("load", Task(solution), program)
                failure = done.failure
                wants_file = solution.is_adopted and failure and failure.type == "FileNotFoundError"
                if failure and (not failure.in_import or wants_file):
                    done = done._replace(failure=None)  # it wants its input, and was given none
                if done.failure:
                    break
        return done

    def solve(self, solution: Solution, case: Case, parts: Sequence[int]) -> Iterator[Result]:
        """A result for each part, in that order. What solves both at once runs once.

        If the solution cannot be loaded, the last result is that of the loading.
        """
        outcomes: dict[int, Outcome] = {}
        for part in parts:
            task = Task(solution, case, part)
            if part not in outcomes:
                outcomes |= self._outcomes(task)
            failure = outcomes[part].failure
            if failure and failure.in_import and len(solution.paths) < 2:
                yield Result(Task(solution), outcomes[part])
                return
            yield Result(task, outcomes[part])

    def run_job(self, action: str, task: Task, program: Program, **fields: object) -> JobResult:
        """Have a worker do one of its actions, in the right Python."""
        solution = task.solution
        if solution in self.fallbacks:
            return self._do_in(HOST_PYTHON, action, task, program, fields)
        may_fall_back = self.interpreter.is_automatic and not self.interpreter.is_host
        try:
            done = self._do_in(self.interpreter, action, task, program, fields)
        except DoesNotStart as error:
            if not may_fall_back:
                raise
            self.fallbacks[solution] = f"{error.cause} Solutions ran in the tool's own Python."
            return self._do_in(HOST_PYTHON, action, task, program, fields)
        error_fields = done.reply.get("error")
        if not (may_fall_back and done.failure and error_fields):
            return done
        if done.failure.in_import:
            is_better = (
                not self.with_options()
                ._do_in(HOST_PYTHON, "load", Task(solution), program, {})
                .failure
            )
        else:
            is_better = error_fields.get("is_import_error", False)
        second = self._do_in(HOST_PYTHON, action, task, program, fields) if is_better else done
        if second is done or second.reply.get("error", {}).get("is_import_error"):
            return done
        why = error_fields["text"].rpartition("\n")[2]
        self.fallbacks[solution] = (
            f"{solution} ran in the tool's own Python, since it cannot be imported in "
            f"{display_path(self.interpreter.path)}: {why}"
        )
        return second

    def find_route(self, task: Task, program: Program) -> JobResult:
        """Start the program in silence to learn where it looks for its text, and soon stop it."""
        assert task.part is not None
        options = RunOptions(Limits(seconds_once_loaded=_ROUTE_TRIAL_SECONDS), True)
        trial = self.with_options(options=options._replace(import_path=self.options.import_path))
        return trial.run_job("solve", task, program, phase=program.phase_of(task.part))

    def _outcomes(self, task: Task) -> dict[int, Outcome]:
        solution, case, part = task
        assert case is not None
        assert part is not None
        program = self.program(solution, part)
        if program is None:
            return {part: Outcome()}
        if self.options.pdb and program.may_open_input:
            self.find_route(task, program)  # so that the debugger does not stop at a missing input
        phase = program.phase_of(part)
        done = self.run_job("solve", task, program, phase=phase, pdb=self.options.pdb)
        return outcomes_of(done, program, phase, case)

    def _do_in(
        self,
        interpreter: InterpreterSpec,
        action: str,
        task: Task,
        program: Program,
        fields: Message,
    ) -> JobResult:
        observer, imports = self.observer, imports_of(program.spec)
        limits, time_advice = self._limits_for(task)
        worker = self.pool.ready(interpreter, imports, lambda: observer.running(task, None))

        def run_job(subject: Message, until: Callable[[], bool] | None = None) -> Job:
            order = {"action": action, "keyboard": self.options.keyboard, **subject, **fields}
            if until:
                order["keyboard"] = NO_KEYBOARD
            job = worker.begin(order, limits)
            if until is None:
                self._follow(job, task)
            else:
                self._follow_until(job, task, until)
            if program.is_script and (job.stopped_by, job.status) == (CRASH, 0):
                job.stopped_by = None  # `os._exit(0)` is one way for a script to end
            return job

        delivery = deliver(task, program, run_job, self.pool.stager, self.state)
        job, failure = delivery.job, None
        if not job.has_succeeded:
            from aoc.engine.failures import LEFT_DEBUGGER, failure_of

            phase = fields.get("phase", "")
            failure = failure_of(job, task.solution, program, phase, worker.python, time_advice)
            if failure and failure.text == LEFT_DEBUGGER and os.isatty(0):
                raise KeyboardInterrupt  # `q` means the whole run, not one part of it
            if job.error and job.error.get("was_debugged"):
                self.options = self.options._replace(pdb=False)  # the next would be the same
        probed = {
            path: fingerprint for path, fingerprint in job.probed.items() if path not in job.written
        }
        fingerprints = worker.fingerprints | worker.package_fingerprints | probed | job.used
        return JobResult(job, worker.python, failure, fingerprints, delivery.notes, delivery.doubts)

    def _follow_until(self, job: Job, task: Task, until: Callable[[], bool]) -> None:
        def check() -> None:
            self.observer.running(task, None)
            if until():
                raise _SeenEnough

        with suppress(_SeenEnough):
            job.follow(check, lambda *_: None)

    def _follow(self, job: Job, task: Task) -> None:
        observer = self.observer

        def check() -> None:
            observer.running(task, job)
            if job.refused:
                raise _SeenEnough

        try:
            with suppress(_SeenEnough):
                job.follow(check, lambda text, to_stderr: observer.printed(task, text, to_stderr))
        except KeyboardInterrupt:
            observer.interrupted(task, job)
            raise
        finally:
            observer.ended(task, job)

    def _limits_for(self, task: Task) -> tuple[Limits, str]:
        """Return the limits for this task, and the advice to show if it times out."""
        (solution, case, _), limits = task, self.options.limits
        if self.options.is_timeout_stated or not (case and case.is_unverified):
            return limits, "Allow more with --timeout SECONDS."
        if case.guessed:
            confirm = f"aoc example {solution.puzzle.selector} --confirm {case.name}"
            why = f"That is the limit for a guessed example, which `{confirm}` lifts."
        elif case.is_example:
            why = "This example has no answer: give it one to lift that limit."
        else:
            why = f"The cut may have broken the puzzle. If so, delete {display_path(case.path or '')}."
        seconds = self.options.unverified_timeout or UNVERIFIED_TIMEOUT
        return limits._replace(seconds_once_loaded=min(seconds, limits.seconds or seconds)), why
