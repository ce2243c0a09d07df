"""A text to run a day on, with what is known of its answers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

INPUT = "input"


class Case(NamedTuple):
    label: str
    """`example N`, or `input`."""
    text: str
    expected: Mapping[int, str]
    params: Mapping[str, Any] = {}
    guessed: bool = False

    def runs(self, part: int) -> bool:
        """An example runs only the parts that it has an answer for."""
        return self.label == INPUT or part in self.expected
