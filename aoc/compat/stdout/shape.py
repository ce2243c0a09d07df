"""The shape of an output, by which a rule can tell that it still reads what it was learnt from.

The shape is the wordings of the output's lines, so it is the same on another input. But if the
answer has rivals, nothing shows that the rule picks the right one anywhere else. The answer itself
is then part of the shape.
"""

import re
from binascii import crc32
from typing import NamedTuple

from aoc.compat.stdout.labelled import mentions_in
from aoc.compat.stdout.reader import Printout, Reading, captured, matches_of
from aoc.compat.stdout.values import LONGEST_LINE, letters_in, pieces_of, without_noise

_MAX_PIECES = 2000
"""The number of pieces at the end of the output that make up its shape."""
_WORD = re.compile(r"[^\W\d]+")


class Shape(NamedTuple):
    """A fingerprint of how an output is worded, and what a rule could mistake for the answer."""

    fingerprint: str
    rivals: list[str]
    """The other lines that are worded like the answer's, or else the rule's other matches."""


def shape_of(printout: Printout, reading: Reading) -> Shape:
    """Return the shape of an output in which a rule has read an answer."""
    answer, line, rule = reading.answer, reading.line or "", reading.rule
    assert answer is not None
    assert rule is not None
    text, own_words = printout.text_for(rule), set(_WORD.findall(printout.source.lower()))
    pieces = (piece.strip() for piece in pieces_of(text)[-_MAX_PIECES:] if "\n" not in piece)
    wordings = {each: _wording(each, answer.text, own_words) for each in dict.fromkeys(pieces)}
    values = [captured(match).strip() for match in matches_of(rule.pattern or "", text)]
    if answer.art:  # Of an animation's frames, only those that spell something are rivals.
        rivals = [each for each in map(letters_in, values) if each and each != answer.text]
    else:
        ours = _wording(line, answer.text, own_words)
        alike = (each for each, wording in wordings.items() if wording == ours)
        rivals = [each for each in alike if without_noise(each) != without_noise(line)]
        rivals = rivals or [value for value in values if value != values[-1]]
    # Where words do not set the answer off, its place depends on how many values its line has.
    values_in_line = len(re.findall(r"\d+", without_noise(line).replace(answer.text, "0")))
    facts: list[object] = [
        *dict.fromkeys(filter(None, wordings.values())),
        0 if answer.art else values_in_line,
    ]
    facts.append(answer.text if rivals else "")
    return Shape(f"{crc32(ascii(facts).encode()):08x}", rivals)


def _wording(line: str, answer: str, own_words: set[str]) -> tuple[object, ...]:
    """Return what stays of a line on any input: its parts, the source's own words, and its signs.

    A line of nothing but signs or a time has no wording.
    """
    line = line[:LONGEST_LINE]
    parts = [mention.part for mention in mentions_in([line])]
    text = without_noise(line).replace(answer, "0")
    if not re.search(r"\w", text):
        return ()
    words = [word for word in _WORD.findall(text.lower()) if word in own_words]
    return (*parts, *dict.fromkeys(words), *sorted(set(re.findall(r"[^\w\s-]", text))))
