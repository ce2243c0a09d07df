"""Reading a script's answers from its output. It is better to give none than to misread one."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from aoc.compat.infer import SourceHints
from aoc.compat.stdout.labelled import LABEL, is_heading, labelled_answers, without_labelled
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
from aoc.engine.report import JobReport
from aoc.engine.source import source_text
from aoc.registry.kinds import SUFFIXES
from aoc.workspace.settings import STDERR, RunConfig

PATTERN = "pattern"
RULE_SETTINGS = ("answer", "join", "stream", "cell", "shape")
"""The settings for the fields of a Rule, each without its part's number."""
LEARN = "`aoc learn` settles this."
_LINES_SHOWN, _WIDTH_SHOWN = 4, 100
_GOES_ON_BEFORE = re.compile(r"(?:[^\W_]|\d\.|(?<![\w-])-)\Z")
_GOES_ON_AFTER = re.compile(r"[^\W_]|\.\d*[1-9]|\.\d+[eE]")


class Section(NamedTuple):
    """The output of a notebook's cell, or of the piece of one that belongs to one part."""

    number: int
    name: str
    part: int
    lines: slice
    is_on_sample: bool


class Printout(NamedTuple):
    """A script's output without its colours, and what is needed to interpret it."""

    stdout: str
    stderr: str = ""
    commas: Commas = Commas.LISTS
    source: str = ""
    """The source of the script and of its helpers."""
    sections: tuple[Section, ...] = ()
    """The lines of `stdout` that each cell printed, if it is a notebook's."""

    def without_early_values(self, lines: int) -> "Printout":
        """Return it with its first `lines` blank, which came before the input was opened.

        They cannot be about the input, and may be an example's answers. Only their headings stay.
        """
        *early, rest = self.stdout.split("\n", lines)
        kept = [line if is_heading(line) else "" for line in early]
        return self._replace(stdout="\n".join([*kept, rest]))

    def only(self, sections: Iterable[Section]) -> "Printout":
        """Return the output of these sections alone."""
        lines = self.stdout.split("\n")
        kept = "".join(f"{line}\n" for section in sections for line in lines[section.lines])
        return self._replace(stdout=kept, sections=())

    def text_for(self, rule: "Rule") -> str:
        """Return the output that the rule looks at."""
        if rule.stream == STDERR and rule.pattern:
            return self.stderr
        return self.only(self.cell(rule.cell)).stdout if rule.cell else self.stdout

    def cell(self, name: str) -> list[Section]:
        """Return the sections of the cell that has this name or number."""
        named = [each for each in self.sections if each.name == name]
        return named or [each for each in self.sections if str(each.number) == name]

    def is_final(self, part: int, reading: "Reading") -> bool:
        """Return whether the answer was complete before the last cell that was begun."""
        if not (self.sections and reading.answer):
            return False
        *done, last = self.sections
        if reading.rule and reading.rule.cell:
            return last not in self.cell(reading.rule.cell)
        if reading.extraction not in (LABEL, PATTERN):
            return last.part > part
        return reading.line in [line.strip() for line in self.only(done).stdout.split("\n")]


class Rule(NamedTuple):
    """The settings that read one part's answer. An empty pattern says that it is not printed."""

    pattern: str | None
    join: str | None = None
    stream: str | None = None
    cell: str | None = None
    """The notebook's cell to look in. With no pattern, the answer is that cell's last value."""
    shape: str | None = None
    """The fingerprint of the output that `aoc learn` made the rule from."""

    def as_settings(self, part: int) -> dict[str, str | None]:
        """Return the settings that state this rule for the part."""
        return {f"{name}{part}": value for name, value in zip(RULE_SETTINGS, self, strict=True)}


class Reading(NamedTuple):
    """The result of reading one part's answer. An empty one means that nothing was printed."""

    answer: Answer | None = None
    line: str | None = None
    """The line that the answer was read from."""
    extraction: str = ""
    """How the answer was found: `label`, `pattern`, `heading`, `bare`, `tuple`, `sentence`..."""
    unclear: str | None = None
    """A message that quotes the lines which left a doubt, and says how to settle it."""
    rule: Rule | None = None
    """The settings that read it."""
    follows_sample: bool = False
    """Whether it was printed after a sample was opened, and so may be the sample's."""


_Readings = dict[int, Reading]


