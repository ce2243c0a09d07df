"""What the kinds of solution have in common, as a job sees them."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .answers import text_of
from .interception import unobserved
from .wire import Message

if TYPE_CHECKING:
    from .importer import Importer

BOTH = "both"
"""The phase that gives the answers of both parts. The others are `parse`, `part1` and `part2`."""


class ProtocolError(Exception):
    """The file cannot be run as its kind. The message gives the fix, and follows its name."""


class Program:
    """One file of a solution, on one case."""

    def __init__(
        self, fields: Message, case: Message, importer: Importer, report: Callable[..., None]
    ) -> None:
        self.fields, self.case, self.importer, self.report = fields, case, importer, report
        self._read_paths: set[str] = set()
        self.reports_submits = True
        """False in the later rounds of a benchmark, which only repeat the first."""

    def hand_over_input(self) -> None:
        """Put the case's text wherever the program may look for it by itself."""

    def note_input_read(self, path: str) -> None:
        """Report how the program got the case's text: at once, in case it is stopped later."""
        if path not in self._read_paths:
            self._read_paths.add(path)
            self.report("read", path=path)

    def note_submitted(self, part: int | None, answer: str) -> None:
        """Report what the program would have sent through aocd, with the part if it named one."""
        if self.reports_submits:
            self.report("submitted", part=part, answer=answer)

    def require_file(self) -> None:
        """Raise ProtocolError if the program's file has been removed."""
        with unobserved():
            if not os.path.exists(self.importer.tracker.overlay.real(self.fields["path"])):
                raise ProtocolError("is gone.")

    def load(self) -> None:
        """Do all that comes before the work: import, and check. It may be called again."""
        raise NotImplementedError

    def phases(self) -> list[str]:
        """Those that the loaded program has."""
        raise NotImplementedError

    def step(self, phase: str) -> Callable[[Any], object] | None:
        """The phase's function, if there is one. It takes what `parse` gave, or else `given()`."""
        raise NotImplementedError

    def given(self) -> object:
        """The input, in the form that the first step takes."""
        return self.case["text"]

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        """By the part's number, the answers in what the phase's function returned."""
        values = dict(zip("12", value)) if phase == BOTH else {phase[-1]: value}
        return {part: text_of(each) for part, each in values.items() if each is not None}

    def afterword(self) -> Message:
        """What else the job's reply should say."""
        return {}
