"""Time, as an object that tests can replace."""

import time
from collections.abc import Callable


class Clock:
    """The wall clock."""

    def now(self) -> float:
        """Seconds since the Unix epoch."""
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def wait_until(self, moment: float, show: Callable[[float], None] | None = None) -> None:
        """Return at `moment`, passing the seconds left to `show` meanwhile."""
        # Short naps, because one long sleep does not count the time that a laptop is suspended.
        while (left := moment - self.now()) > 0:
            if show:
                show(left)
            self.sleep(min(left, 0.5))
