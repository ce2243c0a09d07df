"""What came of a submit."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aoc.actions.submit import Submission
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import explain_drawing, explain_failure
from aoc.errors import FAILED, NOT_NOW
from aoc.site.verdicts import Verdict


@contextmanager
def telling_notes(screen: Screen, submission: Submission) -> Iterator[None]:
    """The notes are shown however the submit ends: one may say that a guess has left."""
    try:
        yield
    finally:
        for note in dict.fromkeys(submission.notes):
            screen.say(note, "yellow")


def show_verdict(screen: Screen, submission: Submission) -> None:
    for result in submission.evidence:
        if result.task.on_input and result.answer:
            explain_drawing(screen, result)
        else:
            explain_failure(screen, result)
    puzzle, part = submission.order.puzzle, submission.part
    star = "★ " if submission.status == Verdict.RIGHT else ""
    colour = {FAILED: "red", NOT_NOW: "yellow"}.get(submission.exit_code, "green")
    subject = f"{puzzle}, part {part}" if part else str(puzzle)
    screen.say(f"{star}{subject}: {submission.message}", f"{colour} bold")


def show_follow_up(screen: Screen, notes: list[str]) -> None:
    for note in notes:
        screen.say(note)


def as_json(submission: Submission) -> dict[str, Any]:
    return {
        **submission.order.puzzle._asdict(),
        "part": submission.part,
        "answer": submission.answer,
        "status": submission.status,
        "sent": submission.sent,
        "wait_seconds": math.ceil(submission.wait),
        "message": submission.message,
        "notes": submission.notes,
        "errors": [],
    }
