"""Cutting members out of a text for as long as a predicate holds."""

from collections.abc import Callable
from hashlib import sha256

from aoc.shrink.structure import Members, structure_of


def shrink(text: str, holds: Callable[[str], bool]) -> str:
    """A text on which `holds` is still true, and of which no single member can be cut.

    `holds` must be true of `text`. It is never asked about a blank text, nor twice about the same
    one. Each text that it accepts is the shortest so far, so it may raise to stop the search.
    """
    shape = structure_of(text)
    refused: set[bytes] = set()

    def still_holds() -> bool:
        nonlocal text
        candidate = shape.text().rstrip("\n")
        key = sha256(candidate.encode()).digest()
        if key in refused or not candidate.strip() or len(candidate) >= len(text):
            return False
        if not holds(candidate):
            refused.add(key)
            return False
        text = candidate
        return True

    before = None
    while text != before:  # a cut of columns may free a row, and so on
        before = text
        for members in shape.members():
            _cut(members, still_holds)
    return text


def _cut(members: Members, still_holds: Callable[[], bool]) -> None:
    """Try to do without halves, then quarters, and so on down to single members."""

    def loose() -> list[int]:
        return [number for number in members.kept if number not in members.fixed]

    def does_without(numbers: set[int]) -> bool:
        before = members.kept
        members.kept = [number for number in before if number not in numbers]
        if len(members.kept) >= members.fewest and still_holds():
            return True
        members.kept = before
        return False

    size = len(loose())
    while size:
        size = (min(size, len(loose())) + 1) // 2
        # From the end, since later lines tend to depend on earlier ones.
        numbers = loose()
        for end in range(len(numbers), 0, -size or -1):
            does_without(set(numbers[max(0, end - size) : end]))
        if size == 1:
            return
