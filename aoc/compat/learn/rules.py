"""Making the rule that reads a known answer from a run's output, and testing it where possible.

A rule's regular expression describes the answer's place and not its value, since it must hold on
any other input. So it keeps only the words that the script's own source has, stands for every
number and time, and counts lines only where words do not tell them apart.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice, takewhile
from typing import NamedTuple

from aoc.compat.learn.places import Place, labelled_value, places_of
from aoc.compat.learn.trials import Setup, Trial, Trials
from aoc.compat.stdout.certainty import doubt_about
from aoc.compat.stdout.labelled import names_a_part
from aoc.compat.stdout.reader import Printout, Rule, matches_of, read_answers, read_by_rule
from aoc.compat.stdout.shape import shape_of
from aoc.compat.stdout.values import time_spans
from aoc.core.case import Case
from aoc.core.files import loose_text_of
from aoc.workspace.settings import STDERR

_MAX_CANDIDATES = 40
_MAX_NOTE_LENGTH = 100_000
_TOKEN = re.compile(
    r"(?P<number>(?:(?<!\w)-)?\d+(?:\.\d+)?)|(?P<word>[^\W\d]+)|(?P<space>\s+)|(\S)\4{2,}|\S"
)
_MAX_WORDS, _MAX_VALUES, _MAX_CONTEXT = 4, 3, 200
_MAX_COUNTED = 2
_LOG_LEVELS = ("DEBUG", "INFO", "SUCCESS", "WARNING", "ERROR", "CRITICAL")
_ANYTHING = r"[\s\S]*?"


def with_shape(rule: Rule, printout: Printout) -> Rule:
    """Return the rule with the shape of the output in which it reads an answer."""
    shape = shape_of(printout, read_by_rule(printout, 1, rule))
    return rule._replace(shape=shape.fingerprint)


def rule_for(
    trials: Trials, setup: Setup, part: int, answers: Mapping[int, str], examples: Sequence[Case]
) -> Rule | None:
    """Return the most readable rule that gives the part's answer, or None if none can be trusted.

    A rule that the examples confirm goes before any other.
    """
    trial, answer = trials.run(setup, part), answers[part]
    if trial is None:
        return None
    places = dict(islice(_candidates(trial, part, answers, setup.case.text), _MAX_CANDIDATES))
    usable = [case for case in examples if part in case.expected] if places else []
    runs = [(run, case) for case in usable if (run := trials.run(setup, part, case))]
    runs = [(run, case) for run, case in runs if run.job.has_succeeded and run.has_read]
    checks = [(run.printout, case.expected[part]) for run, case in runs]
    passes = {rule: sum(_read(out, rule) == right for out, right in checks) for rule in places}
    if any(passes.values()):
        return max(places, key=passes.__getitem__)
    if is_short(answer):
        labelled = labelled_value(part, trial.printout.stdout)
        if checks or (labelled and labelled.text not in answers.values()):
            return None
    rules = list(places)
    if _states_another_answer(trial, part, answers):
        # Then the solution is wrong, even if its debug output passes through the right value.
        rules = [rule for rule in rules if names_a_part(places[rule].left)]
    if rules and not trial.program.holds_input and _is_written_down(answer, trial):
        other = trials.run(setup, part, _half_of(setup.case))
        rules = [rule for rule in rules if _is_computed(answer, places[rule], rule, other)]
    return next(iter(rules), None)


def is_short(answer: str) -> bool:
    """Return whether the answer is so short that debug output could hold it by chance."""
    return len(answer) <= 3


def _candidates(
    trial: Trial, part: int, answers: Mapping[int, str], text: str
) -> Iterator[tuple[Rule, Place]]:
    """Yield the rules that read the answer from this run's output, each with its place."""
    printout, answer = trial.printout, answers[part]
    vocabulary = _Vocabulary(printout.source, text, tuple(answers.values()))
    for output, cell, stream in _outputs(printout, part):
        for place in places_of(answer, part, output):
            if cell and _read(printout, Rule(None, cell=cell)) == answer:
                yield Rule(None, cell=cell), place
            for pattern in _patterns_for(place, vocabulary):
                rules = [Rule(pattern, join, stream, cell) for join in (place.join, ",")]
                if rule := next((each for each in rules if _read(printout, each) == answer), None):
                    yield rule, place


def _outputs(printout: Printout, part: int) -> Iterator[tuple[str, str | None, str | None]]:
    """Yield each text that a rule may read, with its cell and its stream, the likeliest first."""
    # A notebook's last word on a value is the surest, as long as it is under the part's heading.
    last_first = printout.sections[::-1]
    sections = sorted(last_first, key=lambda section: section.part != part)
    for name in dict.fromkeys(section.name for section in sections):
        yield printout.only(printout.cell(name)).stdout, name, None
    if not sections:
        yield printout.stdout, None, None
    yield printout.stderr, None, STDERR


def _states_another_answer(trial: Trial, part: int, answers: Mapping[int, str]) -> bool:
    """Return whether the output gives the part a sure answer that is not an accepted one."""
    printout = trial.printout
    reading = read_answers(printout, (part,), {})[part]
    if reading.answer is None or reading.answer.text in answers.values():
        return False
    return doubt_about(part, reading, printout, has_failed=False) is None


