"""The checks that can block a submit. Start at CHECKS, the ordered table at the end of this file.

docs/submitting.md has the same table. The ledger is checked once more, along with the cooldown,
under the ledger's lock in `sender.py`.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from aoc.core.formatting import display_path, truncate
from aoc.engine.results import DoubtCause, Result, Status
from aoc.examples.from_page import example_answers
from aoc.site.ledger import implausible, malformed, ruled_out
from aoc.submit.answers import ComputedAnswer, ProposedAnswer
from aoc.worker.files import file_fingerprint


class Override(Enum):
    """The ways to send an answer although a check objects."""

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


class Check(NamedTuple):
    """One test that an answer must pass before it is sent."""

    summary: str
    """The words of the manual's table."""
    applies_to: type[ProposedAnswer]
    run: Callable[[Any], Objection | None]
    override: Override


def objections(answer: ProposedAnswer) -> Iterator[tuple[Check, Objection]]:
    """Yield each check that objects, in order. A later check runs only when it is asked for."""
    for check in CHECKS:
        if isinstance(answer, check.applies_to) and (objection := check.run(answer)):
            yield check, objection


def _another_input(answer: ComputedAnswer) -> Objection | None:
    puzzle, text, store = answer.puzzle, answer.account_input, answer.context.store
    if not store or not store.input_path(puzzle).exists() or store.holds(puzzle, text):
        return None
    return Objection(
        f"{display_path(store.input_path(puzzle))} is not this account's input: it was edited, "
        "or is another account's.",
        f"`aoc fetch {puzzle.selector} --refresh` restores it.",
    )


def _newer_misnamed_file(answer: ComputedAnswer) -> Objection | None:
    path = answer.solution.path
    for miss in answer.context.registry.misnamed(answer.puzzle, ".py"):
        is_duplicate = miss.right_name.name == path.name
        if is_duplicate and miss.path.stat().st_mtime_ns > path.stat().st_mtime_ns:
            newer, older = display_path(miss.path), display_path(path)
            return Objection(f"{newer} was saved after {older}, which is the one that runs.")
    return None


def _misnamed_examples(answer: ComputedAnswer) -> Objection | None:
    misses = answer.context.registry.misnamed(answer.puzzle, ".toml")
    if misses and not answer.on_examples:
        return Objection(misses[0].advice(answer.puzzle.year))
    return None


def _unloadable(results: Sequence[Result]) -> Objection | None:
    if all(result.task.case for result in results):
        return None
    return Objection("the module cannot be loaded.", evidence=results)


def _failing_example(answer: ComputedAnswer) -> Objection | None:
    unmet = answer.unmet_examples
    if unmet and all(result.status == Status.UNSOLVED for result in unmet):
        return Objection(f"part {answer.part} is not solved yet: {_labels(unmet)} gets no answer.")
    if all(result.task.guessed for result in unmet):
        return None
    return Objection(f"{_labels(unmet)} did not pass.", evidence=unmet)


def _failing_guessed_example(answer: ComputedAnswer) -> Objection | None:
    unmet = answer.unmet_examples
    if not unmet or _failing_example(answer):
        return None
    remedy = "It was guessed from the page, and may be what is wrong."
    return Objection(f"{_labels(unmet)} did not pass.", remedy, evidence=unmet)


def _no_answer(answer: ComputedAnswer) -> Objection | None:
    result, part = answer.result, answer.part
    if result.answer is not None:
        return None
    if result.failed:
        failed = Objection(f"part {part} failed on the input.", evidence=[result])
        return _unloadable([result]) or failed
    is_printed = answer.solution.kind.prints_answers
    lacking = "printed nothing for it" if is_printed else "is missing or returns None"
    return Objection(f"part{part} has no answer yet: it {lacking}.")


def _malformed(answer: ProposedAnswer) -> Objection | None:
    reason = malformed(answer.text)
    if reason and isinstance(answer, ComputedAnswer) and "\n" in answer.text:
        return Objection(reason, evidence=[answer.result])  # This shows the drawing.
    return Objection(reason) if reason else None


def _ruled_out(answer: ProposedAnswer) -> Objection | None:
    reason = ruled_out(answer.text, answer.guesses)
    return Objection(reason) if reason else None


def _too_long(answer: ProposedAnswer) -> Objection | None:
    reason = implausible(answer.text)
    return Objection(reason) if reason else None


