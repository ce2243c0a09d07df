"""Durations and counts, written for people."""

import math


def format_ns(nanoseconds: float) -> str:
    """A measured time to two or three figures: `1.9 µs`, `640 µs`, `12 ms`."""
    for unit, size in (("ns", 1), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)):
        value = nanoseconds / size
        if value < 999.5 or unit == "s":
            break
    return f"{value:.1f} {unit}" if value < 9.95 and size > 1 else f"{value:.0f} {unit}"


def format_wait(seconds: float) -> str:
    """Time left, rounded up: `16s`, `2m 16s`, `3h 05m 00s`, `340d 4h 11m`."""
    minutes, second = divmod(max(0, math.ceil(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if days:
        return f"{days}d {hour}h {minute:02}m"
    if hours:
        return f"{hour}h {minute:02}m {second:02}s"
    return f"{minute}m {second:02}s" if minute else f"{second}s"


def format_clock(seconds: int) -> str:
    """`HH:MM:SS`, with as many hours as it takes."""
    minutes, second = divmod(max(0, seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def format_bytes(size: float) -> str:
    """Memory to two or three figures, in powers of 1024: `12 MiB`, `1.5 GiB`."""
    for unit, scale in (("KiB", 2**10), ("MiB", 2**20), ("GiB", 2**30)):  # noqa: B007
        if size / scale < 999.5:
            break
    value = size / scale
    return f"{value:.1f} {unit}" if value < 9.95 else f"{value:.0f} {unit}"
