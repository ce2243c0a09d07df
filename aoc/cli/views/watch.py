"""What `aoc watch` shows round each run: headings, keys and help."""

from collections.abc import Callable

from aoc.actions.watch import Watch
from aoc.cli.terminal.lines import Line, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import heading, python_label
from aoc.cli.views.run import DayView, explain_missing_input
from aoc.running.job import Job
from aoc.running.results import Task

KEYS: Line = [
    [bold(key), dim(f" {does}   ")]
    for key, does in (("s", "submit"), ("r", "rerun"), ("q", "quit"), ("?", "more keys"))
]
_HELP = (
    ("s", "submit the part that is due; during a run, when that ends"),
    ("r", "rerun, computing everything again"),
    ("e", "switch between examples only and everything"),
    ("1 2 b", "run only that part, or both"),
    ("p", "read the puzzle"),
    ("c d", "confirm or drop a guessed example"),
    ("q", "quit"),
)
ROOM_FOR_RESULTS = 10


class WatchView(DayView):
    """`check` may raise to cancel the run."""

    def __init__(
        self, screen: Screen, check: Callable[[Task], None], will_submit: Callable[[], bool]
    ) -> None:
        super().__init__(screen)
        self._check, self._will_submit = check, will_submit

    def running(self, task: Task, job: Job | None) -> None:
        self._check(task)
        waiting = dim("  It will be sent when this run ends. A save calls that off.")
        self.footer = [waiting] if self._will_submit() else []
        super().running(task, job)


def show_heading(screen: Screen, watch: Watch, now: str, cause: str) -> None:
    tags = [now, watch.only_examples and "examples only", watch.part and f"part {watch.part} only"]
    screen.print("", [heading(watch.solution), [dim(f"  {tag}") for tag in (*tags, cause) if tag]])


def show_afterword(screen: Screen, watch: Watch) -> None:
    report = watch.report
    pythons = {result.outcome.python for result in report.results}
    for python in (each for each in pythons if each and not each.is_own):
        screen.print(dim(f"  in {python_label(python)}"))
    if slow := [str(r.task) for r in report.results if r.is_recalled]:
        screen.say(f"Not computed again, as nothing changed: {'; '.join(slow)}.", "dim")
    for problem in report.problems:
        screen.error(problem)
    if report.cases.lacks_input and not report.problems:
        explain_missing_input(screen, watch.context, watch.solution.puzzle)


def show_help(screen: Screen) -> None:
    screen.print("", *screen.columns([[bold(key), does] for key, does in _HELP], "  <  <"))
