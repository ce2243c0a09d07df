"""The time that a loop has left, by its pace so far."""

from __future__ import annotations

_MIN_SECONDS = 0.5
_MIN_STEPS = 2
_SLOWER, _STEADY = 0.6, 0.75
"""The shares of the average pace below which a loop is slowing, and above which it is steady."""


class Pace:
    """The steps that one run of a loop had done at each look. It began no sooner than `start`."""

    def __init__(self, start: float) -> None:
        self._start = start
        self._looks: list[tuple[float, int]] = []

    def is_continued_by(self, done: int) -> bool:
        return not self._looks or done >= self._looks[-1][1]

    def outlook(self, now: float, done: int, total: int) -> str:
        """Take a look, and return a clause on the time left, or "" if nothing can be said."""
        self._looks.append((now, done))
        recent = max(_MIN_SECONDS, (now - self._start) / 3)
        then, done_then = next((e for e in self._looks[::-1] if now - e[0] >= recent), (now, done))
        if then == now:
            return ""
        pace, average = (done - done_then) / (now - then), done / (now - self._start)
        if average * (now - then) < _MIN_STEPS:
            return ""
        if pace + 1 / (now - then) / 2 < _SLOWER * average:
            return ", and its steps keep getting slower"
        if pace < _STEADY * average:
            return ""
        # Over few steps, the recent pace depends on just when the looks were taken.
        pace = pace if done - done_then > 20 else max(average, (pace + average) / 2)
        return f", about {_roughly((total - done) / pace)} left"


def _roughly(seconds: float) -> str:
    for unit, size, limit in (
        ("s", 1, 100),
        ("min", 60, 100),
        ("h", 3600, 48),
        ("days", 86400, 730),
    ):
        if seconds < size * limit:
            return f"{max(1, round(seconds / size))} {unit}"
    return f"{seconds / 86400 / 365:,.0f} years"
