"""Turning the value that a part returns into the text of an answer."""

from __future__ import annotations

import operator
import reprlib
import sys
from typing import Any


class NotAnAnswer(Exception):
    """A value that has no faithful text. The message says what it is, and why it is refused."""


def text_of(value: object) -> str:
    """Return the text of a string or a whole number. Raises NotAnAnswer for any other value."""
    if isinstance(value, str):
        return "".join(value)  # a plain str, whatever subclass it was
    return str(_whole_number(value))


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
