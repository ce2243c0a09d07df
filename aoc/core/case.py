"""Cases and answers: the texts that a solution runs on, and what it gives for them."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from aoc.worker.answers import text_of


class CaseKind(StrEnum):
    """The two kinds of text: an example, or a real input."""

    EXAMPLE = "example"
    INPUT = "input"


class Case(NamedTuple):
    """A text that a solution runs on, with the answers that are expected for it."""

    kind: CaseKind
    name: str
    """An example's number, or a named input's name. Any other input has none."""
    text: str
    expected: Mapping[int, str] = {}
    params: Mapping[str, Any] = {}
    guessed: frozenset[int] = frozenset()
    """The parts for which an example was taken from the page, and has not been confirmed."""
    recorded: frozenset[int] = frozenset()
    """The parts whose expected answer is only an earlier run's, and not one that won a star."""
    path: Path | None = None
    """The file that an input was read from. A script gets its very bytes."""
    is_own: bool = False
    """Whether it is the day's own input, the one whose answers can be submitted."""
    only_part: int | None = None
    """The part that a shrunk input was made for. It may make no sense to the other."""
    skip: bool = False
    """Whether it is an example that does not apply, which is kept but not run."""

    @property
    def label(self) -> str:
        """The name that is shown: `example 1`, `input` or `input joe`."""
        return f"{self.kind} {self.name}".rstrip()

    @property
    def is_example(self) -> bool:
        return self.kind == CaseKind.EXAMPLE

    @property
    def is_experiment(self) -> bool:
        """Whether it is an input under `--param`, whose answer is not the puzzle's."""
        return bool(self.params) and not self.is_example

    @property
    def is_unanswered(self) -> bool:
        """Whether it is an example with no answer, which is run but cannot fail."""
        return self.is_example and not self.expected

    def is_unverified(self, part: int | None) -> bool:
        """Return whether nobody has confirmed that the text is valid for the part."""
        return part in self.guessed or self.is_unanswered or self.only_part is not None

    def runs(self, part: int) -> bool:
        """Return whether to run the part. An example with answers runs only their parts."""
        if self.is_unanswered:
            return bool(self.text)
        return part in self.expected if self.is_example else self.only_part in (None, part)

    def has_star(self, part: int) -> bool:
        return self.is_own and part in self.expected and part not in self.recorded


class Answer(NamedTuple):
    """A part's answer, as the text that would be submitted."""

    text: str
    art: str | None = None
    """The drawing, if it was one. `text` is then its letters, or the drawing if unreadable."""


def answer_of(value: object) -> Answer:
    """Return the value as an answer. Raises NotAnAnswer unless it is text or a whole number."""
    text = text_of(value).replace("\r\n", "\n")
    if "\n" not in text.strip():
        return Answer(text.strip())

    from aoc.core.ocr import read_either_way

    art = "\n".join(row.rstrip() for row in text.split("\n")).strip("\n")
    return Answer(*read_either_way(art) or (art, art))
