"""Making each part's outcome out of what a job returned, printed or gave to aocd."""

from aoc.compat.infer import SourceHints
from aoc.compat.stdout.certainty import doubt_about, form_of
from aoc.compat.stdout.labelled import LABEL
from aoc.compat.stdout.reader import PATTERN, printout_of, unambiguous_readings
from aoc.core.case import answer_of
from aoc.engine.report import JobReport
from aoc.engine.results import Doubt, DoubtCause, Failure, Outcome
from aoc.workspace.settings import RunConfig

_SUBMIT = "submit"


def with_printed_answers(
    returned: dict[int, Outcome], job: JobReport, script: str, config: RunConfig, hints: SourceHints
) -> dict[int, Outcome]:
    """Return the parts' outcomes, with the answers that the job printed or gave to aocd.

    A returned answer takes precedence, unless the call was a guess and a sure answer was printed.
    """
    parts = tuple(returned)
    blank = returned[parts[0]]._replace(answer=None)
    printed, final = _printed(job, script, config, hints, parts, blank)
    given = printed | _submitted(job, parts, blank)
    sure = {n: each for n, each in printed.items() if each.answer and each.doubts == blank.doubts}
    given |= {n: _returned_or(sure.get(n), each) for n, each in returned.items() if each.answer}
    if blank.failure:
        # Part 1's answer stays if the run may have failed in part 2. The last part is never done,
        # unless its answer is in a notebook's cell above the one that failed.
        given = {
            part: each._replace(failure=None, later_error=blank.failure.text)
            for part, each in given.items()
            if part in final or (part < parts[-1] and each.extraction in (LABEL, PATTERN, _SUBMIT))
        }
    return {part: given.get(part, blank) for part in parts}


def _returned_or(printed: Outcome | None, returned: Outcome) -> Outcome:
    """Return the outcome that counts, of a part that returned an answer and may print one."""
    if not (printed and printed.answer and returned.answer) or printed.answer == returned.answer:
        return returned
    if any(each.cause == DoubtCause.GUESSED_CALL for each in returned.doubts):
        return printed
    reason = f"it returned {returned.answer.text}, but printed {printed.answer.text} as the answer"
    doubt = Doubt(DoubtCause.UNCLEAR_OUTPUT, reason, "Add an example.", (printed.read_from or "",))
    return returned._replace(doubts=(*returned.doubts, doubt))


def _printed(
    job: JobReport,
    script: str,
    config: RunConfig,
    hints: SourceHints,
    parts: tuple[int, ...],
    blank: Outcome,
) -> tuple[dict[int, Outcome], list[int]]:
    """Return the outcomes that were printed, and the parts that no later failure can change."""
    if job.printed.is_cut:
        failure = Failure("It printed over 32 MiB, which is too much to look for an answer in.")
        return dict.fromkeys(parts, blank._replace(failure=failure)), []
    whole = printout_of(job, script)
    # If the input went unused, that is the failure to report, and not a sample's late lines.
    uses_input = job.has_read_input and not hints.replaced_at
    late_lines = job.reply.get("late_lines", 0) if uses_input else 0
    printed = whole.without_early_values(job.printed.early_lines)
    readings = unambiguous_readings(printed, parts, config, hints, late_lines)
    outcomes = {}
    for part, reading in readings.items():
        if reading.answer:
            has_failed = blank.failure is not None
            # A rule's shape is that of what it reads. Any other answer may have an early rival.
            seen = printed if reading.rule and not has_failed else whole
            doubt = doubt_about(part, reading, seen, has_failed)
            outcomes[part] = blank._replace(
                answer=reading.answer,
                read_from=reading.line,
                extraction=reading.extraction,
                form=form_of(reading, printed),
                doubts=(*blank.doubts, doubt) if doubt else blank.doubts,
            )
        elif reading.unclear:
            outcomes[part] = blank._replace(failure=Failure(reading.unclear))
    return outcomes, [part for part, each in readings.items() if printed.is_final(part, each)]


def _submitted(job: JobReport, parts: tuple[int, ...], blank: Outcome) -> dict[int, Outcome]:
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
