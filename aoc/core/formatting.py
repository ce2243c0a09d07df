"""Durations, sizes, paths and answers, written for people."""

import math
import re
from pathlib import Path

_MAX_ANSWER_LENGTH = 200
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def format_ns(nanoseconds: float) -> str:
    """Format a measured time to two or three figures: `1.9 µs`, `640 µs`, `12 ms`."""
    for unit, size in (("ns", 1), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)):
        value = nanoseconds / size
        if value < 999.5 or unit == "s":
            break
    return f"{value:.1f} {unit}" if value < 9.95 and size > 1 else f"{value:.0f} {unit}"


def format_wait(seconds: float) -> str:
    """Format the time left, rounded up: `16s`, `2m 16s`, `3h 05m 00s`, `340d 4h 11m`."""
    minutes, second = divmod(max(0, math.ceil(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if days:
        return f"{days}d {hour}h {minute:02}m"
    if hours:
        return f"{hour}h {minute:02}m {second:02}s"
    return f"{minute}m {second:02}s" if minute else f"{second}s"


def format_clock(seconds: int) -> str:
    """Format seconds as `HH:MM:SS`, with as many hours as it takes."""
    minutes, second = divmod(max(0, seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def format_bytes(size: float) -> str:
    """Format a size to two or three figures, in powers of 1024: `12 MiB`, `1.5 GiB`."""
    for unit, scale in (("KiB", 2**10), ("MiB", 2**20), ("GiB", 2**30)):  # noqa: B007
        value = size / scale
        if value < 999.5:
            break
    return f"{value:.1f} {unit}" if value < 9.95 else f"{value:.0f} {unit}"


def format_bounds(low: int | None, high: int | None) -> str:
    """Format what is known of an answer, as in `above 5 and below 70`. Nothing gives no text."""
    sides = (("above", low), ("below", high))
    return " and ".join(f"{side} {truncate(str(n))}" for side, n in sides if n is not None)


def pluralize(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def truncate(answer: str) -> str:
    """Cut the middle out of a one-line answer that is longer than any puzzle could want."""
    if len(answer) <= _MAX_ANSWER_LENGTH or "\n" in answer:
        return answer
    return f"{answer[:12]}…{answer[-12:]} ({len(answer):,} characters)"


def display_path(path: Path | str) -> str:
    """Return a path as the user would type it: relative, if it is below the current folder."""
    try:
        return str(Path(path).relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def escape_controls(text: str) -> str:
    """Return the text as one line, with escapes for the characters that a terminal would obey."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text).expandtabs(4)
