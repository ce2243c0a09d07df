"""Following a run from outside, as a view does."""

from typing import TYPE_CHECKING

from aoc.engine.program import Program
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import JobResult, Result, Task

if TYPE_CHECKING:
    from aoc.worker.messages import FrameChange, Shown


class Cancelled(Exception):
    """An observer raises this to stop a run."""


class Observer:
    """A listener to the progress of a run. Any of its methods may raise to stop the run."""

    def solving(self, task: Task, program: Program) -> None:
        """Note that a part is about to be solved."""

    def running(self, task: Task, job: Progress | None) -> None:
        """Note, many times a second, that work goes on. There is no job while libraries load."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        """Note what the solution has printed."""

    def showed(self, task: Task, message: "FrameChange | Shown") -> None:
        """Note what the solution has given to `show`."""

    def interrupted(self, task: Task, job: JobReport) -> None:
        """Note that Ctrl-C has ended the job."""

    def ended(self, task: Task, job: JobReport) -> None:
        """Note that the job's process is gone, for whatever reason."""

    def solved(self, result: JobResult) -> None:
        """Note the end of the work that `solving` announced."""

    def finished(self, result: Result) -> None:
        """Note a part's result, whether it was computed or came from the cache."""
