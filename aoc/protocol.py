"""What a day module looks like."""

from typing import Any, Protocol

__all__ = ["Day"]


class Day(Protocol):
    """A day module. A solution need not import this: it only has to fit.

    Beside `part1` it may have `parse(text)`, whose result the parts then get in place of the
    text, and `part2`. Any of the three may take further parameters that have defaults.
    """

    def part1(self, parsed: Any, /) -> object:
        """The answer, as an integer or a string, or None while it is unsolved."""
