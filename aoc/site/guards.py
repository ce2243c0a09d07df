"""The reasons not to send an answer."""

import re
from collections.abc import Iterable

from aoc.site.ledger import Guess
from aoc.site.verdicts import Verdict

_INTEGER = re.compile(r"[-+]?[0-9]+")
_FRACTION = re.compile(r"[-+]?([0-9]*\.[0-9]+|[0-9]+\.|[0-9]+(\.[0-9]*)?e[-+][0-9]+)")
_NOT_ANSWERS = ("None", "nan", "NaN", "inf", "-inf", "True", "False")


def malformed(answer: str) -> str | None:
    """Why no puzzle has this answer, if none does."""
    if not answer:
        return "the answer is empty."
    if "\n" in answer:
        return "the answer is a drawing that OCR cannot read. Send its letters with `--answer`."
    if _FRACTION.fullmatch(answer):
        return f"{answer} is not written as a whole number."
    if answer in _NOT_ANSWERS or not answer.isprintable():
        return f"{answer} is not an answer."
    return None


def ruled_out(answer: str, guesses: Iterable[Guess]) -> str | None:
    """Why earlier guesses for the same part show this answer to be wrong, if they do."""
    rejected = [guess for guess in guesses if guess.verdict.rejects]
    for guess in rejected:
        if guess.answer == answer:
            return f"{answer} was already rejected as {guess.verdict.replace('_', ' ')}."
    low, high = bounds(rejected)
    number = int(answer) if _INTEGER.fullmatch(answer) else None
    if high is not None and (number is None or number >= high):
        return f"{answer} is not a number below {high}, which was too high."
    if low is not None and (number is None or number <= low):
        return f"{answer} is not a number above {low}, which was too low."
    return None


def bounds(guesses: Iterable[Guess]) -> tuple[int | None, int | None]:
    """The highest guess that was too low, and the lowest that was too high."""
    numbers = [(g.verdict, int(g.answer)) for g in guesses if _INTEGER.fullmatch(g.answer)]
    return (
        max((n for verdict, n in numbers if verdict == Verdict.TOO_LOW), default=None),
        min((n for verdict, n in numbers if verdict == Verdict.TOO_HIGH), default=None),
    )