def read_answers(
    printout: Printout, parts: tuple[int, ...], rules: Mapping[int, Rule]
) -> _Readings:
    """Return a reading for each of the `parts` that the script serves."""
    pieces = pieces_of(printout.stdout)
    labelled = labelled_answers(pieces)
    readings = {part: read_by_rule(printout, part, rules[part]) for part in parts if part in rules}
    for part in parts:
        if part in labelled and part not in readings:
            readings[part] = _reading(printout, part, labelled[part])
    if open_parts := [part for part in parts if part not in readings]:
        taken = {reading.line for reading in readings.values()}
        rest = [each for each in without_labelled(pieces, labelled) if each.strip() not in taken]
        statements = statements_in(_pieces_on_input(printout, rest) if printout.sections else rest)
        strays = [said.line for part, said in labelled.items() if part not in parts and said.values]
        drawings = [each for each in statements if each.extraction == DRAWING]
        if any(section.part == 2 for section in printout.sections):
            readings |= {part: _by_heading(printout, part, rest) for part in open_parts}
        elif open_parts == [2] and any(taken) and drawings:
            readings[2] = _reading(printout, 2, drawings[-1])
        elif strays or any(taken):
            # Beside a line that is known to be one part's, a place says nothing of the other's.
            lines = strays + [each.line for each in statements]
            readings |= {part: _unclear([part], lines) for part in open_parts}
        else:
            readings |= _by_place(printout, open_parts, statements)
    return {part: readings[part] for part in parts}


def unambiguous_readings(
    printout: Printout, parts: tuple[int, ...], config: RunConfig, hints: SourceHints, late: int
) -> _Readings:
    """Read the answers as the settings say, without those that may be a sample's or swapped.

    The last `late` lines were printed after a sample was opened.
    """
    rules = {
        part: Rule(*(getattr(config, f"{name}{part}") for name in RULE_SETTINGS))
        for part in parts
        if getattr(config, f"answer{part}") is not None or getattr(config, f"cell{part}")
    }
    readings = read_answers(printout, parts, rules)
    if late:
        readings = _beside_a_sample(printout, readings, rules, late, hints)
    answered = (each for each in readings.values() if each.answer is not None)
    by_place = [each for each in answered if each.extraction not in (LABEL, PATTERN)]
    if hints.prints_part2_first and len(by_place) == 2:
        lines = [each.line or "" for each in by_place]
        why = "The source seems to print part 2 first. "
        return dict.fromkeys(readings, _unclear(list(readings), lines, why))
    return readings


def printout_of(job: JobReport, script: str) -> Printout:
    """Return what the script's job printed."""
    stdout, *outputs = map(plain_text, job.printed.by_section)
    sections, line = [], stdout.count("\n")
    for started, output in zip(job.printed.sections, outputs, strict=False):
        output += "\n" if output and not output.endswith("\n") else ""
        lines = slice(line, line := line + output.count("\n"))
        place = started["number"], started["name"], started["part"], lines
        sections.append(Section(*place, started["is_on_sample"]))
        stdout += output
    code = (path for path in job.files.used if path == script or path.lower().endswith(SUFFIXES))
    source = "\n".join(map(source_text, code))
    commas = commas_in(source_text(script), source)
    return Printout(stdout, plain_text(job.printed.stderr), commas, source, tuple(sections))


def read_by_rule(printout: Printout, part: int, rule: Rule) -> Reading:
    """Return what the rule reads for the part."""
    text = printout.text_for(rule)
    if rule.cell and rule.pattern != "" and not printout.cell(rule.cell):
        reading = Reading(unclear=f"No cell is `{rule.cell}`, which `cell{part}` names. {LEARN}")
    elif rule.cell and rule.pattern is None:
        reading = _by_place(printout, [part], statements_in(pieces_of(text)))[part]
    else:
        reading = _by_pattern(printout, text, part, rule)
    return reading._replace(rule=rule, extraction=PATTERN if reading.answer else "")


def _by_pattern(printout: Printout, text: str, part: int, rule: Rule) -> Reading:
    if not rule.pattern or not text.strip():
        return Reading()
    matches = matches_of(rule.pattern, text)
    if not matches:
        cause = f"The setting `answer{part}` matches nothing in the output, which ends:"
        return _quoting(cause, pieces_of(text))
    match = matches[-1]
    end = len(text[: match.end(match.lastindex or 0)].rstrip())
    line = text[text.rfind("\n", 0, end) + 1 :].partition("\n")[0].strip()
    if _cuts_a_value(match):
        return _quoting(f"The setting `answer{part}` matches only a piece of a value, in:", [line])
    value = captured(match)
    if rule.join is not None:
        value = joined(value, rule.join)
    elif "\n" not in value.strip():
        value = spelled(value.strip(), printout.commas) or value
    return Reading(answer_of(value), line)