def _part1_answer(answer: ProposedAnswer) -> Objection | None:
    if answer.part == 2 and answer.text == answer.page.answers.get(1):
        return Objection(f"{answer.text} is part 1's answer.")
    return None


def _example_answer(answer: ComputedAnswer) -> Objection | None:
    text, remedy = answer.text, "Is the solution still running on the example?"
    for case in answer.examples:
        if text in case.expected.values():
            return Objection(f"{truncate(text)} is the answer to {case.label}.", remedy)
    if text in example_answers(answer.puzzle, answer.page):
        return Objection(f"{truncate(text)} is an example's result on the page.", remedy)
    return None


def _idle_parser(answer: ComputedAnswer) -> Objection | None:
    parser = answer.result.outcome.idle_parser
    if not parser or any(result.status == Status.CORRECT for result in answer.on_examples):
        return None
    text = truncate(answer.text)
    reason = f"nothing calls `{parser}`, so {text} was computed from the plain text."
    return Objection(reason, "Rename it to `parse`.")


def _doubt(cause: DoubtCause, answer: ComputedAnswer) -> Objection | None:
    doubts = answer.result.open_doubts(answer.on_examples)
    doubt = next((each for each in doubts if each.cause == cause), None)
    return Objection(f"{doubt.reason}.", doubt.remedy, doubt.lines) if doubt else None


def changed_file(answer: ComputedAnswer) -> Objection | None:
    """Object if the answer is out of date. This is checked again just before the guess leaves."""
    for path, fingerprint in answer.fingerprints.items():
        if file_fingerprint(path) != fingerprint:
            reason = f"{display_path(path)} has changed since it was computed."
            return Objection(reason, "Submit again.")
    return None


def _labels(results: Sequence[Result]) -> str:
    return ", ".join(result.task.case.label for result in results if result.task.case)


# fmt: off
CHECKS = (
    Check("The input's file is not this account's input",
          ComputedAnswer, _another_input, Override.NEVER),
    Check("`day4.py` was saved after `day04.py`, which is the one that runs",
          ComputedAnswer, _newer_misnamed_file, Override.FORCE),
    Check("The part has no example, and an examples file is misnamed",
          ComputedAnswer, _misnamed_examples, Override.FORCE),
    Check("The solution cannot be imported",
          ComputedAnswer, lambda answer: _unloadable(answer.on_examples), Override.NEVER),
    Check("One of the part's examples does not pass",
          ComputedAnswer, _failing_example, Override.FORCE),
    Check("Only a guessed example does not pass",
          ComputedAnswer, _failing_guessed_example, Override.ASK_IN_WATCH),
    Check("The part fails on the input, or gives no answer",
          ComputedAnswer, _no_answer, Override.NEVER),
    Check("The answer is empty, `None`, a fraction, or a drawing that cannot be read",
          ProposedAnswer, _malformed, Override.NEVER),
    Check("It was rejected before, or is outside the bounds that earlier guesses set",
          ProposedAnswer, _ruled_out, Override.NEVER),
    Check("It is over 100 characters long",
          ProposedAnswer, _too_long, Override.FORCE),
    Check("It is part 1's answer, offered for part 2",
          ProposedAnswer, _part1_answer, Override.FORCE),
    Check("It equals an example's answer, in your file or on the puzzle's page",
          ComputedAnswer, _example_answer, Override.FORCE),
    Check("A parser such as `parse_data` is never called, and no example passed",
          ComputedAnswer, _idle_parser, Override.FORCE),
    Check("The run read a file, such as a cache, that a run on another text wrote",
          ComputedAnswer, partial(_doubt, DoubtCause.LEFTOVER), Override.FORCE),
    Check("The run failed after it gave the answer, unless that was a bare `Part 1: 50`",
          ComputedAnswer, partial(_doubt, DoubtCause.FAILURE), Override.ASK),
    Check("The script seems to hold its input, and no setting says so",
          ComputedAnswer, partial(_doubt, DoubtCause.INLINE), Override.ASK),
    Check("It is unclear which text the solution answered for, and no example passed",
          ComputedAnswer, partial(_doubt, DoubtCause.UNCLEAR_INPUT), Override.ASK),
    Check("The printed answer is not sure",
          ComputedAnswer, partial(_doubt, DoubtCause.UNCLEAR_OUTPUT), Override.ASK),
    Check("A file that the answer depends on has changed since it was computed",
          ComputedAnswer, changed_file, Override.NEVER),
)
# fmt: on
