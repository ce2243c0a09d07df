"""A day's display with a glance at its frames. `aoc/view/` is imported only if there may be any."""

from typing import TYPE_CHECKING

from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Result, Status, Task
from aoc.terminal.results import DayView
from aoc.terminal.screen import Screen

if TYPE_CHECKING:
    from aoc.view.glance import Glance
    from aoc.worker.messages import FrameChange, Shown

_ROWS_FOR_A_JOB, _ROWS_FOR_A_RUN = 36, 80
_LINES_OF_A_GRID = 3


class FramesView(DayView):
    """A view that shows a few of each job's frames, and tames the grids that it prints."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._glances: list[tuple[Task, Glance]] = []
        self._glance: Glance | None = None
        self._first_output, self._rows_left = "", _ROWS_FOR_A_RUN

    def glance_at(self, task: Task) -> "Glance | None":
        """Return the frames of the task's last job, if it had any."""
        gives_both = task.solution.kind.prints_answers  # in one run
        on_case = [(ran, each) for ran, each in self._glances[::-1] if ran.case is task.case]
        return next((each for ran, each in on_case if gives_both or ran.part == task.part), None)

    def running(self, task: Task, job: Progress | None) -> None:
        if self._glance:
            self._relay(task, self._glance.tamer.overdue())
        super().running(task, job)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if to_stderr or task.case is None:
            return self._relay(task, text, to_stderr)
        so_far = self._first_output + text
        is_little = so_far.count("\n") < _LINES_OF_A_GRID and len(so_far) < self._screen.width
        if self._glance is None and is_little:
            self._first_output = so_far
            return self._relay(task, text)
        glance = self._begin_glance(task)
        glance.recording.printed(text)
        return self._relay(task, glance.tamer.add(text) if self._screen.is_terminal else text)

    def showed(self, task: Task, message: "FrameChange | Shown") -> None:
        self._begin_glance(task).recording.showed(message)

    def ended(self, task: Task, job: JobReport) -> None:
        glance, self._glance, self._first_output = self._glance, None, ""
        if glance:
            glance.recording.end()
            self._relay(task, glance.tamer.flush())
        self._end_output(task)
        if glance and glance.recording.film.calls:
            self._glances.append((task, glance))
            if previews := glance.previews(min(self._rows_for(task), self._rows_left)):
                self._name_output(task)
                self._screen.print(*previews)
                self._rows_left -= len(previews)

    def _begin_glance(self, task: Task) -> "Glance":
        if self._glance is None:
            from aoc.view.glance import Glance

            self._glance = Glance(self._screen.width, self._rows_of_printed_grids())
            self._glance.recording.printed(self._first_output)
        return self._glance

    def _rows_for(self, task: Task) -> int:
        """Return how many rows of the task's frames may be shown."""
        return _ROWS_FOR_A_JOB

    def _rows_of_printed_grids(self) -> float:
        """Return the number of rows after which a job's printed grids are hidden."""
        return _ROWS_FOR_A_JOB

    def _way_to_play(self, task: Task) -> str:
        from aoc.view.glance import command_for

        return command_for(task)

    def _relay(self, task: Task, text: str, to_stderr: bool = False) -> None:
        """Pass on a piece of the solution's output."""
        if text:
            super().printed(task, text, to_stderr)

    def _end_output(self, task: Task) -> None:
        """Show whatever else of the job's output has been held back."""

    def _explain_frames(self, results: list[Result]) -> None:
        for refusal in dict.fromkeys(glance.refusal for _, glance in self._glances):
            if refusal:
                self._screen.say(refusal, "yellow")
        # This is the order in which the key `v` chooses: the due part has run first.
        failing = [each.task for each in results if each.went_wrong and each.task.on_example]
        playable = [each for each in self._glances if each[1].is_worth_playing]
        playable.sort(key=lambda each: (each[0] not in failing, not each[0].on_input))
        if playable:
            (task, glance), *others = playable
            self._screen.say(f"{task}: {glance.summary()} {self._way_to_play(task)}", "dim")
            thinned = [each for each in others if each[1].is_thinned and not glance.is_thinned]
            for task, glance in thinned[:1]:
                self._screen.say(f"{task}: {glance.summary()}", "dim")
        for result in (each for each in results if each.status == Status.UNSOLVED):
            own = (glance for task, glance in self._glances[::-1] if task == result.task)
            if letters := next((glance.letters() for glance in own), None):
                self._screen.say(
                    f"{result.task} gave no answer, but its last frame reads {letters}. To make "
                    'that the answer, return the set of its points, or its rows joined by "\\n".',
                    "yellow",
                )
