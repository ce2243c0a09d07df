"""What an answer looks like: a whole number, or a short text of letters, digits and signs."""

import re

from aoc.core.formatting import truncate

_FRACTION = re.compile(r"[-+]?([0-9]*+\.[0-9]+|[0-9]++\.|[0-9]++(\.[0-9]*)?e[-+][0-9]+)")
_NOT_ANSWERS = ("None", "nan", "NaN", "inf", "-inf", "True", "False")
_MAX_PLAUSIBLE_LENGTH = 100


def is_integer(answer: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+", answer))


def have_one_form(first: str, second: str) -> bool:
    """Return whether the two have the same signs, and the same of digits and each case of letters.

    So `4,6,3` is like `7,1`, and `CMZ` like `QWERTY`, but `50n` is not like `7`.
    """
    return _kinds_of_character(first) == _kinds_of_character(second)


def _kinds_of_character(answer: str) -> set[str]:
    for characters, kind in (("[0-9]", "0"), ("[a-z]", "a"), ("[A-Z]", "A")):
        answer = re.sub(characters, kind, answer)
    return set(answer)


def malformed(answer: str) -> str | None:
    """Return the reason why no puzzle has this answer, or None if it is well formed."""
    if not answer:
        return "the answer is empty."
    if "\n" in answer:
        return "the answer is a drawing that OCR cannot read. Send its letters with `--answer`."
    if _FRACTION.fullmatch(answer):
        return f"{truncate(answer)} is not written as a whole number."
    if answer in _NOT_ANSWERS or not answer.isprintable():
        return f"{truncate(answer)} is not an answer."
    return None


def implausible(answer: str) -> str | None:
    """Return the reason why the answer is most unlikely, if any. The user may overrule it."""
    if len(answer) <= _MAX_PLAUSIBLE_LENGTH or "\n" in answer:  # `malformed` speaks for drawings
        return None
    return f"{truncate(answer)} is too long to be a puzzle's answer."
