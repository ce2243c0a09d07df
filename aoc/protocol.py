"""The three functions that make a day: `parse`, `part1` and `part2`.

A solution need not import anything from here: its module only has to fit. `part1` is required, and
the other two are optional. Each may take further parameters that have defaults, which an example's
`params` can set. A day whose parts share their work may have one `solve` in place of both.

`aoc/registry/` finds such modules by their file names. `DayModule` in `aoc/worker/day.py` checks a
module against this protocol when it is loaded, and says what to change if it does not fit.
"""

from typing import Any, Protocol

__all__ = ["Day", "HasParse", "HasPart2", "SolvesBoth"]


class HasParse(Protocol):
    """A day that parses its input. Without `parse`, the parts get the text itself."""

    def parse(self, text: str, /) -> Any:
        """Return the data for a part. It is called anew for each, so a part may change its data."""


class Day(Protocol):
    """A day module, with the one function that it must have."""

    def part1(self, parsed: Any, /) -> object:
        """Return the first answer as an integer or a string, or None while it is unsolved."""


class HasPart2(Protocol):
    """A day that has its second part. Without `part2`, that part counts as unsolved."""

    def part2(self, parsed: Any, /) -> object:
        """Return the second answer as an integer or a string, or None while it is unsolved."""


class SolvesBoth(Protocol):
    """A day with neither `part1` nor `part2`, which works out both answers in one call."""

    def solve(self, parsed: Any, /) -> object:
        """Return the two answers as a pair, or the first alone while part 2 is unsolved."""
