"""The jobs that a worker does for the runner. Each takes `report` first, and returns a record."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from aoc.running import channel
from aoc.running.execution import Outcome, Solution
from aoc.running.importing import Importer

Report = Callable[..., None]


class Target(NamedTuple):
    """A day module, as a worker finds it."""

    name: str
    package: str
    folder: str
    root: str

    def solution(self) -> Solution:
        return Solution(Importer(self.package, self.folder, self.root), self.name)


class Loaded(NamedTuple):
    phases: list[str]
    files: set[str]
    error: str | None = None


class _Current:
    """The solution that this worker has open: its jobs come one after another."""

    def __init__(self) -> None:
        self._target: Target | None = None
        self._stack = ExitStack()
        self._folder = ""

    def open(self, report: Report, target: Target, interactive: bool) -> Solution:
        if target != self._target:
            self._stack.close()
            self._target, self._solution = target, target.solution()
            self._stack.enter_context(self._solution.importer)
        with suppress(OSError):  # undo a solution's chdir
            self._folder = self._folder or os.getcwd()
            os.chdir(self._folder)
        sys.breakpointhook = _debugger(report) if interactive else _no_debugger
        if not interactive:
            with open(os.devnull, "rb") as nothing:
                os.dup2(nothing.fileno(), 0)
        return self._solution


_current = _Current()


def load(report: Report, target: Target, interactive: bool) -> Loaded:
    solution = _current.open(report, target, interactive)
    try:
        return Loaded(solution.load(), solution.importer.files)
    except BaseException as error:
        return Loaded([], solution.importer.files, solution.describe(error))


def run(
    report: Report,
    target: Target,
    interactive: bool,
    part: int,
    text: str,
    params: Mapping[str, Any],
) -> Outcome:
    solution = _current.open(report, target, interactive)
    try:
        return solution.run(part, text, params)
    except KeyboardInterrupt as error:  # the solution's own: Ctrl-C does not reach a worker
        return Outcome(error=solution.describe(error))


def profile(
    report: Report,
    target: Target,
    interactive: bool,
    phase: str,
    text: str,
    params: Mapping[str, Any],
) -> object:
    from aoc.running.profiling import profile_phase

    return profile_phase(_current.open(report, target, interactive), phase, text, params)


def _debugger(report: Report) -> Callable[..., object]:
    def enter(*args: object, **kwargs: object) -> object:
        choice = os.environ.get("PYTHONBREAKPOINT") or "pdb.set_trace"
        if choice != "0":
            report(channel.PAUSED)
        if choice != "pdb.set_trace":
            return sys.__breakpointhook__(*args, **kwargs)

        import pdb

        # Given the caller's frame, so that the debugger opens in the solution and not here.
        return pdb.Pdb().set_trace(sys._getframe(1))  # type: ignore[func-returns-value]

    return enter


def _no_debugger(*_args: object, **_kwargs: object) -> None:
    print("breakpoint() skipped: it stops under `aoc run DAY`, which has the keys", file=sys.stderr)
