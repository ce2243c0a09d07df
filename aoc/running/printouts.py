"""Gathering what is needed to read a job's printed answers: its output, sources and rules."""

from contextlib import suppress
from pathlib import Path

from aoc.running.job import Job
from aoc.running.output import commas_in, plain_text
from aoc.running.printed import Printout, Rule
from aoc.running.programs import Program
from aoc.worker.foreign import NEXT_ROUND
from aoc.workspace.habits import Habits


def printout_of(job: Job, program: Program) -> Printout:
    """Return what the job printed. Of a benchmark's rounds, that is the last."""
    stdout = plain_text(job.printed.rpartition(NEXT_ROUND)[2])
    stderr = plain_text(job.printed_to_stderr)
    source = "\n".join(_text_of(path) for path in job.used if path.endswith(".py"))
    return Printout(stdout, stderr, commas_in(_text_of(program.fields["path"]), source), source)


def rules_of(habits: Habits) -> dict[int, Rule]:
    """Return the rules that the settings give, by part."""
    stated = {
        1: (habits.answer1, habits.join1, habits.stream1),
        2: (habits.answer2, habits.join2, habits.stream2),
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
