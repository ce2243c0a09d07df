"""An answer, as the text that is compared and sent."""

from typing import NamedTuple

from aoc.worker.answers import text_of

_LONGEST_SHOWN = 200


class Answer(NamedTuple):
    text: str
    art: str | None = None
    """The drawing, if it was one. `text` is then its letters, or the drawing if unreadable."""


def answer_of(value: object) -> Answer:
    """Raises NotAnAnswer unless `value` is text or a whole number."""
    text = text_of(value).replace("\r\n", "\n")
    if "\n" not in text.strip():
        return Answer(text.strip())

    from aoc.puzzles.letters import read_letters

    art = "\n".join(row.rstrip() for row in text.split("\n")).strip("\n")
    return Answer(read_letters(art) or art, art)


def shortened(answer: str) -> str:
    """The answer as it is shown. Only one that no puzzle could want is too long to show whole."""
    if len(answer) <= _LONGEST_SHOWN or "\n" in answer:
        return answer
    return f"{answer[:12]}…{answer[-12:]} ({len(answer):,} characters)"
