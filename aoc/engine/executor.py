"""Carrying out one plan: setting out the job's files, following the job, and wording its end."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.formatting import display_path
from aoc.engine.connection import STDERR
from aoc.engine.context import Context
from aoc.engine.copies import MadeFiles, Placement, Stage
from aoc.engine.job import Job
from aoc.engine.observer import Observer
from aoc.engine.options import RunOptions
from aoc.engine.origins import Origins, Survey
from aoc.engine.outputs import Outputs
from aoc.engine.pool import WorkerPool
from aoc.engine.report import CRASH, JobReport, Progress
from aoc.engine.reruns import Attempt, Plan
from aoc.engine.results import Doubt, DoubtCause, JobResult, Task
from aoc.worker.wire import BUILD

if TYPE_CHECKING:
    from aoc.worker.messages import FrameChange, JobSpec, Output, Shown

_SIGNS_OF_WRITING = ("wrote_in_copy", "started_program", "compiled_code")
_TOOK_EXAMPLES = Doubt(
    DoubtCause.UNCLEAR_INPUT,
    "it took aocd's examples as well, and no example of this part shows which text it answers for",
    "Check that it solves the input, or add an example with this part's answer.",
)


class Executor(NamedTuple):
    """The part of a runner that does one job in one way."""

    context: Context
    pool: WorkerPool
    observers: Sequence[Observer]
    options: RunOptions
    origins: Origins
    outputs: Outputs

    def attempt(self, plan: Plan) -> Attempt:
        """Carry out one plan."""
        task, program = plan.task, plan.program
        on_tick = partial(self._tick, task, None)
        worker = self.pool.ready(plan.interpreter, program.preloads, on_tick)
        limits, time_advice = self.options.limits_for(task)
        with ExitStack() as staging:
            stage = staging.enter_context(self.stage(plan))
            spec, keyboard = self.job_spec(plan, stage), self.options.keyboard
            # What a command writes cannot be seen, but the files that appear beside it can.
            is_unseen = task.case and task.case.is_own and not task.solution.kind.is_python
            before = self.origins.survey(spec["program"]["folder"]) if is_unseen else None
            running = worker.begin(plan.action, spec, plan.options, keyboard, limits)
            try:
                job, doubts = self._follow(running, plan, before)
            except KeyboardInterrupt:
                self.keep_output(plan, stage.made_files())
                raise
            has_files = not job.signals.isdisjoint(_SIGNS_OF_WRITING)
            removed = job.reply.get("removed", [])
            made = stage.made_files(removed) if plan.keeper and has_files else {}
            if plan.keeper and made:
                plan.keeper.enter_context(staging.pop_all())
        if job.phases:
            program.learn_phases(list(job.phases))
        if program.is_script and (job.stopped_by, job.status) == (CRASH, 0):
            job = job._replace(stopped_by=None)  # `os._exit(0)` is one way for a script to end
        failure = None
        if not job.has_succeeded:
            _remove_failed_downloads(job)
            from aoc.engine.failures import LEFT_DEBUGGER, failure_of

            phase = plan.options.get("phase", "")
            failure = failure_of(job, program, phase, worker.info(), time_advice)
            if failure and failure.text == LEFT_DEBUGGER and os.isatty(0):
                raise KeyboardInterrupt  # `q` means the whole run, not one part of it
            if job.error and job.error["type"] == "KeyboardInterrupt" and plan.options.get("pdb"):
                raise KeyboardInterrupt  # It only waited for the debugger.
        notes, route_doubts = program.delivery.remarks_on(plan.route, job)
        doubts += route_doubts
        if "took_examples" in job.signals and task.on_input:
            doubts.append(_TOOK_EXAMPLES)
        dependencies = worker.dependencies | job.files.dependencies
        result = JobResult(job, worker.info(), failure, dependencies, tuple(notes), tuple(doubts))
        return Attempt(plan, result, made)

    def stage(self, plan: Plan) -> AbstractContextManager[Stage]:
        solution, case, _ = plan.task
        if case is None:  # A build runs in place. An import alone has no text, and so gets a copy.
            placement = Placement(is_in_copy=plan.action == "load")
        else:
            placement = plan.program.delivery.placement(case, plan.route)
            placement = placement._replace(is_full=plan.has_full_copy)
        left_out = [*self.context.folders.token_files, str(solution.layout.outputs)]
        if placement.is_in_copy and not self.origins.is_empty:
            variants = self.context.registry.solutions(solution.puzzle) if solution.puzzle else []
            paths = {str(path) for each in (solution, *variants) for path in each.paths}
            left_out += self.origins.made_by(paths)
        return self.context.copies.staged(plan.program.spec, placement, left_out, plan.earlier)

    def job_spec(self, plan: Plan, stage: Stage) -> "JobSpec":
        spec = plan.program.spec
        return {
            "program": {**spec, "folder": plan.route.folder or spec["folder"]},
            "case": plan.program.case_spec(plan.task.case, stage),
            "place": stage.place,
            "scratch": stage.folder,
            "token_files": self.context.folders.token_files,
            "threads": plan.threads,
        }

    def _follow(self, job: Job, plan: Plan, before: Survey | None) -> tuple[JobReport, list[Doubt]]:
        """Wait for the job to end, and return its report and the doubts about files it read."""
        task, case, is_interrupted = plan.task, plan.task.case, False

        def relay(event: "Output | FrameChange | Shown") -> None:
            for observer in self.observers if plan.options.get("phase") != BUILD else ():
                if event["message"] == "output":
                    observer.printed(task, event["text"], event["stream"] == STDERR)
                else:
                    observer.showed(task, event)

        try:
            with job.debugging_at_interrupt() if plan.options.get("pdb") else nullcontext():
                job.follow(partial(self._tick, task), relay, self.context.edits)
        except KeyboardInterrupt:
            is_interrupted = True
            raise
        finally:
            report = job.report()
            leftovers = self.origins.read_by(report.files, case) if case else {}
            if case:  # even after a cancelled run, whose cache the next example must not find
                use = before.with_changes(report.files) if before else report.files
                self.origins.record(use, case, plan.program.path)
            for observer in self.observers:
                if is_interrupted:
                    observer.interrupted(task, report)
                observer.ended(task, report)
        doubts = [
            Doubt(
                DoubtCause.LEFTOVER,
                f"it read {display_path(path)}, which a run on another text wrote",
                "Delete that file, and give each text a file of its own.",
            )
            for path, is_of_case in leftovers.items()
            if not is_of_case
        ]
        # A cache that was filled from this text stands for the text.
        return report.with_text_paths({path for path in leftovers if leftovers[path]}), doubts

    def keep_output(self, plan: Plan, made: MadeFiles) -> None:
        """Keep the files of a job in a copy, if any are to be kept."""
        case = plan.task.case
        if case and self.options.keeps_output and (made or not case.is_own):
            self.outputs.keep(plan.task, plan.program.spec["root"], made)

    def _tick(self, task: Task, job: Progress | None) -> None:
        for observer in self.observers:
            observer.running(task, job)


def _remove_failed_downloads(job: JobReport) -> None:
    """Remove the empty files that a job opened for a download. They would pass for its input."""
    for path, before in job.files.written.items() if "wanted_network" in job.signals else ():
        with suppress(OSError):
            if before is None and os.path.getsize(path) == 0:
                os.remove(path)
