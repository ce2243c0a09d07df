"""Running a solution's parts in a worker, so that a crash or a hang costs one part alone."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.core import records
from aoc.core.case import Case
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS
from aoc.engine.comparison import Comparison
from aoc.engine.context import Context
from aoc.engine.copies import MadeFiles
from aoc.engine.executor import Executor
from aoc.engine.interpreter import HOST_PYTHON, DoesNotStart, InterpreterInfo
from aoc.engine.observer import Observer
from aoc.engine.options import RunOptions
from aoc.engine.origins import Origins
from aoc.engine.outputs import Outputs
from aoc.engine.pool import WorkerPool, are_unchanged
from aoc.engine.program import Program, program_for
from aoc.engine.report import JobReport, Limits
from aoc.engine.reruns import IN_HOST, Attempt, Plan, best_attempt
from aoc.engine.results import Failure, JobResult, Outcome, Result, Task
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.worker.files import file_fingerprint
from aoc.worker.wire import BUILD

if TYPE_CHECKING:
    from aoc.worker.messages import ActionOptions, JobSpec

_TRIAL = Limits(seconds_once_loaded=1.0)
"""The limits of a run that is only to show where a program looks for its text."""


class Runner:
    """The sender of jobs to workers, which turns their replies into results.

    It describes and builds each file once, so make a new one after a solution has been edited. It
    uses the context's workers unless it is given a `pool`.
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
        self.outputs, self._comparison = Outputs(context), Comparison(context)
        self._origins = Origins(context.folders.ours)
        self._programs: dict[tuple[Solution, int], Program | None] = {}
        self._answering: set[Program] = set()
        self._builds: dict[str, tuple[JobResult, dict[str, str | None]]] = {}
        """Each build by its `{exe}`, with the fingerprints of its products."""

    def derive(self, *observers: Observer, options: RunOptions | None = None) -> Runner:
        """Return a runner with the same workers and memory, which tells only these observers.

        Without any it is silent, and keeps no output.
        """
        other = copy(self)
        other.observers, other.options = observers, options or self.options
        if not observers:
            other.options = other.options._replace(keeps_output=False, frames="")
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
            if program := program_for(solution, part, self.context.surroundings):
                program.spec["last_on_path"] += self.options.import_path
            parts = program.parts if program else (part,)
            self._programs.update({(solution, each): program for each in parts})
        return self._programs[solution, part]

    def use_fallback(self, program: Program) -> Program | None:
        """Put the program's fallback in its place, and return that, if it has one."""
        if other := program.fallback():
            other.spec["last_on_path"] += self.options.import_path
            self._use(other)
        return other

    def solve(self, solution: Solution, case: Case, parts: Sequence[int]) -> Iterator[Result]:
        """Yield a result for each part, in that order. A program that solves both runs once.

        If the solution cannot be loaded, the last result is that of the loading.
        """
        outcomes: dict[int, Outcome] = {}
        made: MadeFiles = {}
        with ExitStack() as copies:
            for part in parts:
                if part not in outcomes:
                    keeper = copies if part != parts[-1] or self.options.keeps_output else None
                    task = Task(solution, case, part)
                    found, made = self._outcomes_or_fallback(task, made, keeper)
                    outcomes |= found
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
                wants_input = (
                    program.delivery.may_open_input and failure.type == "FileNotFoundError"
                )
                if failure.in_import and not wants_input:
                    return result
        return result._replace(failure=None)

    @contextmanager
    def exploring(self, solution: Solution, case: Case, part: int | None) -> Iterator[JobSpec]:
        """Set out the files for `aoc repl` or `aoc.load`, and yield the job that loads the part.

        Without a part, it is for the solution's first file.
        """
        program = self.program(solution, part) if part else self._programs_of(solution)[0]
        if program is None:
            raise SetupError(f"{solution} has no file for part {part}.", "Leave out --part.")
        task = Task(solution, case, program.parts[0])
        if program.fallback():  # A short run shows which of the two it is.
            next(self._for_trials().solve(solution, case, program.parts[:1]))
            program = self.program(solution, program.parts[0]) or program
        program.require_explorable(case, None)
        program.require_explorable(case, self._locate_text(task, program))
        plan = self._first_plan("load", task, program, {})
        with self._executor.stage(plan) as stage:
            yield self._executor.job_spec(plan, stage)
            self._executor.keep_output(plan, stage.made_files())

    def run_job(
        self, action: str, task: Task, program: Program, options: ActionOptions
    ) -> JobResult:
        """Have a worker do one of its actions, after the program's build if it has one."""
        return self._settle(self._first_plan(action, task, program, options)).result

    @property
    def _executor(self) -> Executor:
        return Executor(
            self.context, self.pool, self.observers, self.options, self._origins, self.outputs
        )

    def _programs_of(self, solution: Solution) -> list[Program]:
        return list(dict.fromkeys(filter(None, (self.program(solution, part) for part in PARTS))))

    def _outcomes_or_fallback(
        self, task: Task, earlier: MadeFiles, keeper: ExitStack | None
    ) -> tuple[dict[int, Outcome], MadeFiles]:
        """Solve the task. A program that has never given an answer yields to its fallback."""
        first = self._outcomes(task, earlier, keeper)
        program = self.program(task.solution, task.part or 1)
        failure = next(filter(None, (each.failure for each in first[0].values())), None)
        if program is None or program in self._answering or (failure and failure.timed_out):
            return first
        if (other := self.use_fallback(program)) is None:
            return first
        second = self._outcomes(task, earlier, keeper)
        if failure and other not in self._answering:
            self._use(program)
            return first
        if failure:
            name, cause = display_path(program.path), failure.type or "no clear answer"
            self.context.notes.add(f"Run whole, {name} gave {cause}, so its functions were called.")
        return second

    def _use(self, program: Program) -> None:
        self._programs.update({(program.solution, part): program for part in program.parts})

    def _outcomes(
        self, task: Task, earlier: MadeFiles, keeper: ExitStack | None
    ) -> tuple[dict[int, Outcome], MadeFiles]:
        """Solve the task, and return the outcomes of all the parts that its job gave."""
        solution, case, part = task
        assert case is not None
        assert part is not None
        program = self.program(solution, part)
        if program is None:
            return {part: Outcome()}, {}
        if self.options.pdb:
            self._locate_text(task, program)  # so that the debugger stops at no missing input
        for observer in self.observers:
            observer.solving(task, program)
        options: ActionOptions = {"phase": program.phase_of(part), "pdb": self.options.pdb}
        options |= {"frames": self.options.frames, "wanted_frame": self.options.wanted_frame}
        options["watches_loops"] = self.options.watches_loops
        plan = self._first_plan("solve", task, program, options)
        plan, result, made = self._settle(plan._replace(earlier=earlier, keeper=keeper))
        self._executor.keep_output(plan, made)
        for observer in self.observers:
            observer.solved(result)
        outcomes = program.outcomes(result, plan.options["phase"], case)
        if any(each.answer for each in outcomes.values()):
            self._answering.add(program)
        check = partial(self._comparison.checked, program=program, job=result.job, case=case)
        return {number: check(each, part=number) for number, each in outcomes.items()}, made

    def _locate_text(self, task: Task, program: Program) -> JobReport | None:
        """Find out by a short, silent run where a program that opens its input looks for it."""
        if not program.delivery.may_open_input:
            return None
        phase = program.phase_of(task.part or 1)
        return self._for_trials().run_job("solve", task, program, {"phase": phase}).job

    def _for_trials(self) -> Runner:
        return self.derive(options=RunOptions(_TRIAL, is_timeout_stated=True))

    def _first_plan(
        self, action: str, task: Task, program: Program, options: ActionOptions
    ) -> Plan:
        """Return the way to run that is most likely to work, by what earlier jobs have shown."""
        interpreter = HOST_PYTHON if task.solution in self.fallbacks else self.interpreter
        threads = self.context.threads.get(program.path) or program.threads
        route = (
            self.context.routes.get(_route_key(program))
            if program.delivery.may_open_input
            else None
        )
        return Plan(
            action,
            task,
            program,
            options,
            interpreter,
            threads,
            route or program.delivery.first_route,
        )

    def _settle(self, plan: Plan) -> Attempt:
        """Build if need be, run until no other way may help, and remember the way that worked."""
        task, program, context = plan.task, plan.program, self.context
        build = program.build and self._build(program, program.build)
        if build and build.failure:
            return Attempt(plan, build)
        try:
            attempt, notes = best_attempt(plan, self._executor.attempt)
        except DoesNotStart as error:
            if not plan.interpreter.is_automatic:
                raise
            self.fallbacks[task.solution] = f"{error.cause} Solutions ran in the tool's own Python."
            context.notes.add(self.fallbacks[task.solution])
            return self._settle(plan._replace(interpreter=HOST_PYTHON))
        context.notes.add(*filter(None, notes.values()))
        if (error_info := attempt.result.job.error) and error_info.get("was_debugged"):
            self.options = self.options._replace(pdb=False)  # the next would be the same
        if IN_HOST in notes:
            self.fallbacks[task.solution] = notes[IN_HOST]
        if attempt.plan.threads != plan.threads:
            context.threads[program.path] = attempt.plan.threads
        result = self._after_build(program, attempt.result) if build else attempt.result
        if attempt.plan.route != plan.route and (result.job.has_read_input or not result.failure):
            context.routes[_route_key(program)] = attempt.plan.route
        return attempt._replace(result=result)

    def _build(self, program: Program, build: Program) -> JobResult:
        """Build the program once, and again if another build has replaced what it made."""
        exe = build.spec["command"]["exe"]
        result, products = self._builds.get(exe, (None, {}))
        if result is None or not (result.failure or are_unchanged(products)):
            self.context.folders.prepare()
            # The limits are a part's, and a compiler may need more.
            runner = self.derive(*self.observers, options=RunOptions())
            with records.locked(Path(exe).with_name(BUILD)):
                result = runner.run_job("solve", Task(program.solution), build, {"phase": BUILD})
            result = result._replace(
                failure=result.failure and result.failure._replace(in_import=True)
            )
            self._builds[exe] = (
                result,
                {path: file_fingerprint(path) for path in program.products},
            )
        return result

    def _after_build(self, program: Program, result: JobResult) -> JobResult:
        """Add the build's time. It is a failure if the program was replaced, as under --jobs."""
        build, products = self._builds[program.spec["command"]["exe"]]
        first = dict(list(products.items())[:1])
        if not (result.failure or are_unchanged(first)):
            cause = f"Another build replaced {display_path(*first)}. Build into `{{exe}}`."
            result = build._replace(
                failure=Failure(cause)
            )  # without the job's output, and its answers
        return result._replace(build_ns=build.reply.get("part_ns"))


def _route_key(program: Program) -> str:
    """Return a text that changes with all that decides where a program looks for its text."""
    spec = {**program.spec, "command": None}  # whose sources change with every other day's
    return json.dumps([spec, program.identity()[1:], file_fingerprint(program.path)], default=repr)
