"""Finding out how to get a text to a script that did not find it where the settings say.

A script always runs first as Python would run it. The rules here apply only after that run failed
to read the text, and each is reported to the user.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from aoc.running.job import Job
from aoc.running.programs import Program
from aoc.storage.text import shown
from aoc.worker.files import ANY_FOLDER
from aoc.worker.foreign import is_sample, may_be_data

_INPUT_SUFFIXES = ("", ".txt", ".in", ".input")
_INPUT_WORDS = re.compile(r"(?:inp?(?:uts?)?|data|puzzle|real|full|my|aoc|day|dec|part|[abdpq])*")


class Route(NamedTuple):
    """What a program needs, beyond its settings, to find a text."""

    folder: str | None = None
    """The folder to run in."""
    paths: tuple[str, ...] = ()
    """Further paths at which it looks for its input."""
    reads_unseen: bool = False
    """Whether it was found to read through another program or compiled code."""


def next_route(route: Route, program: Program, job: Job) -> Route | None:
    """Return the route to try after this job, or None if there is nothing more to try."""
    if job.is_paused or (job.has_read_input and not _fatal_paths(job)):
        return None
    if folder := _folder_with_missing_path(route, program, job):
        return route._replace(folder=folder)
    if (path := _path_meant_as_input(program, job)) and path not in route.paths:
        return route._replace(paths=(*route.paths, path))
    return None


def may_have_read_unseen(program: Program, job: Job) -> bool:
    """Return whether a job that was not seen to read the text may have done so all the same."""
    if job.has_read_input or job.is_paused or _fatal_paths(job):
        return False
    return job.has_started_program or (job.has_succeeded and not program.seems_inline)


def is_refuted(route: Route, program: Program, job: Job) -> bool:
    """Return whether a path that was taken for the input is not, as the text was read elsewhere."""
    return bool(unnamed_paths(route, program)) and not job.read_paths <= set(route.paths)


def unnamed_paths(route: Route, program: Program) -> list[str]:
    """Return the paths that got the text although their names do not say that they are inputs."""
    return [path for path in route.paths if not is_named_as_input(path, program)]


def route_notes(route: Route, program: Program, job: Job) -> list[str]:
    """Return what to tell the user about the rules that the job needed."""
    script, notes = shown(program.fields["path"] or "It"), []
    if route.folder:
        folder = Path(os.path.relpath(route.folder, program.root)).as_posix()
        notes.append(
            f"{script} did not find its files, so it ran again from another folder. "
            f'Say so with `folder = "{folder}"`.'
        )
    for path in route.paths:
        if path in job.read_paths:
            notes.append(f"{script} opens {shown(path)}, which was taken to mean its input.")
    return notes


def data_files(job: Job) -> list[str]:
    """Return the files that the job opened and that could be an input or a sample."""
    return [
        path for path, stamp in job.used.items() if stamp not in (None, ANY_FOLDER)
        if may_be_data(path)
    ]  # fmt: skip


def is_named_as_input(path: str, program: Program) -> bool:
    """Return whether the file's whole name says that it is this day's input, as `day05.in` does."""
    if path in program.input_paths:
        return True
    stem = os.path.splitext(os.path.basename(path).lower())[0]
    words = re.sub(r"[^a-z]", "", stem)
    return _resembles_input(path, program) and bool(_INPUT_WORDS.fullmatch(words))


def _resembles_input(path: str, program: Program) -> bool:
    """Return whether the file's name has `input` or this day's number, and no other number."""
    name = os.path.basename(path.replace("\\", "/")).lower()
    if name in (os.path.basename(each).lower() for each in program.input_paths):
        return True
    year, day = program.fields["puzzle"]
    numbers = {int(number) for number in re.findall("[0-9]+", name)}
    is_this_days = numbers <= {year, year % 100, day} or not day
    says_input = "input" in name or day in numbers or (bool(numbers) and not day)
    has_suffix = os.path.splitext(name)[1] in _INPUT_SUFFIXES
    return is_this_days and says_input and has_suffix and not is_sample(path)


def _fatal_paths(job: Job) -> list[str]:
    """Return the missing files that the job's error names."""
    error = job.error or {}
    if error.get("type") not in ("FileNotFoundError", "NotADirectoryError", "OSError"):
        return []
    words = set(re.split(r"['\"/\\]|: | not found", error["text"].rpartition("\n")[2]))
    named = [path for path in job.missing if re.split(r"[/\\]", path)[-1] in words]
    return named[-1:]


def _folder_with_missing_path(route: Route, program: Program, job: Job) -> str | None:
    """Return a folder at or above the script's from which a missing relative path leads somewhere.

    Its owner may have run it from there.
    """
    for path in [] if route.folder else _fatal_paths(job) or job.missing:
        relative = job.missing[path]
        for folder in program.folders_above if relative else ():
            found = os.path.normpath(os.path.join(folder, relative or ""))
            is_input = found in program.input_paths
            if found != path and (is_input or (_fatal_paths(job) and os.path.exists(found))):
                return folder
    return None


def _path_meant_as_input(program: Program, job: Job) -> str | None:
    """Return the path at which the job seems to have looked for its input."""
    guesses = not program.has_input_setting and not job.has_read_input
    for path in _fatal_paths(job):
        if job.has_read_input:
            return path if is_named_as_input(path, program) else None
        is_data = may_be_data(path) and not is_sample(path)
        return path if _resembles_input(path, program) or (guesses and is_data) else None
    opened = [path for path in data_files(job) if not is_sample(path)]
    opened = [path for path in opened if guesses or path in program.input_paths]
    named = [path for path in (*job.missing, *opened) if is_named_as_input(path, program)]
    if named:
        return named[-1]
    return opened[0] if len(opened) == 1 and not job.stopped_by else None
