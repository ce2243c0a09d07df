"""Turning the value that a part returns into the text of an answer."""

from __future__ import annotations

import operator
import reprlib
import sys
from typing import Any

_MAX_LETTER_HEIGHT, _MAX_MESSAGE_WIDTH = 30, 300


class NotAnAnswer(Exception):
    """A value that has no faithful text. The message says what it is, and why it is refused."""


def text_of(value: object) -> str:
    """Return the text of a string, a whole number or a set of points. Raises NotAnAnswer."""
    if isinstance(value, str):
        return "".join(value)  # a plain str, whatever subclass it was
    if isinstance(value, (set, frozenset)):
        return _drawing_of(value)
    return str(_whole_number(value))


def _drawing_of(points: set[object] | frozenset[object]) -> str:
    from .frames.grids import TooLarge
    from .frames.plain import lines_of_grid

    try:
        rows = lines_of_grid(points)
    except (TypeError, TooLarge):
        raise _refusal(points, "not an integer, a string or points that spell letters") from None
    short, long = sorted([len(rows), max(map(len, rows), default=0)])
    if not (3 <= short <= _MAX_LETTER_HEIGHT and 6 <= long <= _MAX_MESSAGE_WIDTH):
        raise _refusal(points, f"{len(points):,} points that are not in the shape of letters")
    return "\n".join(rows)


def _whole_number(value: Any) -> int:
    numpy_kind = getattr(getattr(value, "dtype", None), "kind", None)
    if isinstance(value, bool) or numpy_kind == "b":
        raise _refusal(value, "not an integer or a string")
    if type(value).__module__.startswith("z3.") and hasattr(value, "as_long"):
        value = value.as_fraction() if hasattr(value, "as_fraction") else value.as_long()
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
