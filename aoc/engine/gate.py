"""The gate, which says whether an answer can be relied on, and why not.

Whatever sends an answer or keeps it as the expected one asks `objections`. Start at CHECKS, the
ordered table at the end of this file. A submit checks the ledger once more, along with the
cooldown, under the ledger's lock.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from aoc.core.formatting import display_path, truncate
from aoc.core.forms import have_one_form, implausible, is_integer, malformed
from aoc.engine.candidates import Candidate, Computed, Keyed
from aoc.engine.check import DayReport
from aoc.engine.context import Context
from aoc.engine.results import DoubtCause, Result, Status
from aoc.errors import AocError
from aoc.registry.registry import NearMiss
from aoc.worker.files import file_fingerprint

_SAY_YES = "If it is right, say yes in a terminal."


class Override(Enum):
    """The ways to send or keep an answer although a check objects."""

    NEVER = auto()
    FORCE = auto()
    ASK_IN_WATCH = auto()
    """`--force`, or a yes to the question that `aoc watch` asks."""
    ASK = auto()
    """`--force`, or a yes to the question that is asked in a terminal."""


class Objection(NamedTuple):
    """A check's reason to block one answer."""

    reason: str
    remedy: str = ""
    lines: Sequence[str] = ()
    """The lines of output that leave the answer in doubt."""
    evidence: Sequence[Result] = ()
    """The results to show with it."""
    question: str | None = None
    """The question to ask in place of the reason and the usual one."""


class Check(NamedTuple):
    """One test that an answer must pass before it is sent or kept."""

    summary: str
    """A sentence that says when this check holds an answer back. It only documents CHECKS."""
    applies_to: type[Candidate]
    run: Callable[[Any], Objection | None]
    override: Override


def objections(answer: Candidate) -> Iterator[tuple[Check, Objection]]:
    """Yield each check that objects, in order. A later check runs only when it is asked for."""
    for check in CHECKS:
        if isinstance(answer, check.applies_to) and (objection := check.run(answer)):
            yield check, objection


def rows_of(context: Context, report: DayReport) -> Iterator[dict[str, Any]]:
    """Yield the report's public rows, each with the first reason not to rely on its answer."""
    for result in report.results:
        found = _objections_to(context, report, result)
        yield result.as_row(doubt=next((objection.reason for _, objection in found), None))


def questions_about(context: Context, report: DayReport, result: Result) -> list[str]:
    """Return the reasons for which a submit would ask. A run shows the others in its own way."""
    found = _objections_to(context, report, result)
    return [objection.reason for check, objection in found if check.override == Override.ASK]


def _objections_to(
    context: Context, report: DayReport, result: Result
) -> Iterator[tuple[Check, Objection]]:
    """Yield the objections to an input's unchecked answer, without running anything more."""
    if result.task.on_input and result.status == Status.UNCHECKED:
        with suppress(AocError):  # The run has reported a bad token or examples file.
            yield from objections(Computed.of(context, result, report.results))


def _another_input(answer: Computed) -> Objection | None:
    puzzle, text, store = answer.puzzle, answer.download, answer.context.store
    if not (puzzle and text and store and store.input_path(puzzle).exists()):
        return None
    if store.holds(puzzle, text):
        return None
    return Objection(
        f"{display_path(store.input_path(puzzle))} is not this account's input: it was edited, "
        "or is another account's.",
        f"`aoc fetch {puzzle.selector} --refresh` restores it.",
    )


def _newer_misnamed_file(answer: Computed) -> Objection | None:
    path = answer.solution.path
    for miss in _misnamed(answer, ".py"):
        is_duplicate = miss.right_name.name == path.name
        if is_duplicate and miss.path.stat().st_mtime_ns > path.stat().st_mtime_ns:
            newer, older = display_path(miss.path), display_path(path)
            return Objection(f"{newer} was saved after {older}, which is the one that runs.")
    return None


def _misnamed_examples(answer: Computed) -> Objection | None:
    misses = _misnamed(answer, ".toml")
    if misses and not answer.on_examples:
        return Objection(misses[0].advice(answer.solution.require_puzzle().year))
    return None


def _misnamed(answer: Computed, suffix: str) -> list[NearMiss]:
    return answer.context.registry.misnamed(answer.puzzle, suffix) if answer.puzzle else []


