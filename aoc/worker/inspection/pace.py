"""The time that a loop has left, by its pace so far."""

from __future__ import annotations

_MIN_SECONDS = 0.5
_MIN_STEPS = 2
_SLOWER, _STEADY = 0.6, 0.75
"""The shares of the average pace below which a loop is slowing, and above which it is steady."""
_MANY_STEPS = 20
_SETTLED = 0.9
"""The share of the pace just before above which a loop that was once quicker is steady again."""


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
        then, done_then = self._look_before(now - recent) or (now, done)
        if then == now:
            return ""
        pace, average = (done - done_then) / (now - then), done / (now - self._start)
        if average * (now - then) < _MIN_STEPS:
            return ""
        has_many = done - done_then > _MANY_STEPS
        if pace < _STEADY * average:
            earlier = self._look_before(then - recent)
            if has_many and earlier is None:
                return ""
            pace_before = (done_then - earlier[1]) / (then - earlier[0]) if earlier else average
            if not has_many or pace < _SETTLED * pace_before:
                is_slowing = pace + 1 / (now - then) / 2 < _SLOWER * average
                return ", and its steps keep getting slower" if is_slowing else ""
        # Over few steps, the recent pace depends on just when the looks were taken.
        pace = pace if has_many else max(average, (pace + average) / 2)
        return f", about {_roughly((total - done) / pace)} left"

    def _look_before(self, moment: float) -> tuple[float, int] | None:
        return next((look for look in reversed(self._looks) if look[0] <= moment), None)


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