def _cuts_a_value(match: re.Match[str]) -> bool:
    """Return whether the captured value goes on where the pattern says nothing of what is there."""
    groups = [n for n in range(1, match.re.groups + 1) if match[n]] or [0]
    start, end = match.start(groups[0]), match.end(groups[-1])
    before, after = match.string[max(0, start - 2) : start], match.string[end:]
    is_cut_before = match.string[start].isalnum() and _GOES_ON_BEFORE.search(before)
    is_cut_after = match.string[end - 1].isalnum() and _GOES_ON_AFTER.match(after)
    return bool((start == match.start() and is_cut_before) or (end == match.end() and is_cut_after))


def _pieces_on_input(printout: Printout, pieces: list[str]) -> list[str]:
    """Return those of the pieces that a notebook's cells printed, unless they ran on a sample."""
    output = printout.only(each for each in printout.sections if not each.is_on_sample)
    wanted = set(pieces)
    return [piece for piece in pieces_of(output.stdout) if piece in wanted]


def _by_heading(printout: Printout, part: int, unlabelled: list[str]) -> Reading:
    """Return the last value that a notebook printed under the part's heading."""
    sections = tuple(each for each in printout.sections if each.part == part)
    pieces = _pieces_on_input(printout._replace(sections=sections), unlabelled)
    return _by_place(printout, [part], statements_in(pieces))[part]


def matches_of(pattern: str, text: str) -> list[re.Match[str]]:
    """Return the pattern's matches in the text that hold a value. The last one counts."""
    return [match for match in re.finditer(pattern, text, re.M) if captured(match).strip()]


def _unclear(parts: list[int], lines: list[str], why: str = "") -> Reading:
    """Return a reading with no answer, but with the lines that may hold those parts' answers."""
    if not lines:
        return Reading()
    what = f"what the answer to part {parts[0]} is" if len(parts) == 1 else "what the answers are"
    return _quoting(f"It is not clear {what}, in:", lines, why)


def captured(match: re.Match[str]) -> str:
    return "".join(match.groups("")) if match.re.groups else match[0]


def _by_place(printout: Printout, parts: list[int], statements: list[Statement]) -> _Readings:
    chosen = (one_answer(statements),) if len(parts) == 1 else two_answers(statements) or ()
    if readings := {p: _reading(printout, p, s) for p, s in zip(parts, chosen, strict=False) if s}:
        return readings
    return dict.fromkeys(parts, _unclear(parts, [each.line for each in statements]))


def _reading(printout: Printout, part: int, statement: Statement) -> Reading:
    if not statement.values:
        return Reading()
    value = spelled(statement.values[0], printout.commas)
    if value is None or len(statement.values) > 1:
        return _unclear([part], [statement.line])
    return Reading(answer_of(value), statement.line.partition("\n")[0], statement.extraction)


def _quoting(cause: str, pieces: list[str], why: str = "") -> Reading:
    """Return a reading with no answer, whose message quotes the last lines of the pieces."""
    lines = [line for piece in pieces[-_LINES_SHOWN:] for line in piece.split("\n")]
    cut = (line[:_WIDTH_SHOWN] + "…" if len(line) > _WIDTH_SHOWN else line for line in lines)
    quoted = [f"  {line}" for line in cut][-_LINES_SHOWN:]
    return Reading(unclear="\n".join([cause, *quoted, why + LEARN]))


def _beside_a_sample(
    printout: Printout, readings: _Readings, rules: dict[int, Rule], count: int, hints: SourceHints
) -> _Readings:
    def read(lines: list[str]) -> _Readings:
        return read_answers(printout._replace(stdout="\n".join(lines)), tuple(readings), rules)

    lines = printout.stdout.removesuffix("\n").split("\n")
    before = read(lines[:-count])
    is_set_apart = EXAMPLE_WORD.search("\n".join(lines[-count:]))

    def trusted(part: int, reading: Reading) -> Reading:
        if reading.extraction == PATTERN:
            return reading
        if before[part].extraction == LABEL:
            return before[part]
        if not reading.answer or reading == before[part] or is_set_apart:
            return reading
        if hints.checks_itself:  # which may be all that it reads the sample for
            return reading._replace(follows_sample=True)
        rivals = [reading.line or ""]
        if reading.extraction == LABEL:
            other = read([line for line in lines if line.strip() != reading.line])[part]
            if other.extraction != LABEL or other.answer == reading.answer:
                return reading._replace(follows_sample=True)
            rivals.insert(0, other.line or "")
        return _unclear([part], rivals, why="A sample was read too, and this may be its result. ")

    return {part: trusted(part, reading) for part, reading in readings.items()}
