"""What a part returns, as the text that is compared and sent."""

import operator
import reprlib
import sys
from typing import Any, NamedTuple

_DARK_PIXELS = frozenset(". _-0·░⬛\xa0")
_LETTER_HEIGHT, _LETTER_WIDTH = 6, 5


class NotAnAnswer(Exception):
    """The value has no faithful text. The message says what it was."""


class Answer(NamedTuple):
    text: str
    art: str | None = None
    """The drawing, if it was one. `text` is then its letters, or the drawing if unreadable."""


def answer_of(value: object) -> Answer:
    if not isinstance(value, str):
        return Answer(str(_whole_number(value)))
    text = "".join(value).replace("\r\n", "\n")  # a plain str, whatever subclass it was
    if "\n" not in text.strip():
        return Answer(text.strip())
    art = "\n".join(row.rstrip() for row in text.split("\n")).strip("\n")
    return Answer(_read_letters(art) or art, art)


def _whole_number(value: Any) -> int:
    numpy_kind = getattr(getattr(value, "dtype", None), "kind", None)
    if isinstance(value, bool) or numpy_kind == "b":
        raise _refusal(value, "not an integer or a string")
    try:
        return int(operator.index(value))
    except TypeError:
        pass
    try:
        numerator, denominator = value.as_integer_ratio()
    except (AttributeError, TypeError):
        raise _refusal(value, "not an integer or a string") from None
    except (ValueError, OverflowError):
        raise _refusal(value, "not a finite number") from None
    if denominator != 1:
        raise _refusal(value, "not a whole number")
    if isinstance(value, float) or numpy_kind == "f":
        bits = sys.modules["numpy"].finfo(value).nmant + 1 if numpy_kind else 53
        if abs(numerator) >= 2**bits:
            raise _refusal(value, "too large for a float to hold exactly (use // rather than /)")
    return int(numerator)


def _refusal(value: object, why: str) -> NotAnAnswer:
    return NotAnAnswer(f"{reprlib.repr(value)} ({type(value).__name__}), which is {why}")


def _read_letters(art: str) -> str | None:
    rows = ["".join("." if c in _DARK_PIXELS else "#" for c in row) for row in art.split("\n")]
    lit = [number for number, row in enumerate(rows) if "#" in row]
    if len(lit) != _LETTER_HEIGHT or lit[-1] - lit[0] >= _LETTER_HEIGHT:
        return None

    from advent_of_code_ocr import convert_6

    rows = ["." + rows[number] for number in lit]
    left = min(row.index("#") for row in rows)
    right = max(row.rindex("#") for row in rows) + 1
    for start in (left, left - 1):  # the letter I begins with a dark column
        width = -((start - right) // _LETTER_WIDTH) * _LETTER_WIDTH
        try:
            return convert_6("\n".join(row[start:right].ljust(width, ".") for row in rows))
        except KeyError:
            continue
    return None
