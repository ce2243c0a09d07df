"""The shapes that a puzzle input is made of, and the members that each can lose."""

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol


class Members:
    """The numbers of the blocks, lines, rows, columns or items that a shape still has."""

    def __init__(self, count: int, fixed: Collection[int] = (), fewest: int = 1) -> None:
        self.kept = list(range(count))
        self.fixed = frozenset(fixed)
        """Those that are never cut, such as a heading or a wall."""
        self.fewest = fewest


class Shape(Protocol):
    def text(self) -> str:
        """What is left of it."""

    def members(self) -> Iterator[Members]:
        """All that can be cut in it, the coarsest first. What is cut meanwhile is passed over."""


class Whole:
    """A text that has nothing to lose."""

    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text

    def members(self) -> Iterator[Members]:
        return iter(())


class Series:
    """Shapes with a separator between them: blocks, lines, or the items of a list.

    `labels` stay in their places, so that `Card 1:` begins the first line whichever is cut.
    """

    def __init__(
        self, shapes: Sequence[Shape], separator: str, own: Members, labels: Sequence[str] = ()
    ) -> None:
        self._shapes, self._separator, self._own, self._labels = shapes, separator, own, labels

    def text(self) -> str:
        texts = [self._shapes[number].text() for number in self._own.kept]
        for place, label in enumerate(self._labels[: len(texts)]):
            texts[place] = label + texts[place]
        return self._separator.join(texts)

    def members(self) -> Iterator[Members]:
        yield self._own
        for number in self._own.kept:
            yield from self._shapes[number].members()


class Grid:
    """A rectangle of characters, which loses whole rows and whole columns."""

    def __init__(self, cells: Sequence[str], rows: Members, columns: Members) -> None:
        self._cells, self._rows, self._columns = cells, rows, columns

    def text(self) -> str:
        rows = (self._cells[number] for number in self._rows.kept)
        return "\n".join("".join(row[column] for column in self._columns.kept) for row in rows)

    def members(self) -> Iterator[Members]:
        yield self._rows
        yield self._columns
