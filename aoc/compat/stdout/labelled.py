"""Reading answers from lines that name their part, such as `Part 1: 55`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from aoc.compat.stdout.unlabelled import Statement, one_answer, statements_in
from aoc.compat.stdout.values import (
    EXAMPLE_WORD,
    FINISHED_WORD,
    LONGEST_LINE,
    has_timing,
    is_row_of_pixels,
    letters_in,
    lone_value,
    values_in,
    without_noise,
)

LABEL, HEADING = "label", "heading"
_MARK = r"(?:0?[12]|one|two|ii?|[ab])"
_LABEL = re.compile(
    rf"(?<![a-z])(?:(?P<sure>(?:part(?:ie|e)?|teil|deel)[ _#.(-]*{_MARK}"
    r"|(?:first|second|1st|2nd) (?:part|star|half|answer|solution|puzzle))"
    r"|(?:p|pt|star|puzzle|task|problem|question|answer|ans|solution|sol|result|res)"
    rf"[ _#.-]*{_MARK}|day ?\d\d?(?:[ab]|[.-][12])|silver|gold|^#?[12ab](?=[:).] ))"
    r"(?![a-z0-9]|[.,]\d)",
    re.I,
)
_MAY_HAVE_LABEL = re.compile(
    r"par|teil|deel|first|second|1st|2nd|\bp|_p|star|task|quest|ans|sol|res|day|silver|gold|^#?.[:).]"
)
"""A quicker test than `_LABEL`, which rules out most lines of debug output."""
_FIRST = re.compile(r"^(?:first|1st|silver)|(?:1|one|a|(?<!i)i)$", re.I)
_NOTHING = re.compile(r"\W*(?:none|null|todo|tbd|n/a|unsolved|not \w+(?: yet)?|\?+)\W*", re.I)
_ASIDE = re.compile(r"\((?:expected|should be|was|test|sample|example)\b[^)]*\d[^)]*\)", re.I)
_PLAIN_WORDS = ("the", "my", "final", "answer", "solution", "result", "to", "for", "of", "is")
_INPUT_WORD = re.compile(r"input|real|actual|puzzle|full", re.I)


class Mention(NamedTuple):
    """A label that names a part, with the rest of its line up to any next label."""

    part: int
    position: int
    label: str
    before: str
    after: str
    is_sure: bool
    """Whether the label can only name a part. `p1` or `gold` may mean something else."""


def labelled_answers(pieces: list[str]) -> dict[int, Statement]:
    """Return the last that the output says about each part, leaving out an example's results."""
    mentions = mentions_in(pieces)
    ends = [each.position for each in mentions[1:]] + [len(pieces)]
    found: dict[int, Statement] = {}
    places: dict[int, int] = {}
    plain_parts: set[int] = set()
    for mention, end in list(zip(mentions, ends, strict=False))[-100:]:
        said = _said(mention, pieces[mention.position], pieces[mention.position + 1 : end])
        if said is None:
            continue
        earlier = found.get(mention.part)
        is_unclear_heading = said.extraction == HEADING and len(said.values) > 1
        if is_unclear_heading and earlier and earlier.extraction == LABEL:
            continue
        if _is_plain_statement(mention, said):
            plain_parts.add(mention.part)
        elif mention.part in plain_parts and said.extraction == LABEL and _has_words(mention, said):
            continue  # as `Time for part 1: 12` after `Part 1: 50`
        if earlier and _turns_to_example(pieces[places[mention.part] : mention.position]):
            said = said._replace(values=tuple(dict.fromkeys(earlier.values + said.values)))
        found[mention.part], places[mention.part] = said, mention.position
    return found


def mentions_in(pieces: list[str]) -> list[Mention]:
    """Return the labels that name a part. Short ones count only where there are no others."""
    mentions = _all_mentions(tuple(pieces))
    return [each for each in mentions if each.is_sure] or _credible(mentions)


def mentions_of(part: int, pieces: list[str]) -> list[Mention]:
    """Return the part's labels that are not an example's, with any line such as `p1: 50`."""
    short = [
        each
        for each in _all_mentions(tuple(pieces))
        if len(each.label) > 1 and not (each.is_sure or each.before.strip())
        if re.fullmatch(r" *[:=] *\w+", each.after)
    ]
    mentions = sorted({*mentions_in(pieces), *short}, key=lambda each: each.position)
    return [each for each in mentions if each.part == part and not _is_about_example(each)]


def _is_about_example(mention: Mention) -> bool:
    """Return whether the mention's own line says that it is about an example."""
    clause = re.split(r"[!|]|\. ", mention.before)[-1]
    after = _ASIDE.sub("", mention.after)
    wording = re.split(r"\d", after)[0] + "".join(re.findall(r"\(\D*\)", after))
    return bool(EXAMPLE_WORD.search(clause) or EXAMPLE_WORD.search(wording))


def is_plain(wording: str) -> bool:
    """Return whether the words say no more than "the answer is"."""
    return all(word in _PLAIN_WORDS for word in re.findall(r"\w+", wording.lower()))


def without_labelled(pieces: list[str], found: dict[int, Statement]) -> list[str]:
    """Return the pieces that neither name a part nor hold its answer."""
    lines = {said.line.strip() for said in found.values()}
    named = {each.position for each in _all_mentions(tuple(pieces)) if each.is_sure}
    return [each for n, each in enumerate(pieces) if n not in named and each.strip() not in lines]


