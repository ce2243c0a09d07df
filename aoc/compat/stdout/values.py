"""The pieces of a script's output: lines, drawings, and the values in a line."""

import re
from enum import Enum, auto
from itertools import groupby

from aoc.core.case import answer_of

LONGEST_LINE = 300
"""The length beyond which a line is a dump of data, and is not searched."""
EXAMPLE_WORD = re.compile(r"(?<![a-z])(?:ex[ae]mpl|sample|test|demo(?![a-z])|beispiel)", re.I)
FINISHED_WORD = re.compile(r"\b(?:done|finished|completed?|pass(?:ed)?|ok|success\w*)\b", re.I)
# These three are ECMA-48's control sequences, its control strings, and all its other escapes.
_ESCAPES = re.compile(
    r"(?:\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]))+"
)
_CURSOR_MOVE = re.compile(r"\x1b(?:\[[\d;]*[A-Ha-fu`]|[8cDEM])")
_UNIT = r"(?:[mnuµμ]?s|[mnuµμ]?secs?|(?:milli|micro|nano)?seconds?)\b\.?"
_CLOCK_WORD = (
    r"\b(?:(?:wall|cpu|real|run|running|total|exec\w*|solve|elapsed)[ _-])?"
    r"(?:took|elapsed|runtime|duration|time(?: taken| elapsed)?|timing)\b"
)
_TIMING = re.compile(
    rf"(?:(?:{_CLOCK_WORD}|\b(?:(?:solved|computed|found) )?in\b)[ :=]*)?"
    rf"(?<![\w.])(?:\d+ ?m(?:in)? ?)?\d+(?:[.,'’\xa0\u202f]\d+)*(?:e-\d+)? ?{_UNIT}"
    rf"|{_CLOCK_WORD}[^\d\n]{{0,20}}\d+\.\d+(?:e-\d+)?(?: ?{_UNIT}| ?min\w*)?"
    rf"|(?:{_CLOCK_WORD}[ :=]*)?\b(?:\d{{4}}-\d\d-\d\d[ T])?\d+:\d\d:\d{{2,3}}(?:[.,:]\d+)?"
    # A clock that is too coarse for the solution gives 0.0.
    r"|^\s*(?:\d{1,3}\.\d{4,}|\d(?:\.\d+)?e-\d\d|0\.0)\s*$",
    re.I,
)
# An aside stands in brackets, or at the end after a separator that no answer holds.
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?:[;|\t]|, | -+ |(?<![:= ])  +)[^;|\t,]*$")
_ABOUT_TIME = re.compile(
    r"\b(?:elapsed|runtime|duration|(?:run|running|execution|cpu|wall) time)\b"
    r"|^\W*(?:time(?: taken)?|took)\W*(?:[mnuµ]?s\W+)?\d+\W*$",
    re.I,
)
_TITLE = re.compile(r"\b(?:day[ _#]*\d\d?|(?:aoc|advent of code|year)\W*20\d\d)\b", re.I)
_WRAPPER = re.compile(r"\b(?:np|numpy)\.\w+\((-?[\d.]+)\)")
# A number is taken with all the digits that signs join to it, as in `1.67E+7`, and never in part.
_JOINER = r"[-.,'’+/:*^×]"
_NUMBER = re.compile(
    rf"(?<![\w.,@])(?<!\w[-'’+/*^])[-~¯–]?\.?\d(?:\w*+(?:{_JOINER}+\d\w*+)++|\d*+(?!\w))"
)
_NO_WHOLE_NUMBER = re.compile(r"-?(?:\.?\d[\w,-]*[.'’+/:*^×].*|[.~¯–]\d.*|\d+[eE]-\d+)")
_CAPITALS = re.compile(r"\b[A-Z][A-Z0-9]{2,}\b")
_TOKEN = re.compile(r"-?[A-Za-z0-9][\w,=-]*|-?\d+\.0+")
_NO_ANSWERS = re.compile(
    r"none|null|nan|inf|true|false|todo|tbd|n/?a|unsolved|skip(?:ped)?|done|finished|ok|end|"
    r"completed?|pass(?:ed)?|fail(?:ed)?|error|success|start(?:ing)?|running|solving|found|yes|no|"
    r"finish|halt(?:ed|ing)?|stop(?:ped|ping)?|exit(?:ing)?|(?:good)?bye|eof|correct|wrong|cpu|"
    r"answer|solution|result|total|sum|score|part|the|input|output|test|sample|example|debug|info",
    re.I,
)
_GROUPED = re.compile(r"(?<![\d,])-?[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
_THOUSANDS_FORMAT = re.compile(
    r"""[:'"][<>^ \d]*,(?:d|\.0f)?}|format\(.*['"],d?['"]\)|locale|intcomma"""
)
_COMMA_JOIN = re.compile(r"""['"],['"]\.join|},{|%[ds],%[ds]|sep=['"],['"]|\+ *['"],['"]""")
_LARGEST_COORDINATE = 300
_LETTER_HEIGHT, _TALLEST_DRAWING = 6, 24


class Commas(Enum):
    """The meaning of commas between digits in a script's output."""

    LISTS = auto()
    THOUSANDS = auto()
    EITHER = auto()


def plain_text(output: str) -> str:
    """Return the output without its escape codes, and with Unix line ends and plain minus signs."""
    text = _ESCAPES.sub(_in_place_of, output).replace("\N{MINUS SIGN}", "-")
    return "\n".join(map(_last_written, text.split("\n"))) if "\r" in text else text


def _last_written(line: str) -> str:
    """Return what was last written on a line that is overwritten, as by a counter."""
    return next((piece for piece in line.split("\r")[::-1] if piece.strip()), "")


def _in_place_of(escapes: re.Match[str]) -> str:
    """Return a space if the cursor moves between two characters, which then are not one value."""
    (start, end), text = escapes.span(), escapes.string
    is_between = text[start - 1 : start].strip() and text[end : end + 1].strip()
    return " " if is_between and _CURSOR_MOVE.search(escapes[0]) else ""


def pieces_of(text: str) -> list[str]:
    """Return the lines that are not blank. The rows of a drawing stay together, as one piece."""
    pieces: list[str] = []
    for is_drawn, group in groupby(text.split("\n"), is_row_of_pixels):
        rows = [row.rstrip() for row in group if row.strip()]
        pieces += ["\n".join(rows)] if is_drawn and len(rows) >= _LETTER_HEIGHT else rows
    return pieces


def is_row_of_pixels(line: str) -> bool:
    """Return whether the line could be a row of a drawing, which has at most two signs."""
    signs = set(line) - {" ", "\ufe0f"}
    return len(line) >= 4 and 0 < len(signs) <= 2 and not any(s in "23456789" for s in signs)


def letters_in(piece: str) -> str | None:
    """Return the letters that a drawing spells, if they can be read."""
    if not _LETTER_HEIGHT <= piece.count("\n") + 1 <= _TALLEST_DRAWING:
        return None
    text = answer_of(piece).text
    return None if "\n" in text else text


def without_noise(line: str) -> str:
    """Return the line without its times and its title, whose numbers are no answers."""
    line = _ASIDE.sub(lambda aside: " " if _is_only_a_time(aside) else aside[0], line)
    if _ABOUT_TIME.search(rest := _TIMING.sub(" ", line)):
        return ""
    return _TITLE.sub(" ", _WRAPPER.sub(r"\1", rest)).strip()


def _is_only_a_time(found: re.Match[str]) -> bool:
    """Return whether a piece of a line has a time, in whatever words, and no other value."""
    aside, before = found[0], found.string[: found.start()]
    if aside[0] not in "([" and not re.search(r"\w", before):  # then its words are the answer
        return False
    rest = _TIMING.sub("", aside)
    if rest != aside:
        return not re.search(r"\d|[:=] *\w+\W*$", rest)
    return bool(re.fullmatch(rf"\W*{_CLOCK_WORD}\D*[\d.:]+ ?\w*\W*", aside, re.I))


def time_spans(line: str) -> list[tuple[int, int]]:
    """Return where the line has a time."""
    return [time.span() for time in _TIMING.finditer(line)]


def has_timing(line: str) -> bool:
    return bool(_TIMING.search(line) or _ABOUT_TIME.search(line))


def lone_value(text: str) -> str | None:
    """Return the value that makes up all of `text`, apart from quotes and ornaments."""
    if re.match(r"\s*[.~¯–]\d", text):  # A point is no ornament, and the others may be a minus.
        return None
    token = re.sub(r"^[^\w(\[{-]+|(?:[^\w)\]}:=%-]|\(\W*\)|\[\W*\])+$", "", text)
    if not _TOKEN.fullmatch(token) or _NO_ANSWERS.fullmatch(token):
        return None
    is_assignment = re.match(r"[A-Za-z_]\w*=", token)
    return None if is_assignment or (token.isalpha() and token.istitle()) else token


def values_in(sentence: str) -> list[str]:
    """Return the values that a sentence may be giving as its answer. Just one means it is clear."""
    if value := lone_value(sentence):
        return [value]
    numbers = _NUMBER.findall(sentence)
    if re.search(r"[(\[{][^)\]}]*\d[^)\]}]*,|[(\[{]\s*['\"]", sentence):
        return [sentence, ""]  # a collection, which is never one value
    stated = re.fullmatch(r"(.*)(?:(?<!\d):|:(?!\d)|=|->|=>|\bis\b)\s*(\S+?)\W*", sentence)
    if (
        stated
        and not re.search(r"[:=]\s*-?\d|\d.*\([^)]*$", stated[1])
        and not re.search(r"\d.* [a-z]\w*=\S+$", sentence)  # as in `50 at x=3`
        and (value := lone_value(stated[2]))
    ):
        is_prose = value.isalpha() and value.islower() and not re.search(r"[:=]\s*\S+$", sentence)
        if not is_prose and not (numbers and value.isalpha() and value.islower()):
            return [value]
    capitals = [] if sentence.isupper() else _CAPITALS.findall(sentence)
    words = [word for word in capitals if not _NO_ANSWERS.fullmatch(word)]
    if not numbers and not sentence.rstrip(" .!").endswith(tuple(words)):
        return []
    return [*numbers, *words]


def spelled(value: str, commas: Commas) -> str | None:
    """Return the value as the site wants it, or None if it is no whole number.

    `235,146` keeps its comma, as coordinates and lists do, unless the source writes thousands.
    """
    if whole := re.fullmatch(r"(-?\d{1,15})\.0+", value):
        return whole[1]
    if _NO_WHOLE_NUMBER.fullmatch(value):
        return None
    if re.fullmatch(r"-?\d{1,3}(?:_\d{3})+", value):
        return value.replace("_", "")
    if not may_be_thousands(value):
        return value
    is_large = any(int(number) > _LARGEST_COORDINATE for number in value.split(","))
    is_number = commas == Commas.THOUSANDS or (commas == Commas.EITHER and is_large)
    return value.replace(",", "") if is_number or ",0" in value else value


def may_be_thousands(value: str) -> bool:
    """Return whether the value could be one number with commas between its thousands."""
    return bool(_GROUPED.fullmatch(value))


def commas_in(source: str, helpers: str) -> Commas:
    """Return what commas between digits mean, by the source of a script and of its helpers."""
    if not _THOUSANDS_FORMAT.search(f"{source}\n{helpers}"):
        return Commas.LISTS
    return Commas.EITHER if _COMMA_JOIN.search(source) else Commas.THOUSANDS


def joined(value: str, separator: str) -> str:
    """Return the numbers and words in the value, with the separator between them."""
    return separator.join(re.findall(r"(?:(?<![^\W_])-)?[^\W_]+", _WRAPPER.sub(r"\1", value)))
