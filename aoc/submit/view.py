"""A submit as the user sees it: its questions, its notes and its verdict."""

import math
from collections.abc import Callable
from typing import Any

from aoc.core.formatting import truncate
from aoc.engine.context import Context
from aoc.engine.gate import Objection
from aoc.errors import FAILED, TRY_LATER
from aoc.site.verdicts import Verdict
from aoc.submit.submission import Submission, SubmitRequest, SubmitResult, follow_up
from aoc.terminal.results import explain_drawing, explain_failure
from aoc.terminal.screen import Screen


class SubmitView:
    """The display of one submit. `ask` puts a question, and returns whether the reply was yes."""

    def __init__(self, screen: Screen, context: Context, ask: Callable[[str], bool]) -> None:
        self._screen, self._context, self._ask = screen, context, ask
        self._shown_notes: list[str] = []
        self._shown_objections: list[Objection] = []

    def submit(self, request: SubmitRequest) -> SubmitResult:
        """Carry out the request, and show what comes of it."""
        try:
            result = Submission(self._context, request).send()
        finally:  # Even after Ctrl-C, since a note may say that a guess has left.
            self._show_notes("yellow")
        self._show_verdict(result)
        follow_up(self._context, result)
        self._show_notes("")
        return result

    def confirm(self, objection: Objection) -> bool:
        """Show what is in doubt, and return whether the user wants the answer sent."""
        self._show_notes("yellow")
        self._show_evidence(objection)
        if objection.question:
            return self._ask(objection.question)
        self._screen.say(f"In doubt: {objection.reason}", "yellow")
        return self._ask("Send the answer anyway? [y/N]")

    def as_json(self, result: SubmitResult) -> dict[str, Any]:
        """Return the result for `--json`, with all the notes that were shown."""
        return {
            **result.puzzle._asdict(),
            "part": result.part,
            "answer": result.answer,
            "status": result.status,
            "sent": result.sent,
            "wait_seconds": math.ceil(result.wait),
            "message": result.message,
            "notes": self._shown_notes,
        }

    def _show_verdict(self, result: SubmitResult) -> None:
        if result.objection:
            self._show_evidence(result.objection)
        star = "★ " if result.status == Verdict.RIGHT else ""
        colour = {FAILED: "red", TRY_LATER: "yellow"}.get(result.exit_code, "green")
        subject = f"{result.puzzle}, part {result.part}" if result.part else str(result.puzzle)
        self._screen.say(f"{star}{subject}: {result.message}", f"{colour} bold")

    def _show_notes(self, style: str) -> None:
        for note in self._context.notes.take():
            if note not in self._shown_notes:
                self._shown_notes.append(note)
                self._screen.say(note, style)

    def _show_evidence(self, objection: Objection) -> None:
        if objection in self._shown_objections:
            return
        self._shown_objections.append(objection)
        for result in objection.evidence:
            if result.task.on_input and result.answer:
                explain_drawing(self._screen, result)
            else:
                explain_failure(self._screen, result)
        if objection.lines:
            self._screen.print("It printed:", *(f"  {truncate(each)}" for each in objection.lines))
