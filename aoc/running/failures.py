"""Putting a job's failure into words, with its remedy."""

import linecache
import re
import signal
from pathlib import Path

from aoc.puzzles.units import format_bytes
from aoc.running.installing import install_advice
from aoc.running.interpreter import Python
from aoc.running.job import CRASH, TIME, Job, Place
from aoc.running.programs import Program
from aoc.running.results import Failure
from aoc.storage.text import shown
from aoc.worker.wire import Message
from aoc.workspace.solution import Solution

LEFT_DEBUGGER = "The debugger was quit."
_FILE = re.compile(r'^(  File ")(.+)(", line \d+)', re.M)


def failure_of(
    job: Job, solution: Solution, program: Program, phase: str, python: Python, time_advice: str
) -> Failure | None:
    file = shown(program.fields["path"] or solution.path)
    # Work on the input at the top of a module is the case's failure, and not the whole file's.
    in_import = job.phases is None and not job.has_read_input
    if job.stopped_by:
        subject = file if program.is_script or phase == "both" else phase
        text = _mishap(job, f"Importing {file}" if in_import else subject, time_advice)
        return Failure(text, "", job.place, job.stopped_by == TIME, in_import)
    error = job.error
    if not error:
        return None
    if error["kind"] == "protocol":
        text = f"{file} {error['text']}"
    elif error["kind"] == "answer":
        text = f"{program.fields.get('calls', {}).get(phase, phase)} returned {error['text']}."
    elif error["kind"] == "debugger":
        text = LEFT_DEBUGGER
    elif error["kind"] == "guess":
        text = (
            f"{file} tried to post an answer, and was stopped: that guess would pass by the ledger."
            "\nPrint the answer or give it to `aocd.submit`, and send it with `aoc submit`."
        )
    else:
        traceback = _FILE.sub(lambda at: at[1] + shown(job.real_path(at[2])) + at[3], error["text"])
        traceback = traceback.replace(job.mirror, "") if job.mirror else traceback
        text = "\n".join(filter(None, [traceback, _advice(error, solution, program, python)]))
    place = error.get("place") and Place(job.real_path(error["place"][0]), error["place"][1])
    return Failure(text, error["type"], place, in_import=in_import)


def described(place: Place) -> str:
    """`days/y2023/day04.py:12: total += 1`."""
    linecache.checkcache(place.file)
    source = linecache.getline(place.file, place.line).strip()
    return f"{shown(place.file)}:{place.line}" + (f": {source[:200]}" if source else "")


def _mishap(job: Job, subject: str, time_advice: str) -> str:
    if job.stopped_by == CRASH:
        return f"{subject} crashed: {_cause_of_death(job.status or 0)}."
    if job.stopped_by == TIME:
        text = f"{subject} timed out after {job.time_limit:g} s. {time_advice}"
    elif job.limits.bytes:
        limit = format_bytes(job.limits.bytes)
        text = f"{subject} went over the memory limit of {limit}. Allow more with --max-memory."
    else:
        text = (
            f"{subject} was stopped at {format_bytes(job.bytes)} of memory, before the machine "
            "ran short. Set another limit with --max-memory."
        )
    return text + (f"\nIt was at {described(job.place)}" if job.place else "")


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its process ended with exit code {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    hints = {
        "SIGSEGV": " (endless recursion, or a fault in compiled code)",
        "SIGKILL": " (did it run out of memory?)",
    }
    return f"its process was killed by {name}{hints.get(name, '')}"


def _advice(error: Message, solution: Solution, program: Program, python: Python) -> str | None:
    if error["type"] == "SystemExit" and not program.is_script:
        return "Return the answer rather than calling sys.exit()."
    missing, layout = error.get("missing"), solution.layout
    if not missing:
        return None
    if program.fields["kind"] == "day" and layout.package:
        name, folder = layout.package
        if error["has_package"] or missing == name.partition(".")[0]:
            return (
                "Check the name. A helper days/grid.py is imported as `from days.grid import ...`."
            )
        for helper in folder.glob(f"**/{missing}.py"):
            dotted = ".".join(helper.relative_to(folder).with_suffix("").parts)
            return f"Import your helper as `from {name}.{dotted} import ...`."
    elif error["has_package"]:
        return None
    elif holder := _folder_with(missing, layout.root):
        return f'Your `{missing}` is in {holder}: add `import_path = ["{holder}"]` to [tool.aoc].'
    return install_advice(missing, python, layout.root)


def _folder_with(module: str, root: Path) -> str | None:
    for pattern in (
        f"{depth}{module}{end}" for depth in ("*/", "*/*/") for end in (".py", "/*.py")
    ):
        for path in root.glob(pattern):
            folder = (path.parent if path.stem == module else path.parents[1]).relative_to(root)
            if not folder.as_posix().startswith("."):
                return folder.as_posix()
    return None