def names_a_part(piece: str) -> bool:
    return any(mention.is_sure for mention in _mentions(piece, 0))


def is_heading(line: str) -> bool:
    """Return whether the line names a part and gives no value."""
    return any(not values_in(without_noise(mention.after)) for mention in _mentions(line, 0))


def _is_plain_statement(mention: Mention, said: Statement) -> bool:
    is_number = len(said.values) == 1 and said.values[0].isdigit()
    return is_number and said.values[0] in mention.after and not _has_words(mention, said)


def _has_words(mention: Mention, said: Statement) -> bool:
    """Return whether the mention says more than that the answer is its value."""
    rest = mention.after.replace(said.values[0], "") if said.values else ""
    return not is_plain(without_noise(f"{mention.before} {rest}"))


@lru_cache(maxsize=4)
def _all_mentions(pieces: tuple[str, ...]) -> list[Mention]:
    """Return every label in the pieces. One output is gone through for several questions."""
    return [each for place, piece in enumerate(pieces) for each in _mentions(piece, place)]


def _mentions(piece: str, position: int) -> Iterator[Mention]:
    if len(piece) > LONGEST_LINE or "\n" in piece or not _MAY_HAVE_LABEL.search(piece.lower()):
        return
    labels = list(_LABEL.finditer(piece))
    labels = [label for label in labels if label["sure"]] or labels
    for number, label in enumerate(labels):
        end = labels[number + 1].start() if number + 1 < len(labels) else len(piece)
        part = 1 if _FIRST.search(label[0]) else 2
        before, after = piece[: labels[0].start()], piece[label.end() : end]
        yield Mention(part, position, label[0], before, after, bool(label["sure"]))


def _credible(mentions: list[Mention]) -> list[Mention]:
    """Return the short labels that state one value, unless they seem to come from a loop."""
    stating = [
        each
        for each in mentions[:20]
        if not re.search(r"\d", without_noise(each.before))
        and re.match(r"\s*[:=).>-]|\s+\S+$|\s+(?:is|answer|result|solution)\b", each.after)
    ]
    # `1:` or `a:` begins a line in many a listing, so it takes just one of each.
    listed = sum(not each.before and each.after[:2] in (": ", ") ", ". ") for each in stating)
    return [] if len(mentions) > 8 or listed > 4 else stating


def _said(mention: Mention, piece: str, following: list[str]) -> Statement | None:
    """Return what the mention says of the part's answer, or None if it is about something else."""
    line = piece.strip()
    after = _ASIDE.sub("", mention.after)
    if _is_about_example(mention):
        return None
    if _NOTHING.fullmatch(after):
        return Statement(line, LABEL)
    first_row = after.removeprefix(":").removeprefix(" ")
    if is_row_of_pixels(first_row) and letters_in(art := "\n".join([first_row, *following[:5]])):
        return Statement(line, LABEL, (art,))
    rest = without_noise(after)
    stated = re.sub(r"^(?:[\s:=,)\]>*]|(?<![\s:=])\.|[-.](?!\d))+|[\s,;|]+$", "", rest)
    values = values_in(stated)
    if values == [stated] and stated.islower() and not re.search(r"[:=>]", rest):
        values = []  # as in `Part 1 begins`
    if not values and (leading := re.match(r"\s*(\S+)\s", without_noise(mention.before) + " ")):
        value = lone_value(leading[1])
        if value and value.isdigit() and not re.fullmatch(r"20[12]\d|\d\d?", value):
            values = [value]  # as in `1234 is the answer to part 1`
    if stated.endswith(("?", ":")):
        return _under_heading(following)
    if values:
        # In `Part 2 - 500 rounds` with a number below it, either may be the answer.
        is_sentence = not lone_value(stated) and not re.search("[:=]", stated)
        below = [lone_value(each.strip()) or "" for each in following[:1] if is_sentence]
        return Statement(line, LABEL, (*values, *filter(None, below)))
    if FINISHED_WORD.search(line):
        return None
    doubt = Statement(line, HEADING, (line, ""))
    if has_timing(after):  # some puzzles ask for a number of seconds
        return doubt if re.search(r"(?:[:=]|takes|after) *\d+ seconds", after) else None
    return _under_heading(following) or (doubt if re.match(r"\s*:.*\w", rest) else None)


def _under_heading(pieces: list[str]) -> Statement | None:
    statements = statements_in(pieces)
    if not statements:
        return None
    last = statements[-1]
    if one_answer(statements):
        return last._replace(extraction=LABEL if len(statements) == 1 else HEADING)
    if len(statements) == 1 and "\n" in last.line:  # letters of a font that is not known
        return Statement(last.line, LABEL, (last.line,))
    return Statement(last.line, HEADING, (last.line, ""))


def _turns_to_example(pieces: list[str]) -> bool:
    """Return whether the last heading among the pieces says that an example's results follow."""
    for piece in reversed(pieces[-50:]):
        if len(piece) <= LONGEST_LINE and not _LABEL.search(piece):
            if EXAMPLE_WORD.search(piece):
                return not FINISHED_WORD.search(piece)
            if _INPUT_WORD.search(piece):
                return False
    return False
