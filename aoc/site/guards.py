"""The reasons not to send an answer."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from aoc.puzzles.answer import shortened
from aoc.site.ledger import Guess
from aoc.site.verdicts import Verdict

_INTEGER = re.compile(r"[-+]?[0-9]+")
_FRACTION = re.compile(r"[-+]?([0-9]*+\.[0-9]+|[0-9]++\.|[0-9]++(\.[0-9]*)?e[-+][0-9]+)")
_NOT_ANSWERS = ("None", "nan", "NaN", "inf", "-inf", "True", "False")
_LONGEST_PLAUSIBLE = 100
# Python may be set to refuse `int` for anything longer.
_MOST_DIGITS = 640


class _Objection(NamedTuple):
    verdict: Verdict
    reason: str


def malformed(answer: str) -> str | None:
    """Why no puzzle has this answer, if none does."""
    if not answer:
        return "the answer is empty."
    if "\n" in answer:
        return "the answer is a drawing that OCR cannot read. Send its letters with `--answer`."
    if _FRACTION.fullmatch(answer):
        return f"{shortened(answer)} is not written as a whole number."
    if answer in _NOT_ANSWERS or not answer.isprintable():
        return f"{shortened(answer)} is not an answer."
    return None


def implausible(answer: str) -> str | None:
    """Why a puzzle is most unlikely to want this answer, if it is. The user may overrule this."""
    if len(answer) <= _LONGEST_PLAUSIBLE or "\n" in answer:  # `malformed` speaks for drawings
        return None
    return f"{shortened(answer)} is too long to be a puzzle's answer."


def ruled_out(answer: str, guesses: Iterable[Guess]) -> str | None:
    """Why earlier guesses for the same part show this answer to be wrong, if they do."""
    objection = _objection_to(answer, guesses)
    return f"{shortened(answer)} {objection.reason}." if objection else None


def verdict_on(answer: str, guesses: Iterable[Guess]) -> Verdict | None:
    """WRONG, TOO_HIGH or TOO_LOW, if earlier guesses for the same part rule this answer out."""
    objection = _objection_to(answer, guesses)
    return objection.verdict if objection else None


def bounds(guesses: Iterable[Guess]) -> tuple[int | None, int | None]:
    """The highest guess that was too low, and the lowest that was too high."""
    numbers = [(g.verdict, int(g.answer)) for g in guesses if isinstance(_number(g.answer), int)]
    return (
        max((n for verdict, n in numbers if verdict == Verdict.TOO_LOW), default=None),
        min((n for verdict, n in numbers if verdict == Verdict.TOO_HIGH), default=None),
    )


def _objection_to(answer: str, guesses: Iterable[Guess]) -> _Objection | None:
    guesses = list(guesses)
    verdicts = [guess.verdict for guess in guesses if guess.answer == answer]
    if Verdict.RIGHT in verdicts:
        return None
    for verdict in verdicts:
        if verdict.rejects:
            return _Objection(verdict, f"was already rejected as {verdict.replace('_', ' ')}")
    low, high = bounds(guesses)
    number = _number(answer)
    if high is not None and (number is None or number >= high):
        reason = f"is not a number below {shortened(str(high))}, which was too high"
        return _Objection(Verdict.WRONG if number is None else Verdict.TOO_HIGH, reason)
    if low is not None and (number is None or number <= low):
        reason = f"is not a number above {shortened(str(low))}, which was too low"
        return _Objection(Verdict.WRONG if number is None else Verdict.TOO_LOW, reason)
    return None


def _number(answer: str) -> float | None:
    """Its value, if it is a whole number. An enormous one counts as infinite."""
    if not _INTEGER.fullmatch(answer):
        return None
    return int(answer) if len(answer) <= _MOST_DIGITS else float(answer)
