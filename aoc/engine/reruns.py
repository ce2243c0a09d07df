"""The reasons to run a job again in another way. Start at REASONS, at the end of this file."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.formatting import display_path
from aoc.engine.copies import MadeFiles
from aoc.engine.interpreter import HOST_PYTHON, InterpreterSpec
from aoc.engine.program import Program, Route
from aoc.engine.report import CRASH
from aoc.engine.results import JobResult, Task
from aoc.worker.wire import DEEP_THREAD, MAIN_THREADS

if TYPE_CHECKING:
    from aoc.worker.messages import ActionOptions

_MAX_RERUNS = 6
_NO_FILES: MadeFiles = {}
_OVERFLOW_STATUSES = (-11, -10, -4, 0xC00000FD, 0xC0000005)
"""The ways in which a full stack ends a process: SIGSEGV, macOS's SIGBUS, SIGILL, and Windows'."""
_THREAD_NOTES = {
    DEEP_THREAD: "overflowed the main thread's stack, so it ran again in a thread with a deep one.",
    MAIN_THREADS: "needed the main thread, so it ran again there.",
}


class Plan(NamedTuple):
    """One way to run a job."""

    action: str
    task: Task
    program: Program
    options: "ActionOptions"
    interpreter: InterpreterSpec
    threads: str
    route: Route
    earlier: MadeFiles = _NO_FILES
    """The files that part 1 made on this text, which part 2 finds in a copy as in place."""
    keeper: ExitStack | None = None
    """The stack that keeps the job's copy after its end, if the files that it makes are wanted."""
    has_full_copy: bool = False


class Attempt(NamedTuple):
    """A plan that was carried out."""

    plan: Plan
    result: JobResult
    made: MadeFiles = _NO_FILES


class Reason(NamedTuple):
    """One reason to run again."""

    next_plan: Callable[[Attempt], Plan | None]
    """The function that returns the plan to try after an attempt, if the reason applies to it."""
    has_helped: Callable[[Attempt], bool] = lambda _: True
    """The test of the new attempt. If it fails, the earlier one counts."""
    note: Callable[[Attempt, Plan], str] = lambda _, __: ""
    """The function that puts the earlier attempt and the new plan into words, if it has helped."""


def best_attempt(plan: Plan, run: Callable[[Plan], Attempt]) -> tuple[Attempt, dict[Reason, str]]:
    """Run the plan, and others for as long as one may help. Nearly always the first is the last.

    Returns the attempt that counts, and the notes of the reasons that led to it.
    """
    best, tried, notes = run(plan), [plan], {}
    while len(tried) <= _MAX_RERUNS:
        proposals = ((reason, reason.next_plan(best)) for reason in REASONS)
        proposal = next(((r, new) for r, new in proposals if new and new not in tried), None)
        if proposal is None:
            break
        reason, plan = proposal
        tried.append(plan)
        if reason.has_helped(attempt := run(plan)):
            best, notes[reason] = attempt, reason.note(best, plan)
    return best, notes


def _with_other_phase(attempt: Attempt) -> Plan | None:
    """Run again if the job found other functions than the source suggested, and called none."""
    plan, part = attempt.plan, attempt.plan.task.part
    if plan.action != "solve" or part is None:
        return None
    phase = plan.program.phase_of(part)
    is_other = phase != plan.options["phase"]
    return plan._replace(options={**plan.options, "phase": phase}) if is_other else None


def _in_host(attempt: Attempt) -> Plan | None:
    """Run again if a Python that was only found, and not asked for, cannot import the solution."""
    interpreter = attempt.plan.interpreter
    if interpreter.is_automatic and not interpreter.is_host and _failed_to_import(attempt):
        return attempt.plan._replace(interpreter=HOST_PYTHON)
    return None


def _failed_to_import(attempt: Attempt) -> bool:
    error, failure = attempt.result.job.error, attempt.result.failure
    return bool(error and failure and (failure.in_import or error.get("is_import_error")))


def _why_in_host(attempt: Attempt, plan: Plan) -> str:
    assert attempt.result.job.error is not None
    why = attempt.result.job.error["text"].rpartition("\n")[2]
    since = f"since it cannot be imported in {display_path(attempt.plan.interpreter.path)}: {why}"
    return f"{plan.task.solution} ran in the tool's own Python, {since}"


def _with_other_threads(attempt: Attempt) -> Plan | None:
    """Run again if the job failed for want of a deep stack, or of the main thread."""
    needed = _threads_needed(attempt)
    return attempt.plan._replace(threads=needed) if needed else None


def _threads_needed(attempt: Attempt) -> str | None:
    job = attempt.result.job
    if job.has_deep_stack or job.files.written:
        return None  # A second run could read a file that this one left half written.
    last_line = job.error["text"].rstrip().rpartition("\n")[2] if job.error else ""
    is_crash = job.stopped_by == CRASH and job.status in _OVERFLOW_STATUSES
    if is_crash or re.match("RecursionError|MemoryError: Stack overflow", last_line):
        return DEEP_THREAD
    needs_main = re.search("main thread|event loop in thread|created in a thread", last_line)
    return MAIN_THREADS if needs_main else None


def _by_other_route(attempt: Attempt) -> Plan | None:
    """Run again if the program did not find its text, and its paths show where it wants it."""
    plan, case = attempt.plan, attempt.plan.task.case
    route = case and plan.program.delivery.better_route(case, plan.route, attempt.result.job)
    return plan._replace(route=route) if route else None


def _in_full_copy(attempt: Attempt) -> Plan | None:
    """Run again if compiled code may have missed a file, which a quick copy has only nearby."""
    job, case = attempt.result.job, attempt.plan.task.case
    is_missing = job.error and job.error["type"] in ("OSError", "FileNotFoundError")
    if is_missing and case and not case.is_own and "compiled_code" in job.signals:
        return attempt.plan._replace(has_full_copy=True)
    return None


IN_HOST = Reason(_in_host, lambda attempt: not _failed_to_import(attempt), _why_in_host)
REASONS = (
    Reason(_with_other_phase),
    IN_HOST,
    Reason(
        _with_other_threads,
        has_helped=lambda attempt: _threads_needed(attempt) != attempt.plan.threads,
        note=lambda _, plan: f"{plan.task.solution} {_THREAD_NOTES[plan.threads]}",
    ),
    Reason(
        _by_other_route,
        has_helped=lambda a: not a.plan.program.delivery.is_wrong_route(a.plan.route, a.result.job),
    ),
    Reason(_in_full_copy),
)
