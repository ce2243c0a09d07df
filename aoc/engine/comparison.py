"""Telling from its answers whether a solution worked on the text that it was given.

Python's `open` shows that for nearly all solutions. It does not if another program or compiled code
does the reading, or if a file may hold an earlier run's result. A solution that then gives one
text's answer for another has ignored its text, or has kept a cache.
"""

from collections import defaultdict
from contextlib import suppress

from aoc.core.case import Case
from aoc.core.formatting import display_path, truncate
from aoc.core.puzzle import Puzzle
from aoc.engine.context import Context
from aoc.engine.program import Program
from aoc.engine.report import JobReport
from aoc.engine.results import Doubt, DoubtCause, Failure, Outcome
from aoc.errors import AocError
from aoc.registry.kinds import SUFFIXES
from aoc.worker.files import ANY_FOLDER, is_the_systems

_ADD_EXAMPLE = "Add an example with this part's answer."
_READ_THE_TEXT = "Have it read standard input, `{input}`, or the input's relative path."
_DELETE_CACHE = "If it keeps a cache, delete that, and give each text a file of its own."


class Comparison:
    """The answers that one run has got from each part of each program, on any text."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._answers: dict[tuple[Program, int], dict[tuple[str, str], str]] = defaultdict(dict)
        """The answers, by the text and the parameters that they were given for."""

    def checked(
        self, outcome: Outcome, program: Program, job: JobReport, case: Case, part: int
    ) -> Outcome:
        """Return the outcome, without its answer or with a doubt if that may be another text's."""
        if outcome.answer is None:
            return outcome
        answer, given = outcome.answer.text, self._answers[program, part]
        given[_key(case)] = answer
        if program.holds_input or answer == case.expected.get(part):
            return outcome
        is_seen, sources = program.was_seen_to_read(job), _other_sources(job, program)
        has_one_source = is_seen and not (sources or job.has_started_program)
        if (is_seen and case.is_own) or (has_one_source and case.is_example):
            return outcome
        own = case if case.is_own else stored_own_case(self._context, program.solution.puzzle)
        if own and _key(own) == _key(case):
            return outcome if is_seen else _on_own_text(outcome, program, part, given)
        own_answer = own and (given.get(_key(own)) or own.expected.get(part))
        has_varied = len(set(given.values())) > 1
        if has_one_source:  # A module that it imports may still be a cache.
            is_suspect = answer == own_answer and not (has_varied or case.is_experiment)
            reason = f"{truncate(answer)} is your own input's answer too"
            return _in_doubt(outcome, reason) if is_suspect else outcome
        did = f"read {display_path(sources[0])}" if sources else "started another program"
        if answer == own_answer:
            return _like_own_answer(
                outcome, program, case, did if is_seen or sources else "", has_varied
            )
        if updated := sorted(job.files.updated_copies):
            name = display_path(updated[0])
            return _in_doubt(outcome, f"it read and changed {name}, which may be a cache")
        # A file can hold a third text's answer, so the own input's rules out only an ignored text.
        if has_varied or (own_answer and not sources):
            return outcome
        if is_seen:
            return _in_doubt(outcome, f"it {did}, and nothing shows that the answer is this text's")
        return _in_doubt(outcome, "nothing shows that it read this text")


def stored_own_case(context: Context, puzzle: Puzzle | None) -> Case | None:
    """Return the day's own input with its known answers, if it is on disk."""
    with suppress(AocError):  # which is reported where the input is needed
        store = context.store
        if puzzle and store and (text := store.read(puzzle)):
            return store.case(puzzle, text)._replace(is_own=True, path=store.input_path(puzzle))
    return None


def _like_own_answer(
    outcome: Outcome, program: Program, case: Case, did: str, has_varied: bool
) -> Outcome:
    """Judge a run that gave the own input's answer. `did` says where else it may have got it."""
    assert outcome.answer is not None
    cause = (
        f"{display_path(program.path)} gave {truncate(outcome.answer.text)}, your input's answer"
    )
    cause += f", and it {did}" if did else ", and was not seen to read its text"
    # Two texts can have one answer, if the program is known to tell texts apart.
    if has_varied or case.is_experiment:
        return _with_doubt(outcome, DoubtCause.LEFTOVER, cause, _DELETE_CACHE)
    if case.is_example and not did:
        return outcome._replace(answer=None, ignored_text=True)
    remedy = f"{_DELETE_CACHE} If it keeps none, add an example." if did else _READ_THE_TEXT
    return _without_answer(outcome, f"{cause}, so that may not be this text's.\n{remedy}")


def _on_own_text(
    outcome: Outcome, program: Program, part: int, given: dict[tuple[str, str], str]
) -> Outcome:
    """Check the answer of a run on the day's own input that was not seen to read it."""
    assert outcome.answer is not None
    answer, name = outcome.answer.text, display_path(program.path)
    if len(set(given.values())) > 1:
        return outcome
    if any(answer == (first, second)[part - 1] for _, first, second, _ in program.example_rows):
        cause = f"{name} gave {truncate(answer)}, an example's answer, and was not seen to read"
        return _without_answer(outcome, f"{cause} the input.\nIs it still running on the example?")
    if len(given) > 1:
        reason = f"{name} gave the same answer on another text, and so seems to hold its input"
        remedy = 'If that is your input, set `input_as = "inline"`.'
        return _with_doubt(outcome, DoubtCause.INLINE, reason, remedy)
    if program.solution.kind.is_python:  # whose reading would nearly always have shown
        return _in_doubt(outcome, "nothing shows that it read the input")
    return outcome


def _key(case: Case) -> tuple[str, str]:
    return case.text, repr(dict(case.params))


def _other_sources(job: JobReport, program: Program) -> list[str]:
    """Return the files that the job read beside its code and its text. Any may be a cache."""
    opened = (path for path, found in job.files.used.items() if found not in (None, ANY_FOLDER))
    return [
        path
        for path in opened
        if path not in job.files.text_paths and path != program.path
        if not (path.lower().endswith(SUFFIXES) or is_the_systems(path, program.spec["root"]))
    ]


def _in_doubt(outcome: Outcome, reason: str) -> Outcome:
    return _with_doubt(outcome, DoubtCause.UNCLEAR_INPUT, reason, _ADD_EXAMPLE)


def _with_doubt(outcome: Outcome, cause: DoubtCause, reason: str, remedy: str) -> Outcome:
    return outcome._replace(doubts=(*outcome.doubts, Doubt(cause, reason, remedy)))


def _without_answer(outcome: Outcome, why: str) -> Outcome:
    return outcome._replace(answer=None, read_from=None, extraction=None, failure=Failure(why))
