"""A submit as the user sees it: its questions, its notes and its verdict."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from aoc.core.formatting import truncate
from aoc.errors import FAILED, TRY_LATER
from aoc.site.verdicts import Verdict
from aoc.submit.checks import Objection
from aoc.submit.submission import Submission
from aoc.terminal.results import explain_drawing, explain_failure
from aoc.terminal.screen import Screen


class SubmitView:
    """The display of one submit. `ask` puts a question, and returns whether the reply was yes."""

    def __init__(self, screen: Screen, ask: Callable[[str], bool]) -> None:
        self._screen, self._ask = screen, ask
        self._told: list[object] = []

    @contextmanager
    def telling_notes(self, submission: Submission) -> Iterator[None]:
        """Show the notes however the submit ends, since one may say that a guess has left."""
        try:
            yield
        finally:
            self._tell(submission.notes)

    def confirm(self, objection: Objection, notes: list[str]) -> bool:
        """Show what is in doubt, and return whether the user wants the answer sent."""
        self._tell(notes)
        self._show_grounds(objection)
        self._screen.say(f"In doubt: {objection.reason}", "yellow")
        return self._ask("Send the answer anyway? [y/N]")

    def show_verdict(self, submission: Submission) -> None:
        if submission.objection:
            self._show_grounds(submission.objection)
        puzzle, part = submission.order.puzzle, submission.part
        star = "★ " if submission.status == Verdict.RIGHT else ""
        colour = {FAILED: "red", TRY_LATER: "yellow"}.get(submission.exit_code, "green")
        subject = f"{puzzle}, part {part}" if part else str(puzzle)
        self._screen.say(f"{star}{subject}: {submission.message}", f"{colour} bold")

    def show_follow_up(self, notes: list[str]) -> None:
        for note in notes:
            self._screen.say(note)

    def _tell(self, notes: list[str]) -> None:
        for note in notes:
            if note not in self._told:
                self._told.append(note)
                self._screen.say(note, "yellow")

    def _show_grounds(self, objection: Objection) -> None:
        if objection in self._told:
            return
        self._told.append(objection)
        for result in objection.evidence:
            if result.task.on_input and result.answer:
                explain_drawing(self._screen, result)
            else:
                explain_failure(self._screen, result)
        if objection.lines:
            self._screen.print("It printed:", *(f"  {truncate(each)}" for each in objection.lines))


def as_json(submission: Submission) -> dict[str, Any]:
    return {
        **submission.order.puzzle._asdict(),
        "part": submission.part,
        "answer": submission.answer,
        "status": submission.status,
        "sent": submission.sent,
        "wait_seconds": math.ceil(submission.wait),
        "message": submission.message,
        "notes": list(dict.fromkeys(submission.notes)),
    }
