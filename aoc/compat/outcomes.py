"""Making each part's outcome out of what a job returned, printed or gave to aocd."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aoc.compat.delivery import data_files
from aoc.compat.stdout.certainty import doubt_about, form_of
from aoc.compat.stdout.labelled import LABEL
from aoc.compat.stdout.reader import PATTERN, printout_of, unambiguous_readings
from aoc.core.case import Case, answer_of
from aoc.core.formatting import display_path
from aoc.engine.job import Job
from aoc.engine.results import Doubt, DoubtCause, Failure, Outcome
from aoc.engine.source import place_name
from aoc.worker.compat.script import is_sample

if TYPE_CHECKING:
    from aoc.compat.kinds import ForeignProgram

_SUBMIT = "submit"
_MAX_FILES_NAMED = 3


def with_printed_answers(
    returned: dict[int, Outcome], job: Job, program: ForeignProgram, case: Case
) -> dict[int, Outcome]:
    """Return the parts' outcomes, with the answers that the job printed or gave to aocd.

    A returned answer takes precedence. No answer counts if the job never read its text.
    """
    parts = tuple(returned)
    blank = returned[parts[0]]._replace(answer=None)
    printed, final = _printed(job, program, parts, blank)
    given = printed | _submitted(job, parts, blank)
    given |= {part: each for part, each in returned.items() if each.answer}
    if blank.failure:
        # Part 1's answer stays if the run may have failed in part 2. The last part is never done,
        # unless its answer is in a notebook's cell above the one that failed.
        given = {
            part: each._replace(failure=None, later_error=blank.failure.text)
            for part, each in given.items()
            if part in final or (part < parts[-1] and each.extraction in (LABEL, PATTERN, _SUBMIT))
        }
    outcomes = {part: given.get(part, blank) for part in parts}
    if job.has_read_input and not program.hints.replaced_at:
        return outcomes
    return {part: _of_unread_text(outcomes[part], part, job, program, case) for part in parts}


def _of_unread_text(
    outcome: Outcome, part: int, job: Job, program: ForeignProgram, case: Case
) -> Outcome:
    """Return what is left of an outcome whose run did not work on the case's text."""
    if case.is_own and program.holds_input:
        return outcome
    if case.is_example and program.may_be_inline and job.has_succeeded and not job.has_read_input:
        return outcome._replace(answer=None, failure=None, ignored_text=True)
    if outcome.answer is None:
        return outcome
    is_expected = outcome.answer.text == case.expected.get(part)
    if case.is_own and program.may_be_inline and (is_expected or program.may_hold(case.text)):
        doubt = Doubt(
            DoubtCause.INLINE,
            f"{display_path(program.path)} does not read the input, but seems to hold one",
            'If that is your input, set `input_as = "inline"`.',
        )
        return outcome._replace(doubts=(*outcome.doubts, doubt))
    failure = Failure(outcome.later_error or _why_unread(job, program))
    return outcome._replace(answer=None, read_from=None, extraction=None, failure=failure)


def _why_unread(job: Job, program: ForeignProgram) -> str:
    script = display_path(program.path)
    if job.has_read_input:
        place = place_name(script, program.path, program.hints.replaced_at or 0)
        return (
            f"{place} puts a sample in place of the text that it was given, so what it gave is not "
            "that text's answer.\nComment that line out."
        )
    cause = f"{script} never read the text that it was given, so its answer is not that text's."
    opened = data_files(job)
    if not program.sees_substitutes:
        return f"{cause}\nHave it read standard input, `{{input}}`, or the input's relative path."
    if not opened:
        return f'{cause}\nIf its source holds your input, set `input_as = "inline"` in [tool.aoc].'
    names = ", ".join(map(display_path, opened[:_MAX_FILES_NAMED]))
    if all(map(is_sample, opened)):
        return f"{cause}\nIt opened {names}, which is named as a sample. Have it read the input."
    return f"{cause}\nIt opened {names}. If that is your input, `aoc learn` settles this."


def _printed(
    job: Job, program: ForeignProgram, parts: tuple[int, ...], blank: Outcome
) -> tuple[dict[int, Outcome], list[int]]:
    """Return the outcomes that were printed, and the parts that no later failure can change."""
    if job.has_printed_too_much:
        failure = Failure("It printed over 32 MiB, which is too much to look for an answer in.")
        return dict.fromkeys(parts, blank._replace(failure=failure)), []
    whole = printout_of(job, program.path)
    # If the input went unused, that is the failure to report, and not a sample's late lines.
    uses_input = job.has_read_input and not program.hints.replaced_at
    late_lines = (job.reply or {}).get("late_lines", 0) if uses_input else 0
    printed = whole.without_early_values(job.early_lines)
    readings = unambiguous_readings(printed, parts, program.run_config, program.hints, late_lines)
    outcomes = {}
    for part, reading in readings.items():
        if reading.answer:
            doubt = doubt_about(part, reading, whole, has_failed=blank.failure is not None)
            outcomes[part] = blank._replace(
                answer=reading.answer,
                read_from=reading.line,
                extraction=reading.extraction,
                form=form_of(reading),
                doubts=(*blank.doubts, doubt) if doubt else blank.doubts,
            )
        elif reading.unclear:
            outcomes[part] = blank._replace(failure=Failure(reading.unclear))
    return outcomes, [part for part, each in readings.items() if printed.is_final(part, each)]


def _submitted(job: Job, parts: tuple[int, ...], blank: Outcome) -> dict[int, Outcome]:
    """Return what was given to `aocd.submit`. Calls that name no part are taken in order."""
    calls = {part: [text for named, text in job.submitted if named == part] for part in parts}
    unnamed = [text for named, text in job.submitted if named is None]
    rest = [part for part in parts if not calls[part]]
    for part, text in zip(rest, unnamed, strict=False):
        calls[part] = [*unnamed, text] if len(unnamed) > len(rest) else [text]
    outcomes = {}
    for part, texts in calls.items():
        if not texts:
            continue
        lines = tuple(f"aocd.submit({text})" for text in dict.fromkeys(texts))
        doubts = list(blank.doubts)
        if blank.failure:
            reason = f"the run failed after it gave {texts[-1]}, which may not be the final answer"
            doubts.append(Doubt(DoubtCause.FAILURE, reason, "Fix the failure.", lines))
        elif len(lines) > 1:
            reason = f"{texts[-1]} is not the only value that it gave to `aocd.submit`"
            doubts.append(Doubt(DoubtCause.UNCLEAR_OUTPUT, reason, "Give it one.", lines))
        outcomes[part] = blank._replace(
            answer=answer_of(texts[-1]),
            read_from=f"aocd.submit({texts[-1]})",
            extraction=_SUBMIT,
            form=f"{_SUBMIT} {len(lines)}",
            doubts=tuple(doubts),
        )
    return outcomes
