"""The record of one part on one case, judged."""

from enum import StrEnum
from typing import NamedTuple

from aoc.puzzles.case import Case
from aoc.running.execution import Outcome
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule


class Status(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    UNCHECKED = "unchecked"
    UNSOLVED = "unsolved"
    ERROR = "error"
    TIMEOUT = "timeout"


class Task(NamedTuple):
    """A part to run. Without a case and a part, it is the loading of the module."""

    module: DayModule
    case: Case | None = None
    part: int | None = None

    def __str__(self) -> str:
        return f"{self.case.label}, part {self.part}" if self.case else "import"

    @property
    def on_input(self) -> bool:
        return self.case is not None and not self.case.is_example

    @property
    def guessed(self) -> bool:
        return self.case is not None and self.case.guessed

    @property
    def expected(self) -> str | None:
        return self.case.expected.get(self.part) if self.case and self.part else None


class Result(NamedTuple):
    task: Task
    outcome: Outcome
    timed_out: bool = False

    @property
    def answer(self) -> str | None:
        return self.outcome.answer.text if self.outcome.answer else None

    @property
    def status(self) -> Status:
        if self.outcome.error is not None:
            return Status.TIMEOUT if self.timed_out else Status.ERROR
        if self.answer is None:
            return Status.UNSOLVED
        if self.task.expected is None:
            return Status.UNCHECKED
        return Status.CORRECT if self.answer == self.task.expected else Status.WRONG

    @property
    def failed(self) -> bool:
        return self.status in (Status.WRONG, Status.ERROR, Status.TIMEOUT)

    def fault(self) -> str:
        """What went wrong, in full."""
        if self.outcome.error is not None:
            return self.outcome.error
        got, expected = "None" if self.answer is None else self.answer or '""', self.task.expected
        if "\n" in f"{got}{expected}":
            return f"got\n{got}\nexpected\n{expected}"
        return f"got {got}, expected {expected}"

    def hints(self) -> list[str]:
        """Why a failure may not be the solution's fault."""
        hints = [
            f"No function declares this example's parameter `{name}`."
            for name in self.outcome.unused_params
        ]
        if self.task.guessed:
            hints.append(
                "This example was guessed from the page, and the guess may be what is wrong: "
                f"check {shown(self.task.module.examples_path)}."
            )
        return hints
