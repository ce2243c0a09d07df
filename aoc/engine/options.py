"""The limits and the surroundings that a command chooses for its jobs."""

from typing import NamedTuple

from aoc.core.formatting import display_path
from aoc.engine.report import Limits
from aoc.engine.results import Task
from aoc.worker.wire import NO_KEYBOARD

UNVERIFIED_TIMEOUT = 30.0
"""The seconds for an unverified case, which may be invalid and make a right solution loop."""


class RunOptions(NamedTuple):
    """The limits and the surroundings that a runner gives its jobs."""

    limits: Limits = Limits()
    is_timeout_stated: bool = False
    """Whether the user gave the time limit, which then holds for unverified cases too."""
    unverified_timeout: float | None = None
    """A limit for unverified cases, in place of UNVERIFIED_TIMEOUT."""
    keyboard: str = NO_KEYBOARD
    pdb: bool = False
    import_path: tuple[str, ...] = ()
    """Further folders to import from."""
    keeps_output: bool = False
    """Whether the files that a part writes in its copy are kept in `.aoc/output/`."""

    frames: str = ""
    """The mode of `aoc.show`: GLANCE, EVERY_FRAME or PRINT. If empty, calls are ignored."""
    wanted_frame: int = 0
    """The number of a frame that is not to be thinned out."""

    watches_loops: bool = True
    """Whether a part that runs for over a second is asked how far its loops are."""

    def limits_for(self, task: Task) -> tuple[Limits, str]:
        """Return the limits for this task, and the advice to show if it times out."""
        (solution, case, part), limits = task, self.limits
        if self.is_timeout_stated or not (case and case.is_unverified(part)):
            return limits, "Allow more with --timeout SECONDS."
        if task.guessed:
            confirm = f"aoc example {solution.require_puzzle().selector} --confirm {case.name}"
            why = f"That is the limit for a guessed example, which `{confirm}` lifts."
        elif case.is_example:
            why = "This example has no answer: give it one to lift that limit."
        else:
            path = display_path(case.path or "")
            why = f"The cut may have broken the puzzle. If so, delete {path}."
        seconds = self.unverified_timeout or UNVERIFIED_TIMEOUT
        return limits._replace(seconds_once_loaded=min(seconds, limits.seconds or seconds)), why
