"""Finding a known answer in a script's output, and the values there that could be an answer."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from aoc.compat.stdout.labelled import labelled_answers, mentions_in
from aoc.compat.stdout.unlabelled import statements_in
from aoc.compat.stdout.values import (
    LONGEST_LINE,
    is_row_of_pixels,
    letters_in,
    pieces_of,
    values_in,
    without_noise,
)

_MAX_PLACES = 12
_MAX_VALUES_OFFERED, _MAX_PIECES_OFFERED_FROM = 5, 200
_MAX_REPEATS = 2
"""The number of times that a wording may come before its lines are taken for a loop's."""
_BEFORE = r"(?<![A-Za-z0-9_])(?<!\d\.)(?<!^-)(?<!\W-)"
_AFTER = r"(?![A-Za-z0-9_]|\.\d*[1-9])"
_THOUSANDS_SEPARATORS = ",._' \xa0\u202f"


class Place(NamedTuple):
    """The position of an answer in a text."""

    text: str
    start: int
    end: int
    join: str | None = None
    """The separator for its pieces, if it is not written as the site wants it."""

    @property
    def value(self) -> str:
        return self.text[self.start : self.end]

    @property
    def line_start(self) -> int:
        return self.text.rfind("\n", 0, self.start) + 1

    @property
    def left(self) -> str:
        """The rest of its line before it."""
        return self.text[self.line_start : self.start]

    @property
    def right(self) -> str:
        """The rest of its line after it."""
        end = self.text.find("\n", self.end)
        return self.text[self.end : end if end >= 0 else None]

    @property
    def line(self) -> str:
        return (self.left + self.value + self.right).strip().partition("\n")[0]


class Value(NamedTuple):
    """A value that a script printed, with its line."""

    text: str
    line: str


def places_of(answer: str, part: int, text: str) -> list[Place]:
    """Return where the text gives the answer, in any usual spelling. The likeliest come first."""
    found = [
        Place(text, *match.span(), join)
        for spelling, join in _spellings(answer)
        for match in re.finditer(_BEFORE + spelling + _AFTER, text, re.M)
    ]
    found.sort(key=lambda place: place.start)
    found = [*found[:_MAX_PLACES], *found[_MAX_PLACES:][-_MAX_PLACES:], *_drawings(answer, text)]
    repeats = _repeats(text.split("\n")) if len(found) > 1 else Counter()

    def merit(place: Place) -> tuple[bool, bool, bool, int]:
        names_part = any(each.part == part for each in mentions_in([place.left]))
        is_single = repeats[_wording(place.line)] <= _MAX_REPEATS
        is_item = re.search(r"\w,$", place.left) or re.match(r",\w", place.right)
        return names_part, is_single, not is_item, place.start

    return sorted(found, key=merit, reverse=True)[:_MAX_PLACES]


def last_values(text: str) -> list[Value]:
    """Return the last few distinct values in the text, in the order in which they were printed."""
    values: dict[str, Value] = {}
    for piece in reversed(pieces_of(text)[-_MAX_PIECES_OFFERED_FROM:]):
        for value in reversed(_values_in(piece)):
            values.setdefault(value, Value(value, piece.strip().partition("\n")[0]))
    return list(values.values())[:_MAX_VALUES_OFFERED][::-1]


def labelled_value(part: int, text: str) -> Value | None:
    """Return the one value that the text labels as this part's, if it does."""
    said = labelled_answers(pieces_of(text)).get(part)
    return Value(said.values[0], said.line) if said and said.values else None


def rival_for(answer: str, part: int, text: str, others_answer: str) -> str | None:
    """Return a line that may give the part a wrong answer, in a text that has the other's right.

    With none, the text seems to leave this part out.
    """
    theirs = {place.line for place in places_of(others_answer, 3 - part, text)}
    if (labelled := labelled_value(part, text)) and labelled.text != others_answer:
        return labelled.line
    pieces = pieces_of(text)
    repeats, their_wordings = _repeats(pieces), set(map(_wording, theirs))
    giving_theirs = [piece.strip() for piece in pieces if piece.strip() in theirs]
    wordings = list(map(_wording, giving_theirs))
    if len(wordings) > len(set(wordings)):  # as after copying one part's line for the other
        return giving_theirs[-1]
    # Part 1 is often edited away, but a part 2 that was never written prints nothing at all.
    if part == 2 and theirs:
        for piece in takewhile(lambda piece: piece.strip() not in theirs, reversed(pieces)):
            if "\n" in piece or _values_in(piece):
                return piece.strip().partition("\n")[0]
    for statement in reversed(statements_in(pieces)):
        wording = _wording(statement.line)
        if not statement.values or repeats[wording] > _MAX_REPEATS:
            continue
        value = next((each for each in statement.values if each != others_answer), None)
        if value is None or (statement.line in theirs and len(statement.values) == 1):
            continue
        is_alike = value.isdigit() == answer.isdigit() and abs(len(value) - len(answer)) <= 1
        if is_alike or wording in their_wordings:
            return statement.line
    return None


def _spellings(answer: str) -> Iterator[tuple[str, str | None]]:
    """Yield a regular expression for each way to print the answer, and the join that undoes it."""
    yield re.escape(answer), None
    if re.fullmatch(r"-?\d{4,}", answer):
        groups = f"{int(answer):,}".split(",")
        yield f"[{_THOUSANDS_SEPARATORS}]".join(groups), ""
    if "," in answer:
        yield r"(?!,\w)[^\w\n]{1,4}?".join(map(re.escape, answer.split(","))), ","
    elif len(answer) > 3 and answer.isalnum():
        yield r"[^\w\n]{1,4}".join(answer), ""


def _drawings(answer: str, text: str) -> Iterator[Place]:
    """Yield the drawings that spell the answer."""
    if not (answer.isalpha() and answer.isupper()):
        return
    start, lines = 0, text.splitlines(keepends=True)
    for is_drawn, rows in groupby(lines, lambda line: is_row_of_pixels(line.rstrip("\n"))):
        block = "".join(rows)
        if is_drawn and letters_in(block.rstrip("\n")) == answer:
            yield Place(text, start, start + len(block.rstrip("\n")))
        start += len(block)


def _values_in(piece: str) -> list[str]:
    if "\n" in piece:
        return list(filter(None, [letters_in(piece)]))
    if len(piece) > LONGEST_LINE:
        return []
    mentions = mentions_in([piece])
    rest = without_noise(" ".join(each.after for each in mentions) if mentions else piece)
    numbers = re.findall(r"(?<![\w.])-?\d+(?:,\d+)*(?!\w|\.\d*[1-9])", rest)
    return numbers or [value for value in values_in(rest) if value and " " not in value]


def _wording(line: str) -> str:
    return re.sub(r"[\d\s.-]+", "", line)


def _repeats(lines: list[str]) -> Counter[str]:
    return Counter(_wording(line[:LONGEST_LINE]) for line in lines if line.strip())
