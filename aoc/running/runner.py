"""Running parts in a worker, so that a crash or a hang costs that part alone."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from aoc.puzzles.case import Case
from aoc.running.execution import Outcome
from aoc.running.jobs import Loaded, Target
from aoc.running.process import Crashed, Listener, TimedOut, Worker
from aoc.running.results import Result, Task
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule

if TYPE_CHECKING:
    from aoc.running.profiling import Hotspot


class Cancelled(Exception):
    """Raised by an observer to stop a run."""


class Observer:
    """Told how a run goes. Any method may raise to stop it."""

    def running(self, task: Task, seconds: float | None) -> None:
        """Called many times a second with the task's age, or with None in a debugger."""

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        """The solution printed something."""

    def finished(self, result: Result) -> None:
        """A part has its result."""


def target_of(module: DayModule) -> Target:
    folder = module.source.folder
    # A workspace may keep helpers beside days/, but a plugin's neighbours are not its own.
    root = folder if module.source.plugin else folder.parent
    return Target(module.import_name, module.source.package, str(folder), str(root))


class Runner:
    """`timeout` is in seconds per part. `interactive` gives solutions the keyboard.

    `known` are results of the code as it is now, which need not be waited for again.
    """

    def __init__(
        self,
        worker: Worker,
        observer: Observer,
        timeout: float | None = None,
        interactive: bool = False,
        known: Sequence[Result] = (),
    ) -> None:
        self._observer, self._known = observer, known
        self._worker, self._timeout, self._interactive = worker, timeout, interactive

    def load(self, module: DayModule) -> Loaded:
        try:
            loaded: Loaded = self._call("load", Task(module))
        except (Crashed, TimedOut) as error:
            return Loaded([], set(), f"Importing {shown(module.path)} {self._mishap(error)}")
        return loaded

    def run(self, module: DayModule, case: Case, part: int) -> Result:
        task = Task(module, case, part)
        for earlier, outcome, timed_out in self._known:
            # What is expected does not change what a part returns.
            if (
                earlier.case
                and earlier._replace(case=earlier.case._replace(expected=case.expected)) == task
            ):
                return Result(task, outcome, timed_out)
        try:
            outcome = self._call("run", task, part=part, text=case.text, params=case.params)
            result = Result(task, outcome)
        except (Crashed, TimedOut) as error:
            outcome = Outcome(error=f"part{part} {self._mishap(error)}")
            result = Result(task, outcome, timed_out=isinstance(error, TimedOut))
        if outcome.error and self._interactive and os.isatty(0):
            from aoc.running.failures import LEFT_DEBUGGER

            if outcome.error == LEFT_DEBUGGER:  # `q` means the whole run, not one part of it
                raise KeyboardInterrupt
        self._observer.finished(result)
        return result

    def profile(self, task: Task, phase: str) -> "list[Hotspot]":
        assert task.case is not None
        try:
            hotspots: list[Hotspot] = self._call(
                "profile", task, phase=phase, text=task.case.text, params=task.case.params
            )
        except (Crashed, TimedOut):
            return []
        return hotspots

    def _call(self, job: str, task: Task, **arguments: object) -> Any:
        arguments |= {"target": target_of(task.module), "interactive": self._interactive}
        listener = _Forwarder(self._observer, task)
        return self._worker.call(f"aoc.running.jobs:{job}", arguments, listener, self._timeout)

    def _mishap(self, error: Crashed | TimedOut) -> str:
        if isinstance(error, TimedOut):
            return f"timed out after {self._timeout:g} s. Allow more with --timeout SECONDS."
        return f"crashed: {error}."


class _Forwarder(Listener):
    def __init__(self, observer: Observer, task: Task) -> None:
        self._observer, self._task = observer, task

    def tick(self, seconds: float | None) -> None:
        self._observer.running(self._task, seconds)

    def output(self, text: str, to_stderr: bool) -> None:
        self._observer.printed(self._task, text, to_stderr)
