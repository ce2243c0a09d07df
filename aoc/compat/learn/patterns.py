"""Making regular expressions that describe a place in a script's output, and not its value.

An expression must hold on any other input. So it keeps only the words that the script's own source
has, stands for every number and time, and counts lines only where words do not tell them apart.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from aoc.compat.learn.places import Place
from aoc.compat.stdout.labelled import names_a_part
from aoc.compat.stdout.reader import last_match
from aoc.compat.stdout.values import time_spans

_TOKEN = re.compile(
    r"(?P<number>(?:(?<!\w)-)?\d+(?:\.\d+)?)|(?P<word>[^\W\d]+)|(?P<space>\s+)|(\S)\4{2,}|\S"
)
_MAX_WORDS, _MAX_VALUES, _MAX_CONTEXT = 4, 3, 200
_MAX_COUNTED = 2
_ANYTHING = r"[\s\S]*?"


class _Kind(Enum):
    WORD = auto()
    VALUE = auto()
    """Something that may differ from run to run."""
    SIGN = auto()


class _Piece(NamedTuple):
    regex: str
    kind: _Kind


_END = _Piece("$", _Kind.SIGN)


class Vocabulary(NamedTuple):
    """What tells a script's fixed words from those that come of its input."""

    source: str
    input: str
    answers: tuple[str, ...]

    def is_fixed(self, word: str) -> bool:
        if word in self.answers:
            return False
        if word.lower() in self.source.lower():
            return True
        # A library's own words, such as a logger's, are in neither.
        return len(word) > 2 and word not in self.input and not word.islower()


def patterns_for(place: Place, vocabulary: Vocabulary) -> Iterator[str]:
    """Yield expressions whose last match in the text is this place, the most readable first."""
    lines = list(dict.fromkeys(_line_patterns(place, vocabulary)))
    spans = {line: [each.span(1) for each in re.finditer(line, place.text, re.M)] for line in lines}
    span = place.start, place.end
    lines = [line for line in lines if span in spans[line]]
    yield from (line for line in lines if len(spans[line]) == 1)
    for pattern in _beside_neighbours(place, lines, vocabulary):
        matches = [each.span(1) for each in re.finditer(pattern, place.text, re.M)]
        if matches == [span]:
            yield pattern
    # The line with the fewest lookalikes leaves the least to counting.
    for line in sorted(lines, key=lambda line: len(spans[line])):
        is_debug = [place.text[start:end] not in vocabulary.answers for start, end in spans[line]]
        index = spans[line].index(span)
        for pattern in _by_position(line, is_debug[:index], is_debug[index + 1 :]):
            if (match := last_match(pattern, place.text)) and match.span(1) == span:
                yield pattern


def _line_patterns(place: Place, vocabulary: Vocabulary) -> Iterator[str]:
    """Yield expressions for the place that look no further than its own line."""
    if "\n" in place.value:
        signs = _escaped("".join(sorted(set(place.value) - {"\n"}))).replace("-", r"\-")
        yield rf"^((?:[{signs}]+\n){{5,}}[{signs}]+)$"
        return
    left = _pieces(place.left[-_MAX_CONTEXT:], vocabulary)
    right = _pieces_after(place, vocabulary)
    value = _value_pattern(place)
    # A value that could end anywhere needs what follows it, and the line's end is never clutter.
    if right and (value.endswith("?)") or right == [_END]):
        value += right.pop(0).regex
    words_before = _joined(_first_words(left[::-1], _MAX_WORDS)[::-1])
    words_after = _joined(_first_words(right, 2))
    values_before, values_after = _count(left, _Kind.VALUE), _count(right, _Kind.VALUE)
    start = "^" + re.sub(r"^ \+?", " *", _joined(left))
    has_start = len(place.left) <= _MAX_CONTEXT and values_before <= _MAX_VALUES
    has_end = values_after <= _MAX_VALUES and (value.endswith("$") or right[-1:] == [_END])
    signs = _joined(list(takewhile(lambda piece: piece.kind == _Kind.SIGN, left[::-1]))[1::-1])
    # With nothing before it, a value would be tried from every character of a long line.
    whole_value = value.replace(r"(-?\d+", r"(-?\b\d+").replace(r"(\w+", r"\b(\w+")
    may_lead = whole_value != value
    from_start = start + value
    from_end = (signs + value if signs else whole_value) + _joined(right)
    has_end = has_end and (bool(signs) or may_lead)
    # Among many values, as in a list, the count may vary. So count from the nearer end.
    is_nearer_end = values_before > max(1, values_after)
    candidates = [
        (
            from_start,
            has_start and not values_before and 0 < _count(left, _Kind.WORD) <= _MAX_WORDS,
        ),
        (words_before + value, words_before),
        (words_before + value + words_after, words_before and words_after),
        (whole_value + words_after, may_lead and words_after),
        (from_end, has_end and is_nearer_end),
        (from_start, has_start and place.left.strip() and values_after > 1),
        (from_start + words_after, has_start and words_after),
        (from_start + _joined(right), has_start and values_after <= _MAX_VALUES),
        (from_start, has_start),
        (from_end, has_end),
    ]
    yield from (pattern for pattern, applies in candidates if applies)


def _pieces_after(place: Place, vocabulary: Vocabulary) -> list[_Piece]:
    """Return the rest of the line with its end, or up to a time, which may be written any way."""
    if times := time_spans(place.right):
        return _pieces(re.sub(r"\W*$", "", place.right[: times[0][0]]), vocabulary)
    pieces = _pieces(place.right[:_MAX_CONTEXT], vocabulary)
    return pieces if len(place.right) > _MAX_CONTEXT else [*pieces, _END]


