"""Reading a script's answers from what it printed. No answer is better than a misread one."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.compat.infer import SourceHints
from aoc.compat.stdout.labelled import (
    LABEL,
    Labelled,
    is_heading,
    labelled_answers,
    without_labelled,
)
from aoc.compat.stdout.unlabelled import DRAWING, Statement, one_answer, statements_in, two_answers
from aoc.compat.stdout.values import (
    EXAMPLE_WORD,
    Commas,
    commas_in,
    joined,
    pieces_of,
    plain_text,
    spelled,
)
from aoc.core.case import Answer, answer_of
from aoc.engine.job import Job
from aoc.worker.compat.script import NEXT_ROUND
from aoc.workspace.settings import STDERR, RunConfig

if TYPE_CHECKING:
    from aoc.compat.kinds import ForeignProgram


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
    extraction: str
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
        drawings = [each for each in statements if each.extraction == DRAWING]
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
    return _reading(printout, part, Statement(said.line, said.extraction, said.values))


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
    return Reading(answer_of(value), statement.line.partition("\n")[0], statement.extraction, None)


def _quoted(pieces: list[str]) -> list[str]:
    lines = [line for piece in pieces[-_LINES_SHOWN:] for line in piece.split("\n")]
    return [
        f"  {line[:_WIDTH_SHOWN]}{'…' if len(line) > _WIDTH_SHOWN else ''}"
        for line in lines[-_LINES_SHOWN:]
    ]


def printout_of(job: Job, program: ForeignProgram) -> Printout:
    """Return what the job printed. Of a benchmark's rounds, that is the last."""
    stdout = plain_text(job.printed.rpartition(NEXT_ROUND)[2])
    stderr = plain_text(job.printed_to_stderr)
    source = "\n".join(_text_of(path) for path in job.used if path.endswith(".py"))
    return Printout(stdout, stderr, commas_in(_text_of(program.path), source), source)


def rules_of(run_config: RunConfig) -> dict[int, Rule]:
    """Return the rules that the settings give, by part."""
    stated = {
        1: (run_config.answer1, run_config.join1, run_config.stream1),
        2: (run_config.answer2, run_config.join2, run_config.stream2),
    }
    return {
        part: Rule(pattern, join, stream)
        for part, (pattern, join, stream) in stated.items()
        if pattern is not None
    }


def _text_of(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text(encoding="utf-8", errors="replace")
    return ""


Readings = dict[int, Reading]


def reject_ambiguous(
    read: Callable[[str], Readings], output: str, late_lines: int, hints: SourceHints
) -> Readings:
    """What `read` finds in the output, whose last `late_lines` came after a sample was opened."""
    readings = read(output)
    if late_lines:
        readings = _beside_a_sample(read, readings, output, late_lines, hints)
    by_place = [each for each in readings.values() if _is_by_place(each)]
    if hints.prints_part2_first and len(by_place) == 2:
        lines = [each.line or "" for each in by_place]
        why = "The source seems to print part 2 first. "
        return dict.fromkeys(readings, unclear(list(readings), lines, why))
    return readings


def _beside_a_sample(
    read: Callable[[str], Readings], readings: Readings, output: str, count: int, hints: SourceHints
) -> Readings:
    lines = output.removesuffix("\n").split("\n")
    before = read("\n".join(lines[:-count]))
    # Then the sample's results are set apart from the input's, or are not printed.
    is_accounted_for = hints.checks_itself or EXAMPLE_WORD.search("\n".join(lines[-count:]))

    def trusted(part: int, reading: Reading) -> Reading:
        if reading.extraction == PATTERN:
            return reading
        if before[part].extraction == LABEL:
            return before[part]
        if not reading.answer or reading == before[part] or is_accounted_for:
            return reading
        rivals = [reading.line or ""]
        if reading.extraction == LABEL:
            other = read("\n".join(line for line in lines if line.strip() != reading.line))[part]
            if other.extraction != LABEL or other.answer == reading.answer:
                return reading
            rivals.insert(0, other.line or "")
        return unclear([part], rivals, why="A sample was read too, and this may be its result. ")

    return {part: trusted(part, reading) for part, reading in readings.items()}


def _is_by_place(reading: Reading) -> bool:
    return reading.answer is not None and reading.extraction not in (LABEL, PATTERN)