def _unloadable(results: Sequence[Result]) -> Objection | None:
    if all(result.task.case for result in results):
        return None
    return Objection("the module cannot be loaded.", evidence=results)


def _failing_example(answer: Computed) -> Objection | None:
    unmet = answer.unmet_examples
    if unmet and all(result.status == Status.UNSOLVED for result in unmet):
        return Objection(f"part {answer.part} is not solved yet: {_labels(unmet)} gets no answer.")
    if all(result.task.guessed for result in unmet):
        return None
    return Objection(f"{_labels(unmet)} did not pass.", evidence=unmet)


def _failing_guessed_example(answer: Computed) -> Objection | None:
    unmet = answer.unmet_examples
    if not unmet or _failing_example(answer):
        return None
    remedy = "It was guessed from the page, and may be what is wrong."
    return Objection(f"{_labels(unmet)} did not pass.", remedy, evidence=unmet)


def _no_answer(answer: Computed) -> Objection | None:
    result, part = answer.result, answer.part
    if result.answer is not None:
        return None
    if result.failed:
        failed = Objection(f"part {part} failed on the input.", evidence=[result])
        return _unloadable([result]) or failed
    is_printed = answer.solution.kind.prints_answers
    lacking = "printed nothing for it" if is_printed else "is missing or returns None"
    return Objection(f"part{part} has no answer yet: it {lacking}.")


def _malformed(answer: Candidate) -> Objection | None:
    reason = malformed(answer.text)
    if reason and isinstance(answer, Computed) and "\n" in answer.text:
        return Objection(reason, evidence=[answer.result])  # This shows the drawing.
    return Objection(reason) if reason else None


def _ruled_out(answer: Candidate) -> Objection | None:
    reason = answer.rejection
    return Objection(reason) if reason else None


def _too_long(answer: Candidate) -> Objection | None:
    reason = implausible(answer.text)
    return Objection(reason) if reason else None


def _part1_answer(answer: Candidate) -> Objection | None:
    if answer.part == 2 and answer.text == answer.part1_answer:
        return Objection(f"{answer.text} is part 1's answer.")
    return None


def _example_answer(answer: Computed) -> Objection | None:
    text, remedy = answer.text, "Is the solution still running on the example?"
    for case in answer.examples:
        if text in case.expected.values():
            return Objection(f"{truncate(text)} is the answer to {case.label}.", remedy)
    if text in answer.results_on_page():
        return Objection(f"{truncate(text)} is an example's result on the page.", remedy)
    return None


def _stray_keys(answer: Keyed) -> Objection | None:
    text = answer.text
    if any(text in case.expected.values() for case in answer.examples):
        reason = f"{text} is an example's answer."
        return Objection(reason, question=f"{reason} Send it? [y/N]")
    # Anything else may be the rest of a command, such as `aoc run`, typed into the wrong window.
    if not re.fullmatch(r"[-0-9A-Z,=]+", text):
        return Objection(f"`{text}` may be no answer.", question=f"Send `{text}`? [y/N]")
    return None


def _idle_parser(answer: Computed) -> Objection | None:
    parser = answer.result.outcome.idle_parser
    if not parser or answer.passed_examples:
        return None
    text = truncate(answer.text)
    reason = f"nothing calls `{parser}`, so {text} was computed from the plain text."
    return Objection(reason, "Rename it to `parse`.")


def _doubt(cause: DoubtCause, answer: Computed) -> Objection | None:
    doubt = next((each for each in answer.result.outcome.doubts if each.cause == cause), None)
    if doubt is None or _is_lifted(cause, answer):
        return None
    return Objection(f"{doubt.reason}.", doubt.remedy, doubt.lines)


def _is_lifted(cause: DoubtCause, answer: Computed) -> bool:
    """Return whether results that are known to be right bear out what was inferred."""
    match cause:
        case DoubtCause.UNCLEAR_INPUT:
            return bool(answer.passed_examples)
        case DoubtCause.UNCLEAR_OUTPUT:
            forms = {each.outcome.form for each in answer.passed_examples}
            return forms == {answer.result.outcome.form}
        case DoubtCause.GUESSED_CALL:
            return any(each.status == Status.CORRECT for each in answer.checked_results())
    return False