def _value_pattern(place: Place) -> str:
    value, follower = place.value, place.right[:1]
    if place.join is None and re.fullmatch(r"-?\d+", value):
        return r"(-?\d+)"
    if place.join == "" and re.fullmatch(r"-?\d{1,3}(\D\d{3})+", value):
        return rf"(-?\d+(?:{_escaped(value[-4])}\d{{3}})*)"
    if place.join is not None:
        return "(.+?)" if follower else "(.+)"
    if re.fullmatch(r"\w+", value):
        return r"(\w+)"
    if re.fullmatch(r"[\w,-]+", value) and follower != ",":
        return r"([\w,-]+)"
    return r"(\S+)" if not follower.strip() else r"(\S+?)"


def _beside_neighbours(place: Place, lines: list[str], vocabulary: Vocabulary) -> Iterator[str]:
    """Yield the expressions for the whole line, tied to the words on the line above or below."""
    above = place.text[: place.line_start].rstrip("\n").rpartition("\n")[2]
    below = place.text[place.end + len(place.right) :].lstrip("\n").partition("\n")[0]
    heading, sequel = (_opening(each, vocabulary) for each in (above, below))
    for line in (line for line in lines if line.startswith("^")):
        if heading:
            yield rf"^{heading}.*\n+{line[1:]}"
        if sequel:
            yield line.removesuffix("$") + (r"\n+" if line.endswith("$") else r".*\n+") + sequel


def _opening(line: str, vocabulary: Vocabulary) -> str:
    """Return an expression for a line's first words, if it has no value. A loop's line has one."""
    pieces = _pieces(line[:_MAX_CONTEXT], vocabulary)
    if _count(pieces, _Kind.VALUE):
        return ""
    return _joined(_first_words(pieces, _MAX_WORDS))


def _by_position(line: str, before: list[bool], after: list[bool]) -> Iterator[str]:
    """Yield an expression that picks one of several lines alike, by counting from an end.

    `before` and `after` say of each of the others whether it is debug output, and no answer. Since
    another input may have more or less of that, the count goes past none of it if it can.
    """
    alike = re.sub(r"(?<!\\)\((?!\?)", "(?:", line)
    alike = _ANYTHING + alike.replace(r"(?:-?\d+)", r"-?\d+").replace(r"(?:\w+)", r"\w+")
    from_end = f"{line}(?={alike * len(after)})" if after else line
    if not any(after) and len(after) <= _MAX_COUNTED:
        yield from_end
    elif not any(before) and len(before) <= _MAX_COUNTED:
        yield rf"\A{alike * len(before)}{_ANYTHING}{line}"
    elif sum(before + after) <= _MAX_COUNTED and len(after) <= _MAX_COUNTED:
        yield from_end  # so few are no loop's


def _pieces(text: str, vocabulary: Vocabulary) -> list[_Piece]:
    """Return the text's tokens, each as an expression that fits it on any input."""
    pieces: list[_Piece] = []
    done = 0
    for start, end in [*time_spans(text), (len(text), len(text))]:
        pieces += [_piece(each, vocabulary) for each in _TOKEN.finditer(text, done, start)]
        if end > start:
            pieces.append(_Piece(".+?", _Kind.VALUE))
        done = end
    return pieces


def _piece(token: re.Match[str], vocabulary: Vocabulary) -> _Piece:
    text = token[0]
    if token["number"]:
        phrase = re.search(r"[^\W\d]+\W?$", token.string[: token.start()])
        labelled = f"{phrase[0]}{text}" if phrase else ""
        is_label = text in ("1", "2") and names_a_part(labelled)
        is_constant = phrase and labelled in vocabulary.source and text not in vocabulary.answers
        if is_label or is_constant:
            return _Piece(_escaped(text), _Kind.WORD)
        return _Piece(r"-?[\d.]+" if "." in text else r"-?\d+", _Kind.VALUE)
    if token["word"]:
        is_fixed = vocabulary.is_fixed(text)
        return _Piece(text, _Kind.WORD) if is_fixed else _Piece(r"\w+", _Kind.VALUE)
    if token["space"]:
        return _Piece(
            text if text == " " else r"\t+" if text == "\t" else _spaces(text), _Kind.SIGN
        )
    return _Piece(_escaped(text[0]) + ("+" if len(text) > 1 else ""), _Kind.SIGN)


def _spaces(text: str) -> str:
    return r"\s+" if text.strip(" ") else " +"


def _first_words(pieces: list[_Piece], count: int) -> list[_Piece]:
    """Return the pieces up to the last of the first few words, stopping at any value."""
    kept, words = 0, 0
    for number, piece in enumerate(pieces, start=1):
        if piece.kind == _Kind.VALUE or words == count:
            break
        if piece.kind == _Kind.WORD:
            kept, words = number, words + 1
    return pieces[:kept]


def _count(pieces: list[_Piece], kind: _Kind) -> int:
    return sum(piece.kind == kind for piece in pieces)


def _joined(pieces: list[_Piece]) -> str:
    return "".join(piece.regex for piece in pieces)


def _escaped(text: str) -> str:
    """Escape only what must be. A quote becomes a dot, so that TOML needs no escapes either."""
    escaped = re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)
    return "".join(sign if sign.isprintable() and sign != "'" else "." for sign in escaped)
