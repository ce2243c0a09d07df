"""Getting a text to a program that opens its input by itself.

The program always runs first as Python would run it. The rules here apply only after that run has
failed to read the text, and each one that is used is reported to the user.
"""

import os
import re
from collections.abc import Collection
from pathlib import Path

from aoc.core.formatting import display_path
from aoc.engine.day import Delivery, RunJob, job_fields, read_leftovers
from aoc.engine.job import Job
from aoc.engine.origins import Origin
from aoc.engine.program import Program
from aoc.engine.results import Doubt, DoubtCause, Task
from aoc.engine.sandbox import Route, Stage, Stager
from aoc.worker.compat.script import is_sample, may_be_data
from aoc.worker.files import ANY_FOLDER
from aoc.worker.tracking import UNSEEN

_INPUT_SUFFIXES = ("", ".txt", ".in", ".input")
_INPUT_WORDS = re.compile(r"(?:inp?(?:uts?)?|data|puzzle|real|full|my|aoc|day|dec|part|[abdpq])*")
_MAX_ATTEMPTS = 4
_BLIND = Doubt(
    DoubtCause.UNCLEAR_INPUT,
    "this disk does not show whether the program that it started read the text",
    "Add an example.",
)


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
    script, notes = display_path(program.spec["path"] or "It"), []
    if route.folder:
        folder = Path(os.path.relpath(route.folder, program.root)).as_posix()
        notes.append(
            f"{script} did not find its files, so it ran again from another folder. "
            f'Say so with `folder = "{folder}"`.'
        )
    for path in route.paths:
        if path in job.read_paths:
            notes.append(f"{script} opens {display_path(path)}, which was taken to mean its input.")
    return notes


def data_files(job: Job) -> list[str]:
    """Return the files that the job opened and that could be an input or a sample."""
    return [
        path for path, fingerprint in job.used.items() if fingerprint not in (None, ANY_FOLDER)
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
    year, day = program.spec["puzzle"]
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


class Attempts:
    """The runs of one program on one case. Nearly always the first is the only one.

    A copy of the workspace gets none of the `omitted` files. `origins` are those of earlier runs.
    """

    def __init__(
        self,
        task: Task,
        program: Program,
        run: RunJob,
        stager: Stager,
        omitted: Collection[str],
        origins: dict[str, Origin],
    ) -> None:
        assert task.case is not None
        self._task, self._case, self._program, self._run = task, task.case, program, run
        self._stager, self._omitted, self._origins = stager, omitted, origins
        self._needs_text = bool(task.case.text) and not program.holds_input

    def deliver(self) -> Delivery:
        """Run the program, and again by another route for as long as one may help."""
        program, route = self._program, self._stager.route_for(self._program)
        first = last = self._attempt(route)
        for _ in range(_MAX_ATTEMPTS - 1 if self._needs_text else 0):
            better = next_route(route, program, last.job)
            if better is None:
                break
            route, last = better, self._attempt(better)
            if is_refuted(route, program, last.job):
                return first
        if last.job.has_read_input:
            is_unseen = last.job.read_paths == {UNSEEN} and _BLIND not in last.doubts
            self._stager.remember(program, route._replace(reads_unseen=is_unseen))
        return last

    def _attempt(self, route: Route, needs_copy: bool = False) -> Delivery:
        program = self._program
        stage = self._stager.stage(self._task, program, route, self._omitted, needs_copy)
        job = self._run(job_fields(self._case, program, stage.files, route.folder))
        # A cache that was filled from this text stands for the text.
        leftovers = read_leftovers(job, self._origins)
        job.read_paths.update(path for path, each in leftovers.items() if each.is_of(self._case))
        doubts = []
        if stage.is_copy:
            doubts = self._look_for_unseen_read(job, stage)
        elif self._needs_text and may_have_read_unseen(program, job):
            doubts = self._look_in_a_copy(job, route)
            if job.has_read_input and stage.mirror:  # it read past the substitute
                return self._attempt(route, needs_copy=True)
        doubts += [
            Doubt(
                DoubtCause.UNCLEAR_INPUT,
                f"nothing says that {display_path(path)}, which was given the text, is the input",
                "Name the input's file as `inputs` in [tool.aoc].",
            )
            for path in unnamed_paths(route, program)
            if path in job.read_paths
        ]
        notes = route_notes(route, program, job) if job.has_read_input else []
        return Delivery(job, tuple(notes), tuple(doubts))

    def _look_for_unseen_read(self, job: Job, stage: Stage) -> list[Doubt]:
        """Note a reading of the text in a copy that did not go through Python's file functions."""
        assert stage.mirror is not None
        is_blind = job.has_started_program and not stage.mirror.shows_reading
        if job.has_read_input or not (is_blind or stage.mirror.has_been_read()):
            return []
        job.read_paths.add(UNSEEN)
        return [_BLIND] if is_blind else []

    def _look_in_a_copy(self, job: Job, route: Route) -> list[Doubt]:
        """Note whether a job that ran in place read its text unseen, by starting it in a copy.

        Only there may the file's access time be set back, so that a reading shows.
        """
        if route.reads_unseen:
            job.read_paths.add(UNSEEN)
            return []
        stage = self._stager.stage(self._task, self._program, route, self._omitted, needs_copy=True)
        assert stage.mirror is not None
        fields = job_fields(self._case, self._program, stage.files, route.folder)
        trial = self._run(fields, until=stage.mirror.has_been_read)
        doubts = self._look_for_unseen_read(trial, stage)
        if trial.has_read_input:
            job.read_paths.add(UNSEEN)
        return doubts
