"""Reading a script's answers from what it printed. No answer is better than a misread one."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from aoc.puzzles.answer import Answer, answer_of
from aoc.running.labelled import Labelled, is_heading, labelled_answers, without_labelled
from aoc.running.output import pieces_of, plain_text, spelled
from aoc.running.unlabelled import Statement, one_answer, statements_in, two_answers

PATTERN = "pattern"
_LINES_SHOWN, _WIDTH_SHOWN, _WORDING_KEPT = 4, 100, 30


class Reading(NamedTuple):
    """What a script printed for one part. With no `answer` and no `unclear`, it printed nothing."""

    answer: Answer | None
    line: str | None
    """The line that the answer was read from."""
    way: str
    """`label`, `pattern`, or else how it was told: `bare`, `tuple`, `sentence`, `heading`..."""
    unclear: str | None
    """The lines that left a doubt, and the setting that would settle it."""


_NOTHING = Reading(None, None, "", None)


def read_answers(
    output: str, parts: tuple[int, ...], patterns: Mapping[int, str]
) -> dict[int, Reading]:
    """A reading for each of the `parts` that the script serves.

    `patterns` are the settings `answer1` and `answer2`. An empty one says that the script does
    not print that part.
    """
    text = plain_text(output)
    pieces = pieces_of(text)
    labelled = labelled_answers(pieces)
    readings = {part: _by_pattern(text, part, patterns[part]) for part in parts if part in patterns}
    for part in parts:
        if part in labelled and part not in readings:
            readings[part] = _by_label(text, part, labelled[part])
    open_parts = [part for part in parts if part not in readings]
    if open_parts:
        taken = {reading.line for reading in readings.values()}
        rest = [each for each in without_labelled(pieces, labelled) if each.strip() not in taken]
        statements = statements_in(rest)
        strays = [said.line for part, said in labelled.items() if part not in parts and said.values]
        # Beside a line that is known to be one part's, a line's place says nothing of the other's.
        if strays or any(taken):
            lines = strays + [each.line for each in statements]
            readings |= {part: unclear(part, lines) for part in open_parts}
        else:
            readings |= _by_place(text, open_parts, statements)
    return {part: readings[part] for part in parts}


def without_early_values(output: str, lines: int) -> str:
    """The output without its first `lines`, which were printed before the input was opened.

    They cannot be about the input, as an example's answers are not. Only their headings stay.
    """
    *early, rest = output.split("\n", lines)
    return "\n".join([*(line for line in early if is_heading(plain_text(line))), rest])


def _by_pattern(text: str, part: int, pattern: str) -> Reading:
    if not pattern or not text.strip():
        return _NOTHING
    for match in reversed(list(re.finditer(pattern, text, re.M))):
        value = "".join(match.groups("")) if match.re.groups else match[0]
        if value.strip():
            end = match.start() + len(match[0].rstrip())
            line = text[text.rfind("\n", 0, end) + 1 :].partition("\n")[0].strip()
            value = value if "\n" in value.strip() else spelled(value.strip(), text) or value
            return Reading(answer_of(value), line, PATTERN, None)
    cause = f"The setting `answer{part}` matches nothing in the output, which ends:"
    return _NOTHING._replace(unclear="\n".join([cause, *_quoted(pieces_of(text)), "Correct it."]))


def _by_label(text: str, part: int, said: Labelled) -> Reading:
    if not said.values:
        return _NOTHING
    if len(said.values) > 1:
        return unclear(part, [said.line])
    return _reading(text, part, Statement(said.line, said.way, said.values))


def _by_place(text: str, parts: list[int], statements: list[Statement]) -> dict[int, Reading]:
    chosen = (one_answer(statements),) if len(parts) == 1 else two_answers(statements) or ()
    if readings := {p: _reading(text, p, s) for p, s in zip(parts, chosen, strict=False) if s}:
        return readings
    lines = [each.line for each in statements]
    return {part: unclear(part, lines, for_both=len(parts) == 2) for part in parts}


def _reading(text: str, part: int, statement: Statement) -> Reading:
    value = spelled(statement.values[0], text)
    if value is None:
        return unclear(part, [statement.line])
    answer = answer_of(value)
    return Reading(answer, statement.line.partition("\n")[0], statement.way, None)


def unclear(part: int, lines: list[str], for_both: bool = False, why: str = "") -> Reading:
    """No answer, but the lines that may hold it and the setting that would take it."""
    if not lines:
        return _NOTHING
    pattern, place = _pattern_like(lines[-1]), "the last line"
    if for_both and part == 1 and len(lines) > 1:
        last, pattern, place = pattern, _pattern_like(lines[-2]), "the last line but one"
        if pattern == last:
            pattern += r"(?=[\s\S]*" + re.sub(r"(?<!\\)[()]", "", last) + ")"
    remedy = (
        f"Print it as `Part {part}: ...`, or give its pattern under [tool.aoc.days]: "
        f"`answer{part} = '{pattern}'` takes {place}."
    )
    if for_both:
        remedy += (
            f" If part {part} is not printed, set `answer{part} = ''`, "
            f"and if it has another file, `part{part}_file`."
        )
    cause = f"It is not clear what the answer to part {part} is, in:"
    return _NOTHING._replace(unclear="\n".join([cause, *_quoted(lines), why + remedy]))


def _quoted(pieces: list[str]) -> list[str]:
    lines = [line for piece in pieces[-_LINES_SHOWN:] for line in piece.split("\n")]
    return [
        f"  {line[:_WIDTH_SHOWN]}{'…' if len(line) > _WIDTH_SHOWN else ''}"
        for line in lines[-_LINES_SHOWN:]
    ]


def _pattern_like(line: str) -> str:
    """A regular expression that takes the last number of a line like this one, or its last word."""
    found = re.fullmatch(r"(.*?)(?<!\w)-?\d+(?!\w)[^\d:]*", line)
    before = found[1] if found else line.rpartition(" ")[0]
    if not before and " " not in line:
        return r"^(\S+)$"
    start = re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", before[-_WORDING_KEPT:]).replace("'", ".")
    start = re.sub(r"\s+", " +", re.sub(r"\d+", r"\\d+", start))
    anchor = "^" if len(before) <= _WORDING_KEPT else ""
    return anchor + start + (r"(-?\d+)" if found else r" +(\S+)")