def _unusual_form(answer: Computed) -> Objection | None:
    outcome, text = answer.result.outcome, answer.text
    if not (outcome.extraction and outcome.answer) or outcome.answer.art or is_integer(text):
        return None
    if any(have_one_form(text, right) for right in answer.right_answers()):
        return None
    reason = f"{truncate(text)} is no whole number, and no example's answer looks like it."
    remedy = f"If it is a number, print it in plain digits. {_SAY_YES}"
    return Objection(reason, remedy, [outcome.read_from or text])


def _steered(answer: Computed) -> Objection | None:
    if answer.had_keyboard:
        origin = f"{truncate(answer.text)} for part {answer.part}, from the run with the keyboard"
        return Objection("that run had the keyboard.", question=f"Send {origin}? [y/N]")
    if answer.result.outcome.was_paused:
        return Objection("a debugger had the run, and may have changed it.", "Run it without.")
    return None


def changed_file(answer: Computed) -> Objection | None:
    """Object if the answer is out of date. This is checked again just before the guess leaves."""
    for path, fingerprint in answer.fingerprints.items():
        if file_fingerprint(path) != fingerprint:
            reason = f"{display_path(path)} has changed since it was computed."
            return Objection(reason, "Run it again.")
    return None


def _labels(results: Sequence[Result]) -> str:
    return ", ".join(result.task.case.label for result in results if result.task.case)


# fmt: off
CHECKS = (
    Check("The input's file is not this account's input",
          Computed, _another_input, Override.NEVER),
    Check("`day4.py` was saved after `day04.py`, which is the one that runs",
          Computed, _newer_misnamed_file, Override.FORCE),
    Check("The part has no example, and an examples file is misnamed",
          Computed, _misnamed_examples, Override.FORCE),
    Check("The solution cannot be imported",
          Computed, lambda answer: _unloadable(answer.on_examples), Override.NEVER),
    Check("One of the part's examples does not pass",
          Computed, _failing_example, Override.FORCE),
    Check("Only a guessed example does not pass",
          Computed, _failing_guessed_example, Override.ASK_IN_WATCH),
    Check("The part fails on the input, or gives no answer",
          Computed, _no_answer, Override.NEVER),
    Check("The answer is empty, `None`, a fraction, or a drawing that cannot be read",
          Candidate, _malformed, Override.NEVER),
    Check("It was rejected before, or is outside the bounds that earlier guesses set",
          Candidate, _ruled_out, Override.NEVER),
    Check("It is over 100 characters long",
          Candidate, _too_long, Override.FORCE),
    Check("It is part 1's answer, offered for part 2",
          Candidate, _part1_answer, Override.FORCE),
    Check("It equals an example's answer, in your file or on the puzzle's page",
          Computed, _example_answer, Override.FORCE),
    Check("It was typed in `aoc watch`, and is an example's answer or may be stray keys",
          Keyed, _stray_keys, Override.ASK),
    Check("A parser such as `parse_data` is never called, and no example passed",
          Computed, _idle_parser, Override.FORCE),
    Check("The run read a file, such as a cache, that a run on another text wrote",
          Computed, partial(_doubt, DoubtCause.LEFTOVER), Override.FORCE),
    Check("The run failed after it gave the answer, unless that was a bare `Part 1: 50`",
          Computed, partial(_doubt, DoubtCause.FAILURE), Override.ASK),
    Check("The script seems to hold its input, and no setting says so",
          Computed, partial(_doubt, DoubtCause.INLINE), Override.ASK),
    Check("It is unclear which text the solution answered for, and no example passed",
          Computed, partial(_doubt, DoubtCause.UNCLEAR_INPUT), Override.ASK),
    Check("The printed answer is not sure",
          Computed, partial(_doubt, DoubtCause.UNCLEAR_OUTPUT), Override.ASK),
    Check("It was not returned, is no whole number, and is unlike the part's other answers",
          Computed, _unusual_form, Override.ASK),
    Check("The way to call its functions is a guess that no right answer has confirmed",
          Computed, partial(_doubt, DoubtCause.GUESSED_CALL), Override.ASK),
    Check("The run had a debugger, or the keyboard in `aoc watch`",
          Computed, _steered, Override.ASK),
    Check("A file that the answer depends on has changed since it was computed",
          Computed, changed_file, Override.NEVER),
)
# fmt: on