def _is_written_down(answer: str, trial: Trial) -> bool:
    """Return whether the answer is in the solution's code, or in another file that it read."""
    texts = [re.sub(r"#.*|(?<=\d)_(?=\d)", "", trial.printout.source)]
    for path in set(trial.data_files).difference(trial.job.files.text_paths):
        texts.append(loose_text_of(path)[:_MAX_NOTE_LENGTH])
    return not is_short(answer) and any(answer in text for text in texts)


def _half_of(case: Case) -> Case:
    half = case.text[: len(case.text) // 2]
    return case._replace(text=half.rpartition("\n")[0] or half, is_own=False, path=None)


def _is_computed(answer: str, place: Place, rule: Rule, other: Trial | None) -> bool:
    """Return whether the rule reads a result, and not the expected value beside a wrong one.

    `other` is a run on another text. If that gives nothing, the place must have its line to itself.
    """
    if other and (value := _read(other.printout, rule)):
        return value != answer
    rest = place.left + " " + place.right
    return not re.search(r"(?i)\d{3}|expect|should|want|correct", rest)


def _read(printout: Printout, rule: Rule) -> str | None:
    answer = read_by_rule(printout, 1, rule).answer
    return answer.text if answer else None


class _Kind(Enum):
    WORD = auto()
    VALUE = auto()  # anything that may differ from run to run
    SIGN = auto()


class _Piece(NamedTuple):
    regex: str
    kind: _Kind


_END = _Piece("$", _Kind.SIGN)


class _Vocabulary(NamedTuple):
    """The texts that tell a script's fixed words from those that come from its input."""

    source: str
    input: str
    answers: tuple[str, ...]

    def is_fixed(self, word: str) -> bool:
        if word in self.answers:
            return False
        if word.lower() in self.source.lower():
            return True
        if word.isupper():  # as a logger's level is, but also many a computed text
            return word in _LOG_LEVELS
        # A library's own words are in neither.
        return len(word) > 2 and word not in self.input and not word.islower()


def _patterns_for(place: Place, vocabulary: _Vocabulary) -> Iterator[str]:
    """Yield expressions whose last match in the text is this place, the most readable first."""
    lines = list(dict.fromkeys(_line_patterns(place, vocabulary)))
    spans = {line: [each.span(1) for each in re.finditer(line, place.text, re.M)] for line in lines}
    span = place.start, place.end
    lines = [line for line in lines if span in spans[line]]
    yield from (line for line in lines if len(spans[line]) == 1)
    for pattern in _beside_neighbours(place, lines, vocabulary):
        if [each.span(1) for each in re.finditer(pattern, place.text, re.M)] == [span]:
            yield pattern
    # The line with the fewest lookalikes leaves the least to counting.
    for line in sorted(lines, key=lambda line: len(spans[line])):
        is_debug = [place.text[start:end] not in vocabulary.answers for start, end in spans[line]]
        index = spans[line].index(span)
        for pattern in _by_position(line, is_debug[:index], is_debug[index + 1 :]):
            if [match.span(1) for match in matches_of(pattern, place.text)[-1:]] == [span]:
                yield pattern


def _line_patterns(place: Place, vocabulary: _Vocabulary) -> Iterator[str]:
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
    has_short_label = not values_before and 0 < _count(left, _Kind.WORD) <= _MAX_WORDS
    candidates = [
        (from_start, has_start and has_short_label),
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


def _pieces_after(place: Place, vocabulary: _Vocabulary) -> list[_Piece]:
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


def _beside_neighbours(place: Place, lines: list[str], vocabulary: _Vocabulary) -> Iterator[str]:
    """Yield the expressions for the whole line, tied to the words on the line above or below."""
    above = place.text[: place.line_start].rstrip("\n").rpartition("\n")[2]
    below = place.text[place.end + len(place.right) :].lstrip("\n").partition("\n")[0]
    heading, sequel = (_opening(each, vocabulary) for each in (above, below))
    for line in (line for line in lines if line.startswith("^")):
        if heading:
            yield rf"^{heading}.*\n+{line[1:]}"
        if sequel:
            yield line.removesuffix("$") + (r"\n+" if line.endswith("$") else r".*\n+") + sequel


def _opening(line: str, vocabulary: _Vocabulary) -> str:
    """Return an expression for a line's first words, if it has no value. A loop's line has one."""
    pieces = _pieces(line[:_MAX_CONTEXT], vocabulary)
    return "" if _count(pieces, _Kind.VALUE) else _joined(_first_words(pieces, _MAX_WORDS))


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


def _pieces(text: str, vocabulary: _Vocabulary) -> list[_Piece]:
    """Return the text's tokens, each as an expression that fits it on any input."""
    pieces: list[_Piece] = []
    position = 0
    for start, end in [*time_spans(text), (len(text), len(text))]:
        pieces += [_piece(each, vocabulary) for each in _TOKEN.finditer(text, position, start)]
        if end > start:
            pieces.append(_Piece(".+?", _Kind.VALUE))
        position = end
    return pieces


def _piece(token: re.Match[str], vocabulary: _Vocabulary) -> _Piece:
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
        several = r"\s+" if text.strip(" ") else " +"
        return _Piece({" ": " ", "\t": r"\t+"}.get(text, several), _Kind.SIGN)
    return _Piece(_escaped(text[0]) + ("+" if len(text) > 1 else ""), _Kind.SIGN)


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
