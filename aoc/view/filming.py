"""Running one part for its frames, in a thread, so that they can be played while it runs."""

from contextlib import AbstractContextManager
from threading import Event, Thread
from typing import TYPE_CHECKING, Self

from aoc.engine.observer import Cancelled, Observer
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Result, Status, Task
from aoc.engine.runner import Runner
from aoc.engine.suspension import suspending_jobs
from aoc.terminal.results import current_line, one_line
from aoc.terminal.screen import Screen, dim
from aoc.view.film import Film
from aoc.view.recording import Recording
from aoc.worker.wire import EVERY_FRAME

if TYPE_CHECKING:
    from collections.abc import Callable

    from aoc.worker.messages import FrameChange, Shown

_POLL_SECONDS = 0.02
_SLOW_SECONDS = 0.3


class Filming(Observer, AbstractContextManager["Filming"]):
    """A run of one task that lasts as long as the block. Leaving the block stops the part."""

    def __init__(self, runner: Runner, task: Task, wanted: int = 0) -> None:
        options = runner.options._replace(frames=EVERY_FRAME, wanted_frame=wanted)
        self._runner, self.task = runner.derive(self, options=options), task
        self.result: Result | None = None
        """The part's result, unless it was stopped."""
        self._recording, self._has_job_ended = Recording(EVERY_FRAME, wanted), False
        self._progress: Progress | None = None
        self._error: BaseException | None = None
        self._is_unwanted, self._is_over = Event(), Event()

    def __enter__(self) -> Self:
        Thread(target=self._solve, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_unwanted.set()
        while not self._is_over.wait(_POLL_SECONDS):  # On Windows, Ctrl-C cannot end a long wait.
            pass
        if self._error:
            raise self._error

    @property
    def film(self) -> Film:
        return self._recording.film

    def wait(self, screen: Screen, until: "Callable[[], object]" = lambda: False) -> None:
        """Wait for the part to end, or for the condition, and meanwhile show how it is doing."""
        with suspending_jobs():
            while not (until() or self._is_over.wait(_POLL_SECONDS)):
                if (job := self._progress) and job.seconds > _SLOW_SECONDS:
                    facts = f"{job.seconds:.1f} s, {self.film.calls:,} frames  {current_line(job)}"
                    screen.show_live([f"{self.task}: ", dim(facts)])
        screen.clear_live()

    def state(self) -> tuple[str, bool]:
        """Return a few words on how the part is doing, and whether it still runs."""
        if not self._is_over.is_set():
            return "still running", True
        return state_of(self.result), False

    def running(self, task: Task, job: Progress | None) -> None:
        self._progress = job
        self._recording.tick()
        if self._is_unwanted.is_set():
            raise Cancelled

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if not to_stderr and task.case:
            self._current().printed(text)

    def showed(self, task: Task, message: "FrameChange | Shown") -> None:
        self._current().showed(message)

    def ended(self, task: Task, job: JobReport) -> None:
        self._current().end()
        self._has_job_ended = True

    def _current(self) -> Recording:
        """Return the running job's recording. A part that is run again starts a new one."""
        if self._has_job_ended:
            self._recording = Recording(EVERY_FRAME, self._runner.options.wanted_frame)
            self._has_job_ended = False
        return self._recording

    def _solve(self) -> None:
        solution, case, part = self.task
        assert case is not None
        assert part is not None
        try:
            self.result = next(self._runner.solve(solution, case, [part]))
        except Cancelled:
            pass
        except BaseException as error:  # It is raised in the thread that waits.
            self._error = error
        finally:
            self._is_over.set()


def state_of(result: Result | None) -> str:
    """Return a few words on how a part ended."""
    if result is None:
        return "stopped"
    if failure := result.outcome.failure:
        return "timed out" if failure.timed_out else f"failed: {failure.type or 'see below'}"
    marks = {Status.CORRECT: " ✓", Status.WRONG: f" ✗ not {one_line(result.task.expected or '')}"}
    answer = "no answer" if result.answer is None else f"answer {one_line(result.answer)}"
    return answer + marks.get(result.status, "")
