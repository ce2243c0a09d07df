"""Reading a script's answers from what it printed. No answer is better than a misread one."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from aoc.puzzles.answer import Answer, answer_of
from aoc.running.labelled import Labelled, is_heading, labelled_answers, without_labelled
from aoc.running.output import Commas, joined, pieces_of, spelled
from aoc.running.unlabelled import DRAWING, Statement, one_answer, statements_in, two_answers
from aoc.workspace.habits import STDERR

PATTERN = "pattern"
LEARN = "`aoc learn` settles this."
_LINES_SHOWN, _WIDTH_SHOWN = 4, 100


class Printout(NamedTuple):
    """What a script printed, without its colours."""

    stdout: str
    stderr: str = ""
    commas: Commas = Commas.LISTS
    source: str = ""
    """The source of the script and of its helpers."""


class Rule(NamedTuple):
    """The settings that read one part's answer. An empty pattern says that it is not printed."""

    pattern: str
    join: str | None = None
    stream: str | None = None


class Reading(NamedTuple):
    """What a script printed for one part. With no `answer` and no `unclear`, it printed nothing."""

    answer: Answer | None
    line: str | None
    """The line that the answer was read from."""
    way: str
    """`label`, `pattern`, or else how it was told: `bare`, `tuple`, `sentence`, `heading`..."""
    unclear: str | None
    """The lines that left a doubt, and how to settle it."""


_NOTHING = Reading(None, None, "", None)


def read_answers(
    printout: Printout, parts: tuple[int, ...], rules: Mapping[int, Rule]
) -> dict[int, Reading]:
    """Return a reading for each of the `parts` that the script serves."""
    pieces = pieces_of(printout.stdout)
    labelled = labelled_answers(pieces)
    readings = {part: read_by_rule(printout, part, rules[part]) for part in parts if part in rules}
    for part in parts:
        if part in labelled and part not in readings:
            readings[part] = _by_label(printout, part, labelled[part])
    open_parts = [part for part in parts if part not in readings]
    if open_parts:
        taken = {reading.line for reading in readings.values()}
        rest = [each for each in without_labelled(pieces, labelled) if each.strip() not in taken]
        statements = statements_in(rest)
        strays = [said.line for part, said in labelled.items() if part not in parts and said.values]
        drawings = [each for each in statements if each.way == DRAWING]
        if open_parts == [2] and any(taken) and drawings:
            readings[2] = _reading(printout, 2, drawings[-1])
        elif strays or any(taken):
            # Beside a line that is known to be one part's, a place says nothing of the other's.
            lines = strays + [each.line for each in statements]
            readings |= {part: unclear([part], lines) for part in open_parts}
        else:
            readings |= _by_place(printout, open_parts, statements)
    return {part: readings[part] for part in parts}


def without_early_values(output: str, lines: int) -> str:
    """The output without its first `lines`, which were printed before the input was opened.

    They cannot be about the input, as an example's answers are not. Only their headings stay.
    """
    *early, rest = output.split("\n", lines)
    return "\n".join([*(line for line in early if is_heading(line)), rest])


def read_by_rule(printout: Printout, part: int, rule: Rule) -> Reading:
    """Return what the rule reads for the part."""
    text = printout.stderr if rule.stream == STDERR else printout.stdout
    if not rule.pattern or not text.strip():
        return _NOTHING
    match = last_match(rule.pattern, text)
    if match is None:
        cause = f"The setting `answer{part}` matches nothing in the output, which ends:"
        return _NOTHING._replace(unclear="\n".join([cause, *_quoted(pieces_of(text)), LEARN]))
    value = _captured(match)
    if rule.join is not None:
        value = joined(value, rule.join)
    elif "\n" not in value.strip():
        value = spelled(value.strip(), printout.commas) or value
    end = len(text[: match.end(match.lastindex or 0)].rstrip())
    line = text[text.rfind("\n", 0, end) + 1 :].partition("\n")[0].strip()
    return Reading(answer_of(value), line, PATTERN, None)


def last_match(pattern: str, text: str) -> re.Match[str] | None:
    """Return the pattern's last match in the text that holds a value."""
    matches = reversed(list(re.finditer(pattern, text, re.M)))
    return next((match for match in matches if _captured(match).strip()), None)


def unclear(parts: list[int], lines: list[str], why: str = "") -> Reading:
    """Return a reading with no answer, but with the lines that may hold those parts' answers."""
    if not lines:
        return _NOTHING
    what = f"what the answer to part {parts[0]} is" if len(parts) == 1 else "what the answers are"
    message = [f"It is not clear {what}, in:", *_quoted(lines), why + LEARN]
    return _NOTHING._replace(unclear="\n".join(message))


def _captured(match: re.Match[str]) -> str:
    return "".join(match.groups("")) if match.re.groups else match[0]


def _by_label(printout: Printout, part: int, said: Labelled) -> Reading:
    if not said.values:
        return _NOTHING
    if len(said.values) > 1:
        return unclear([part], [said.line])
    return _reading(printout, part, Statement(said.line, said.way, said.values))


def _by_place(
    printout: Printout, parts: list[int], statements: list[Statement]
) -> dict[int, Reading]:
    chosen = (one_answer(statements),) if len(parts) == 1 else two_answers(statements) or ()
    if readings := {p: _reading(printout, p, s) for p, s in zip(parts, chosen, strict=False) if s}:
        return readings
    return dict.fromkeys(parts, unclear(parts, [each.line for each in statements]))


def _reading(printout: Printout, part: int, statement: Statement) -> Reading:
    value = spelled(statement.values[0], printout.commas)
    if value is None:
        return unclear([part], [statement.line])
    return Reading(answer_of(value), statement.line.partition("\n")[0], statement.way, None)


def _quoted(pieces: list[str]) -> list[str]:
    lines = [line for piece in pieces[-_LINES_SHOWN:] for line in piece.split("\n")]
    return [
        f"  {line[:_WIDTH_SHOWN]}{'…' if len(line) > _WIDTH_SHOWN else ''}"
        for line in lines[-_LINES_SHOWN:]
    ]
