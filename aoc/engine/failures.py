"""Putting a job's failure into words, with its remedy."""

from __future__ import annotations

import os
import re
import signal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.core.formatting import display_path, format_bytes
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.program import Program
from aoc.engine.report import CRASH, TIME, TRACEBACK_PLACE, JobReport, Progress, SourceLocation
from aoc.engine.results import Failure
from aoc.engine.source import cell_and_line, place_name, source_text
from aoc.worker.files import mirrored, unmirrored

if TYPE_CHECKING:
    from aoc.worker.messages import ErrorInfo


LEFT_DEBUGGER = "The debugger was quit."
_NO_NETWORK = "Solutions have no network, unless you set `network = true` in [tool.aoc]."
_NAME_INPUTS = " If it downloads its input, name the path that it looks at first as `inputs`."


def failure_of(
    job: JobReport, program: Program, phase: str, python: InterpreterInfo, time_advice: str
) -> Failure | None:
    """Return the failure that ended the job, worded for the user, or None if it succeeded."""
    file = display_path(program.path or program.solution.path)
    # Work on the input at the top of a module is the case's failure, and not the whole file's.
    in_import = job.phases is None and not job.has_read_input
    if job.stopped_by:
        subject = file if program.is_script or phase == "both" else phase
        text = _why_stopped(job, f"Importing {file}" if in_import else subject, time_advice)
        return Failure(text, "", job.last.location, job.stopped_by == TIME, in_import)
    error = job.error
    if not error:
        return None
    real = partial(unmirrored, job.mirror)
    if error["kind"] == "protocol":
        text = f"{file} {error['text']}\n{program.failure_detail(job)}".rstrip()
    elif error["kind"] == "answer":
        text = f"{program.spec.get('calls', {}).get(phase, phase)} returned {error['text']}."
    elif error["kind"] == "debugger":
        text = LEFT_DEBUGGER
    elif error["kind"] == "post":
        text = (
            f"{file} tried to post an answer, and was stopped: that guess would pass by the ledger."
            "\nPrint the answer or give it to `aocd.submit`, and send it with `aoc submit`."
        )
    else:
        text = TRACEBACK_PLACE.sub(lambda at: _frame(real(at[1]), int(at[2])), error["text"])
        traceback = _without_mirror(text, job.mirror, program.spec["root"])
        text = "\n".join(filter(None, [traceback, _advice(error, program, python)]))
    if error["kind"] != "post" and _has_wanted_network(job):
        text += (
            "\n"
            + _NO_NETWORK
            + _NAME_INPUTS * (program.delivery.may_open_input and not job.has_read_input)
        )
    location = error.get("location")
    location = SourceLocation(real(location[0]), location[1]) if location else None
    values = (
        _without_mirror(each, job.mirror, program.spec["root"]) for each in error.get("values", ())
    )
    return Failure(text, error["type"], location, in_import=in_import, values=tuple(values))


def whereabouts(job: Progress) -> str:
    """Return the lines that say where a stopped job was and how far, each after a line end."""
    place = f"\nIt was at {described(job.location)}" if job.location else ""
    return place + (f"\nIt had reached {job.loop}." if job.loop else "")


def described(location: SourceLocation) -> str:
    """Return a location with its source, as in `days/y2023/day04.py:12: total += 1`."""
    file, line = location
    source = "".join(source_text(file).split("\n")[line - 1 : line]).strip()
    place = place_name(display_path(file), file, line)
    return f"{place}: {source[:200]}" if source else place


def _has_wanted_network(job: JobReport) -> bool:
    """Return whether Python code tried the network, or another program names the dead proxy."""
    names_proxy = re.search(r"127\.0\.0\.1\W+(port\W+)?9\b", job.printed.stderr)
    return "wanted_network" in job.signals or bool(names_proxy)


def _frame(file: str, line: int) -> str:
    """Return the middle of a traceback's line, from the file's name to the line's number."""
    return f'{display_path(file)}", {cell_and_line(file, line) or f"line {line}"}'


def _without_mirror(text: str, mirror: str, root: str) -> str:
    """Return the text with the user's own paths in place of those in the copy."""
    top = Path(root).anchor
    copy, real = mirrored(mirror, top), top.rstrip(os.sep)
    # An exception quotes a path with `repr`, which doubles the backslashes of Windows.
    return text.replace(repr(copy)[1:-1], repr(real)[1:-1]).replace(copy, real)


def _why_stopped(job: JobReport, subject: str, time_advice: str) -> str:
    if job.stopped_by == CRASH:
        return f"{subject} crashed: {_cause_of_death(job.status or 0)}."
    if job.stopped_by == TIME:
        text = f"{subject} timed out after {job.time_limit:g} s. {time_advice}"
    elif job.limits.bytes:
        limit = format_bytes(job.limits.bytes)
        text = f"{subject} went over the memory limit of {limit}. Allow more with --max-memory."
    else:
        text = (
            f"{subject} was stopped at {format_bytes(job.last.bytes)} of memory, before the "
            "machine ran short. Set another limit with --max-memory."
        )
    return text + whereabouts(job.last)


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its process ended with exit code {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    hints = {
        "SIGSEGV": " (endless recursion, or a fault in compiled code)",
        "SIGKILL": " (did it run out of memory?)",
    }
    return f"its process was killed by {name}{hints.get(name, '')}"


def _advice(error: ErrorInfo, program: Program, python: InterpreterInfo) -> str | None:
    if error["type"] == "SystemExit" and not program.is_script:
        return "Return the answer rather than calling sys.exit()."
    if not (missing := error.get("missing")):
        return None
    advice = program.missing_module_advice(missing, error["has_package"])
    if advice or error["has_package"]:
        return advice

    from aoc.engine.packages import missing_package_advice

    return missing_package_advice(missing, python, program.path, program.solution.layout.root)
