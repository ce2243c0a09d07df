"""Making each part's outcome out of what a job returned, printed or gave to aocd."""

from functools import partial

from aoc.puzzles.answer import answer_of
from aoc.running.job import Job
from aoc.running.programs import Program
from aoc.running.results import LABELLED_WAYS, Failure, Outcome
from aoc.storage.text import shown
from aoc.worker.programs import BOTH


def outcomes_of(
    job: Job, program: Program, phase: str, failure: Failure | None, is_own_input: bool
) -> dict[int, Outcome]:
    """For each part that the phase solves."""
    reply = job.reply or {}
    parts = program.parts if phase == BOTH else (int(phase[-1]),)
    blank = Outcome(
        failure=failure,
        parse_ns=reply.get("parse_ns"),
        part_ns=reply.get("part_ns"),
        load_ns=reply.get("load_ns", 0),
        timed="script" if program.is_script else "both" if phase == BOTH else "part",
        is_shared=len(parts) > 1,
        peak_bytes=job.peak_bytes if job.limits.measures_memory else None,
        unused_params=tuple(reply.get("unused_params", ())),
        was_paused=job.is_paused,
        written=frozenset(job.written),
        idle_parser=reply.get("idle_parser"),
    )
    if not program.prints_answers:
        returned = {} if failure else reply.get("answers", {})
        return {
            part: blank._replace(answer=answer_of(returned[str(part)]))
            if str(part) in returned
            else blank
            for part in parts
        }
    outcomes = _from_anywhere(job, program, parts, blank)
    unread = _unread(job, program, is_own_input)
    if unread is None:
        return outcomes
    return {
        part: blank._replace(failure=failure or unread) if each.answer else each
        for part, each in outcomes.items()
    }


def _unread(job: Job, program: Program, is_own_input: bool) -> Failure | None:
    """Why the program's answers are not those of the case's text, if they are not."""
    if program.holds_input and is_own_input:
        return None
    if not job.has_read_input:
        return Failure(
            f"{shown(program.fields['path'])} never read the text that it was given, so what it "
            "gave is not that text's answer.\nIf it opens another file, name that as `inputs` in "
            '[tool.aoc]. If it holds its input, set `input_as = "inline"`.'
        )
    if line := program.clues.replaced_at:
        return Failure(
            f"{shown(program.fields['path'])}:{line} puts a sample in place of the text that it "
            "was given, so what it gave is not that text's answer.\nComment that line out."
        )
    return None


def _from_anywhere(
    job: Job, program: Program, parts: tuple[int, ...], blank: Outcome
) -> dict[int, Outcome]:
    """What was returned goes first, then what was given to aocd, and then what was printed."""
    reply = job.reply or {}
    outcomes = _printed(job, program, parts, blank) | _submitted(reply, parts, blank)
    if blank.failure:
        # It may have failed in part 2, after it gave part 1. The last part is never taken as done.
        kept = {p: o for p, o in outcomes.items() if p < parts[-1] and o.way in LABELLED_WAYS}
        return {p: kept[p]._replace(failure=None) if p in kept else blank for p in parts}
    for part, text in reply.get("answers", {}).items():
        outcomes[int(part)] = blank._replace(answer=answer_of(text))
    return {part: outcomes.get(part, blank) for part in parts}


def _printed(
    job: Job, program: Program, parts: tuple[int, ...], blank: Outcome
) -> dict[int, Outcome]:
    from aoc.running.doubts import trusted_readings
    from aoc.running.printed import read_answers, without_early_values
    from aoc.worker.redirect import NEXT_ROUND

    if job.has_printed_too_much:
        failure = Failure("It printed over 32 MiB, which is too much to look for an answer in.")
        return dict.fromkeys(parts, blank._replace(failure=failure))
    stated = {1: program.habits.answer1, 2: program.habits.answer2}
    patterns = {part: pattern for part, pattern in stated.items() if pattern is not None}
    outcomes = {}
    reply = job.reply or {}
    last_round = job.printed.rpartition(NEXT_ROUND)[2]
    printed = without_early_values(last_round, reply.get("early_lines", 0))
    # If it left the input aside, that is the thing to say.
    late_lines = reply.get("late_lines", 0) if not _unread(job, program, False) else 0
    read = partial(read_answers, parts=parts, patterns=patterns)
    for part, reading in trusted_readings(read, printed, late_lines, program.clues).items():
        if reading.answer:
            outcomes[part] = blank._replace(
                answer=reading.answer, read_from=reading.line, way=reading.way
            )
        elif reading.unclear:
            outcomes[part] = blank._replace(failure=Failure(reading.unclear))
    return outcomes


def _submitted(
    reply: dict[str, object], parts: tuple[int, ...], blank: Outcome
) -> dict[int, Outcome]:
    """Calls that name no part are taken in order. One such call may be for either of two parts."""
    calls: list[tuple[int | None, str]] = reply.get("submitted", [])  # type: ignore[assignment]
    named = {part: text for part, text in calls if part in parts}
    unnamed = [text for part, text in calls if part is None]
    rest = [part for part in parts if part not in named]
    way = "submit" if len(unnamed) == len(rest) else "submit with no part"
    given = [(part, text, "submit") for part, text in named.items()]
    given += [(part, text, way) for part, text in zip(rest, unnamed, strict=False)]
    return {
        part: blank._replace(answer=answer_of(text), read_from=f"aocd.submit({text})", way=how)
        for part, text, how in given
        if part
    }
