"""The records of a run: a task, the outcome that it had, and the result once it is judged."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from aoc.core.case import Answer, Case
from aoc.core.formatting import display_path, truncate
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.report import JobReport, SourceLocation
from aoc.registry.solution import Solution

if TYPE_CHECKING:
    from aoc.worker.messages import Reply

_SLOW_NS = 1_000_000_000


class Status(StrEnum):
    """The verdict on one part on one case. The values are public."""

    CORRECT = "correct"
    WRONG = "wrong"
    UNCHECKED = "unchecked"
    UNSOLVED = "unsolved"
    ERROR = "error"
    TIMEOUT = "timeout"


class Task(NamedTuple):
    """One part of a solution on one case. Without a case and a part, it is the import."""

    solution: Solution
    case: Case | None = None
    part: int | None = None

    def __str__(self) -> str:
        return f"{self.case.label}, part {self.part}" if self.case else self.solution.preparation

    @property
    def on_example(self) -> bool:
        return self.case is not None and self.case.is_example

    @property
    def on_input(self) -> bool:
        """Whether it is on any input, named ones included."""
        return self.case is not None and not self.case.is_example

    @property
    def guessed(self) -> bool:
        return self.case is not None and self.part in self.case.guessed

    @property
    def expected(self) -> str | None:
        return self.case.expected.get(self.part) if self.case and self.part else None

    @property
    def is_recorded(self) -> bool:
        return self.case is not None and self.part in self.case.recorded


class Failure(NamedTuple):
    """An error, crash or broken limit that ended a job, worded for the user."""

    text: str
    type: str = ""
    """The exception's name, if it was one."""
    location: SourceLocation | None = None
    timed_out: bool = False
    in_import: bool = False
    """Whether the solution could not even be loaded, which no case or part is to blame for."""
    values: tuple[str, ...] = ()
    """The values of the names on the failing lines. Failures of one cause differ in them."""


class DoubtCause(StrEnum):
    """The kinds of inference that an answer can rest on."""

    LEFTOVER = "leftover"
    """The run may have taken its answer from a file that a run on another text had written."""
    FAILURE = "failure"
    """The run failed after it gave the answer."""
    INLINE = "inline"
    """The solution seems to hold its input."""
    UNCLEAR_INPUT = "input"
    UNCLEAR_OUTPUT = "output"
    GUESSED_CALL = "call"
    """The solution's functions were called in a way that was inferred from its source."""


class Doubt(NamedTuple):
    """A reason why an answer may not be the one for its text. The gate weighs it."""

    cause: DoubtCause
    reason: str
    """The reason, as a clause that can follow "because"."""
    remedy: str
    lines: tuple[str, ...] = ()
    """The lines of output that the answer may be in."""


class Footprint(NamedTuple):
    """The files that an outcome depends on, and those that its run changed."""

    dependencies: Mapping[str, str | None] = {}
    """The fingerprints of the files and folders that it depends on, apart from the case."""
    opened: frozenset[str] = frozenset()
    """The dependencies that the run itself opened."""
    written: frozenset[str] = frozenset()
    has_started_program: bool = False
    """Whether it started another program, which may have written files too."""
    package_files: tuple[str, ...] = ()
    """The files of installed packages that it imported, beyond those in `dependencies`."""
    started_ns: int = 0


class JobResult(NamedTuple):
    """A job that has ended, with its failure in words and the files that it depends on."""

    job: JobReport
    python: InterpreterInfo
    failure: Failure | None
    dependencies: dict[str, str | None]
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    build_ns: int | None = None

    @property
    def reply(self) -> "Reply":
        return self.job.reply

    def as_outcome(self) -> "Outcome":
        """Return an outcome with all that is known of the job, but with no answer."""
        job, reply = self.job, self.reply
        footprint = Footprint(
            self.dependencies,
            opened=frozenset(job.files.used),
            written=frozenset(job.files.written),
            has_started_program=job.has_started_program,
            package_files=tuple(reply.get("package_files", ())),
            started_ns=job.started_ns,
        )
        return Outcome(
            failure=self.failure,
            parse_ns=reply.get("parse_ns"),
            part_ns=reply.get("part_ns"),
            load_ns=reply.get("load_ns", 0),
            build_ns=self.build_ns,
            peak_bytes=job.peak_bytes if job.limits.measures_memory else None,
            doubts=self.doubts,
            notes=self.notes,
            unused_params=tuple(reply.get("unused_params", ())),
            idle_parser=reply.get("idle_parser"),
            was_paused=job.last.is_paused,
            python=self.python,
            footprint=footprint,
        )


