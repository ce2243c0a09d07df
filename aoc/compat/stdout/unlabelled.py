"""Reading answers that do not say which part they are for, by their place in the output."""

import re
from collections import Counter
from typing import NamedTuple

from aoc.compat.stdout.values import (
    EXAMPLE_WORD,
    FINISHED_WORD,
    LONGEST_LINE,
    has_timing,
    letters_in,
    lone_value,
    values_in,
    without_noise,
)

BARE, SENTENCE, TUPLE, DRAWING, OTHER = "bare", "sentence", "tuple", "drawing", "other"
_ANSWER_WORD = re.compile(r"answer|\bans\b|solution|r[eé]sult|antwort|ergebnis|r[eé]ponse", re.I)
ABOUT_THE_RUN = re.compile(
    r"\b(?:read(?:ing)?|load(?:ed|ing)|pars(?:ed|ing)|process(?:ed|ing)|debug|iterations?|"
    r"lines|rows|columns|width|memory|cache|expected|error|warning|exit code|press|wrong|"
    r"too (?:high|low)|[kmg]i?b|time (?:used|spent|in ms))\b",
    re.I,
)
_PAIR = re.compile(r"[(\[]?\s*([^\s()\[\]]+?)(?:,\s+|\s+)([^\s()\[\]]+)\s*[)\]]?")
_MAX_PIECES = 500
"""The number of pieces at the end of the output that are searched."""


class Statement(NamedTuple):
    """A piece of output that holds values."""

    line: str
    extraction: str
    values: tuple[str, ...] = ()
    """The possible answers. A line that names its part has none if it says that there is none."""


def statements_in(pieces: list[str]) -> list[Statement]:
    """Return the statements that may be about the input: no timings, prose or example's results."""
    statements: list[Statement] = []
    examples_end = 0
    for piece in pieces[-_MAX_PIECES:]:
        if len(piece) <= LONGEST_LINE and EXAMPLE_WORD.search(piece):
            if FINISHED_WORD.search(piece):
                examples_end = len(statements)
        elif statement := _statement(piece):
            statements.append(statement)
    statements = statements[examples_end:] or statements
    # A sentence that comes again and again with other numbers is a loop's report.
    repeats = Counter(_wording(each) for each in statements if each.extraction == SENTENCE)
    return [
        Statement(each.line, OTHER) if _is_report(each, repeats[_wording(each)]) else each
        for each in statements
    ]


def one_answer(statements: list[Statement]) -> Statement | None:
    """Return the statement that answers a file's only part: the last, unless another rivals it."""
    if not statements or len(statements[-1].values) != 1:
        return None
    last = statements[-1]
    if names_an_answer(last):
        return last
    rivals = statements[-2:-1]
    if any(names_an_answer(each) for each in rivals):
        return None
    if last.extraction == SENTENCE and any(each.extraction == BARE for each in rivals):
        return None
    return last


def two_answers(statements: list[Statement]) -> tuple[Statement, Statement] | None:
    """Return the answers of a file that solves both parts, if just two statements are alike."""
    if not statements or statements[-1].extraction == OTHER:
        return None
    last = statements[-1]
    candidates = [each for each in statements if each.values]
    if last.extraction == TUPLE:
        if any(each.extraction != SENTENCE for each in candidates[:-1]):
            return None
        return last._replace(values=last.values[:1]), last._replace(values=last.values[1:])
    if names_an_answer(last):
        alike = [each for each in candidates if names_an_answer(each)]
    elif last.extraction == SENTENCE:
        alike = candidates
        if any(each.extraction != SENTENCE or names_an_answer(each) for each in alike):
            return None
    else:
        accepted = (BARE, DRAWING, SENTENCE) if last.extraction == DRAWING else (BARE, DRAWING)
        alike = [each for each in candidates if each.extraction in accepted]
    # Letters that come first may be part 2's, drawn while part 1 was worked out.
    return (alike[0], alike[1]) if len(alike) == 2 and alike[0].extraction != DRAWING else None


def names_an_answer(statement: Statement) -> bool:
    """Return whether the statement is a sentence with a word such as "answer" or "result"."""
    return statement.extraction == SENTENCE and bool(_ANSWER_WORD.search(statement.line))


def _statement(piece: str) -> Statement | None:
    if "\n" in piece:
        return Statement(piece, DRAWING, (piece,)) if letters_in(piece) else Statement(piece, OTHER)
    line = piece.strip()
    if len(line) > LONGEST_LINE:
        return Statement(line, OTHER)
    text = without_noise(line)
    if value := lone_value(text):
        return Statement(line, OTHER) if _is_timed(value, line) else Statement(line, BARE, (value,))
    if pair := _PAIR.fullmatch(text):
        first, second = lone_value(pair[1]), lone_value(pair[2])
        # Without brackets, `total 55` is a sentence.
        if first and second and (text[0] in "([" or first.isdigit() == second.isdigit()):
            is_prose = text[0] not in "([" and not first.isdigit() and not text.isupper()
            if not is_prose:
                return Statement(line, TUPLE, (first, second))
    values = values_in(text)
    is_sentence = len(values) == 1 and re.search(r"[^\W\d]", text.replace(values[0], ""))
    if is_sentence and not (_is_timed(values[0], line) and not re.search("[:=]", text)):
        return Statement(line, SENTENCE, (values[0],))
    return Statement(line, OTHER) if values else None


def _is_timed(value: str, line: str) -> bool:
    """Return whether the value may only name what was timed, as in `main 0.12s` or `RT 12 ns`."""
    return value.isidentifier() and has_timing(line) and "(" not in line


def _wording(statement: Statement) -> str:
    line = statement.line.replace(statement.values[0], "") if statement.values else statement.line
    return re.sub(r"[\d\s-]+", "", line)


def _is_report(statement: Statement, repeats: int) -> bool:
    if statement.extraction != SENTENCE or names_an_answer(statement):
        return False
    return repeats > 2 or bool(ABOUT_THE_RUN.search(statement.line))
