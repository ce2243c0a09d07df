"""What came of a submit."""

import math
from typing import Any

from aoc.actions.submit import Submission
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.run import explain_drawing, explain_failure
from aoc.errors import FAILED, NOT_NOW
from aoc.site.verdicts import Verdict


def carry_out(screen: Screen, submission: Submission) -> None:
    """Submit, and say what came of it: the verdict in one line, and as soon as it is known."""
    try:
        submission.carry_out()
    finally:
        for note in submission.notes:
            screen.say(note, "yellow")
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
    for note in submission.follow_up():
        submission.notes.append(note)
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