class Outcome(NamedTuple):
    """The answer or failure of one part, not yet judged. With neither, the part is unsolved."""

    answer: Answer | None = None
    failure: Failure | None = None
    parse_ns: int | None = None
    part_ns: int | None = None
    load_ns: int = 0
    """The time that importing the user's own modules took."""
    build_ns: int | None = None
    """The time that it took to build the program, if it has a build."""
    timed: str = "part"
    """The span that `part_ns` covers: the `part`, `both` parts in one call, or `Program.timed`."""
    is_shared: bool = False
    """Whether one run gave both parts, which then have the same times."""
    peak_bytes: int | None = None
    read_from: str | None = None
    """The line of output that the answer was read from."""
    extraction: str | None = None
    """The method by which it was read from that line, such as `label` or `pattern`."""
    form: str | None = None
    """The method and the line without its numbers, which match for answers printed alike."""
    doubts: tuple[Doubt, ...] = ()
    later_error: str | None = None
    """The failure that ended the run after it had given this answer."""
    ignored_text: bool = False
    """Whether the solution holds its input in its source, and so gave no answer to this text."""
    notes: tuple[str, ...] = ()
    """The notes about how the solution got its text."""
    unused_params: tuple[str, ...] = ()
    idle_parser: str | None = None
    """A function that looks meant as `parse`, and that nothing calls."""
    was_paused: bool = False
    """Whether a debugger stopped the run, and so may have changed it."""
    python: InterpreterInfo | None = None
    footprint: Footprint = Footprint()

    @property
    def error(self) -> str | None:
        return self.failure.text if self.failure else None

    @property
    def total_ns(self) -> int:
        return (self.parse_ns or 0) + (self.part_ns or 0)

    @property
    def is_slow(self) -> bool:
        """Whether it took so long that a user would rather not wait for it twice."""
        timed_out = self.failure is not None and self.failure.timed_out
        return timed_out or self.total_ns + self.load_ns >= _SLOW_NS


class Result(NamedTuple):
    """An outcome, judged against the case's expected answer and the ledger."""

    task: Task
    outcome: Outcome
    ruled_out: str | None = None
    """The ledger's verdict on the answer, if it has one: `wrong`, `too_high` or `too_low`."""
    bounds: tuple[int | None, int | None] = (None, None)
    """The numbers that the answer must lie between by the ledger, if it was ruled out."""
    is_example_suspect: bool = False
    """Whether it went wrong on a guessed example, which may itself be what is wrong."""
    from_cache: bool = False
    """Whether the outcome is an earlier run's, of the same code on the same text."""

    @property
    def answer(self) -> str | None:
        return self.outcome.answer.text if self.outcome.answer else None

    @property
    def status(self) -> Status:
        if failure := self.outcome.failure:
            return Status.TIMEOUT if failure.timed_out else Status.ERROR
        if self.answer is None:
            return Status.UNSOLVED
        if self.task.expected is None:
            return Status.UNCHECKED
        return Status.CORRECT if self.answer == self.task.expected else Status.WRONG

    @property
    def went_wrong(self) -> bool:
        """Whether it is a wrong answer, an error or a timeout."""
        return self.status in (Status.WRONG, Status.ERROR, Status.TIMEOUT)

    @property
    def failed(self) -> bool:
        """Whether it fails the run. A timeout on an unverified case does not."""
        _, case, part = self.task
        if case and case.is_unverified(part) and self.status == Status.TIMEOUT:
            return False
        if case and case.is_unanswered:
            return False
        return self.went_wrong

    def failure_text(self) -> str:
        """Return what went wrong, in full."""
        if self.outcome.error is not None:
            return self.outcome.error
        got = "None" if self.answer is None else truncate(self.answer) or '""'
        expected = truncate(self.task.expected or "")
        verb = "recorded" if self.task.is_recorded else "expected"
        if "\n" in f"{got}{expected}":
            return f"got\n{got}\n{verb}\n{expected}"
        return f"got {got}, {verb} {expected}"

    def hints(self) -> list[str]:
        """Return the reasons why a failure may not be the solution's fault."""
        hints = [
            f"No function declares this example's parameter `{name}`."
            for name in self.outcome.unused_params
            if self.task.on_example
        ]
        if self.outcome.read_from and self.answer is not None:
            hints.append(f"That was read from the line `{truncate(self.outcome.read_from)}`.")
        case = self.task.case
        if case and case.only_part and case.path and self.task.is_recorded:
            hints.append(
                "The recorded answer is only what a solution gave in `aoc shrink`. If it is wrong, "
                f"or the input is unfair, delete {display_path(case.path)}."
            )
        return [*hints, *filter(None, [guess_hint([self])])]

    def as_row(self, doubt: str | None) -> dict[str, Any]:
        """Return its row in the JSON, whose keys are public. `doubt` is the gate's word on it."""
        (solution, case, part), outcome = self.task, self.outcome
        year, day = solution.puzzle or (None, None)
        return {
            "year": year,
            "day": day,
            "variant": solution.variant,
            "case": case.label if case else None,
            "part": part,
            "status": self.status.value,
            "answer": self.answer,
            "expected": self.task.expected,
            "parse_ns": outcome.parse_ns,
            "part_ns": outcome.part_ns,
            "error": outcome.error,
            "values": list(outcome.failure.values) if outcome.failure else [],
            "guessed": self.task.guessed,
            "art": outcome.answer.art if outcome.answer else None,
            "recorded": self.task.is_recorded,
            "ruled_out": self.ruled_out,
            "doubt": doubt,
            "read_from": outcome.read_from,
            "timed": outcome.timed,
            "build_ns": outcome.build_ns,
            "peak_bytes": outcome.peak_bytes,
            "python": str(outcome.python) if outcome.python else None,
            "python_path": outcome.python.path if outcome.python else None,
        }


def guess_hint(results: Sequence[Result]) -> str | None:
    """Return one sentence about the guessed examples that may be to blame for these failures."""
    tasks = [result.task for result in results if result.is_example_suspect]
    if not tasks:
        return None
    numbers = sorted({task.case.name for task in tasks if task.case}, key=int)
    subject = f"Examples {', '.join(numbers)} were" if numbers[1:] else f"Example {numbers[0]} was"
    path = display_path(tasks[0].solution.examples_path)
    return f"{subject} guessed from the page, and the guess may be what is wrong: check {path}."
