"""Getting a text to a program that opens its input by itself.

The program always runs first as Python would run it. The rules here apply only after that run has
failed to read the text, and each one that is used is reported to the user.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case
from aoc.core.files import content_of, names_in
from aoc.core.formatting import display_path
from aoc.engine.job import Job
from aoc.engine.origins import Origins
from aoc.engine.program import Delivery
from aoc.engine.results import Doubt, DoubtCause, Task
from aoc.engine.copies import FileState, Route, Sandbox
from aoc.registry.kinds import SUFFIXES
from aoc.registry.solution import Solution
from aoc.worker.compat.script import is_sample, may_be_data
from aoc.worker.files import ANY_FOLDER, file_fingerprint, mirrored
from aoc.worker.tracking import UNSEEN

if TYPE_CHECKING:
    from aoc.compat.kinds import ForeignProgram
    from aoc.engine.program import RunJob
    from aoc.worker.messages import FileRules, JobSpec

_INPUT_SUFFIXES = ("", ".txt", ".in", ".input")
_INPUT_WORDS = re.compile(r"(?:inp?(?:uts?)?|data|puzzle|real|full|my|aoc|day|dec|part|[abdpq])*")
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_MAX_ATTEMPTS = 4
BLIND = Doubt(
    DoubtCause.UNCLEAR_INPUT,
    "this disk does not show whether the program that it started read the text",
    "Add an example.",
)
_FAILS_IN_COPY = BLIND._replace(
    reason="it fails in a copy of the workspace, so nothing shows that it reads the input",
    remedy="If it does, say yes, or use --force.",
)


class InputPaths(NamedTuple):
    """The places where a program may look for its input, as far as the settings say."""

    own: str = ""
    """The file in which the day's own input is kept, if there is such a day."""
    stated: tuple[str, ...] = ()
    """The paths by which the program opens its input."""
    has_setting: bool = True
    """Whether the input's path is stated. If it is not, it may be inferred from a run."""
    folders_above: tuple[str, ...] = ()
    """The program's own folder and those above it, from which its owner may have run it."""

    @classmethod
    def of(cls, solution: Solution, folders_above: tuple[str, ...]) -> InputPaths:
        """Return the paths for one of the solution's files."""
        layout, puzzle = solution.layout, solution.puzzle
        if puzzle is None:
            return cls(has_setting=False, folders_above=folders_above)
        is_set = any(scope.inputs for scope in layout.settings.scopes if scope.covers(puzzle))
        return cls(
            own=os.path.normpath(layout.input_path(puzzle)),
            stated=tuple(map(os.path.normpath, layout.usual_input_paths(puzzle))),
            has_setting=is_set and not solution.is_standalone,
            folders_above=folders_above,
        )


class Attempts:
    """The runs of one program on one case. Nearly always the first is the only one.

    On the day's own input the program runs where it lies. On any other text it runs in a copy of
    the workspace, whose input file holds that text.
    """

    def __init__(
        self, task: Task, program: ForeignProgram, sandbox: Sandbox, origins: Origins
    ) -> None:
        assert task.case is not None
        self._task, self._case, self._program = task, task.case, program
        self._sandbox, self._origins = sandbox, origins
        self._needs_text = bool(task.case.text) and not program.holds_input
        source = program.path and file_fingerprint(program.path)
        self._key = json.dumps([program.spec, program.inputs, source])
        self._first_route = sandbox.routes.get(self._key) or Route(paths=_input_beside(program))

    def deliver(self, run: RunJob) -> Delivery:
        """Run the program, and again by another route for as long as one may help."""
        program, route = self._program, self._first_route
        first = last = self._attempt(run, route)
        for _ in range(_MAX_ATTEMPTS - 1):
            better = _next_route(route, program, last.job) if self._needs_text else None
            if better is None:
                break
            route, last = better, self._attempt(run, better)
            if _unnamed_paths(route, program) and not last.job.read_paths <= set(route.paths):
                return first  # it read the text elsewhere, so the inferred path is not its input
        if last.job.has_read_input:
            is_sure = not {BLIND, _FAILS_IN_COPY}.intersection(last.doubts)
            is_unseen = last.job.read_paths == {UNSEEN} and is_sure
            self._sandbox.routes[self._key] = route._replace(reads_unseen=is_unseen)
        return last

    def job_spec(self) -> JobSpec:
        """Set out the files for the best route that is known, and return the job without a run."""
        route = self._first_route
        return self._program.job_spec(self._case, self._stage(route), route.folder)

    def _attempt(self, run: RunJob, route: Route, needs_copy: bool = False) -> Delivery:
        program = self._program
        files = self._in_copy(route) if needs_copy else self._stage(route)
        job = run(program.job_spec(self._case, files, route.folder), None)
        # A cache that was filled from this text stands for the text.
        leftovers = self._origins.leftovers_read_by(job)
        job.read_paths.update(path for path, each in leftovers.items() if each.is_of(self._case))
        doubts = []
        if "left_out" in files:
            doubts = self._look_for_unseen_read(job)
        elif self._needs_text and _may_have_read_unseen(program, job):
            doubts = self._look_in_a_copy(run, job, route)
            if job.has_read_input and "substituted" in files:  # it read past the substitute
                return self._attempt(run, route, needs_copy=True)
        doubts += [
            Doubt(
                DoubtCause.UNCLEAR_INPUT,
                f"nothing says that {display_path(path)}, which was given the text, is the input",
                "Name the input's file as `inputs` in [tool.aoc].",
            )
            for path in _unnamed_paths(route, program)
            if path in job.read_paths
        ]
        notes = _route_notes(route, program, job) if job.has_read_input else ()
        return Delivery(job, tuple(notes), tuple(doubts))

    def _look_for_unseen_read(self, job: Job) -> list[Doubt]:
        """Record a read of the text in a copy that bypassed Python's file functions."""
        mirror = self._sandbox.mirror(self._program.root)
        is_blind = job.has_started_program and not mirror.shows_reading
        if job.has_read_input or not (is_blind or mirror.has_been_read()):
            return []
        job.read_paths.add(UNSEEN)
        return [BLIND] if is_blind else []

    def _look_in_a_copy(self, run: RunJob, job: Job, route: Route) -> list[Doubt]:
        """Record whether a job that ran in place read its text unseen, by starting it in a copy.

        Only there may the file's access time be set back, so that a read shows.
        """
        if route.reads_unseen:
            job.read_paths.add(UNSEEN)
            return []
        spec = self._program.job_spec(self._case, self._in_copy(route), route.folder)
        trial = run(spec, self._sandbox.mirror(self._program.root).has_been_read)
        doubts = self._look_for_unseen_read(trial)
        if not (trial.has_read_input or self._program.sees_substitutes) and trial.error:
            doubts = [_FAILS_IN_COPY] if job.has_succeeded else doubts
        if trial.has_read_input or doubts:
            job.read_paths.add(UNSEEN)
        return doubts

    def _stage(self, route: Route) -> FileRules:
        """Set out the files for a job: in place for the own input, and otherwise in a copy."""
        if self._case.is_own and self._program.path:
            files = self._in_place(route)
            sees_substitutes = self._program.sees_substitutes and not route.reads_unseen
            if sees_substitutes or "substituted" not in files:
                return files
        return self._in_copy(route)

    def _in_place(self, route: Route) -> FileRules:
        """Stage the own input. A path that should hold it, and does not, gets a substitute."""
        case, usual = self._case, self._program.inputs.stated
        if not case.text:  # the source holds the input, and there is no file
            return {"text_file": os.devnull}
        content = _content_for(case, self._program)
        is_as_stated = str(case.path) in usual and content_of(case.path) == content
        stated = list(filter(os.path.exists, usual)) or usual[:1]
        wanted = [*([] if is_as_stated else stated), *route.paths]
        paths = list(dict.fromkeys([*([str(case.path)] if case.path else []), *wanted]))
        files: FileRules = {"text_paths": paths, "text_file": paths[0]}
        files["text_fingerprint"] = file_fingerprint(paths[0])
        if substituted := [path for path in paths if content_of(path) != content]:
            mirror = self._sandbox.mirror(None)
            mirror.update({}, [])
            mirror.place_text(content, substituted)
            files["mirror"], files["substituted"] = mirror.folder, substituted
            files["shows_reading"] = mirror.shows_reading
            if paths[0] in substituted:
                files["text_file"] = mirrored(mirror.folder, paths[0])
        return files

    def _in_copy(self, route: Route) -> FileRules:
        case, program = self._case, self._program
        omitted = self._origins.omitted_from_copy(program.path)
        text_paths = partial(_text_paths, case, program, route)
        files = self._sandbox.copy(self._task, program, omitted, route.folder, text_paths)
        content = _content_for(case, program)
        self._sandbox.mirror(program.root).place_text(content, files["text_paths"])
        files["text_file"] = mirrored(files["mirror"], files["text_paths"][0])
        files["text_fingerprint"] = file_fingerprint(files["text_file"], content)
        return files


def data_files(job: Job) -> list[str]:
    """Return the files that the job opened and that could be an input or a sample."""
    files = (path for path, found in job.used.items() if found not in (None, ANY_FOLDER))
    return [path for path in files if may_be_data(path) and not path.lower().endswith(SUFFIXES)]


def _next_route(route: Route, program: ForeignProgram, job: Job) -> Route | None:
    """Return the route to try after this job, or None if there is nothing more to try."""
    if job.is_paused or (job.has_read_input and not _fatal_path(job)):
        return None
    if not route.folder and (folder := _folder_with_missing_path(program, job)):
        return route._replace(folder=folder)
    if (path := _path_meant_as_input(program, job)) and path not in route.paths:
        return route._replace(paths=(*route.paths, path))
    return None


def _may_have_read_unseen(program: ForeignProgram, job: Job) -> bool:
    """Return whether a job that was not seen to read the text may have done so all the same."""
    if job.has_read_input or job.is_paused or _fatal_path(job):
        return False
    return job.has_started_program or (job.has_succeeded and not program.seems_inline)


def _unnamed_paths(route: Route, program: ForeignProgram) -> list[str]:
    """Return the paths that got the text although their names do not say that they are inputs."""
    return [path for path in route.paths if not _is_named_as_input(path, program)]


def _route_notes(route: Route, program: ForeignProgram, job: Job) -> Iterator[str]:
    """Yield what to tell the user about the rules that the job needed."""
    script = display_path(program.path or "It")
    if route.folder:
        folder = Path(os.path.relpath(route.folder, program.root)).as_posix()
        yield (
            f"{script} did not find its files, so it ran again from another folder. "
            f'Say so with `folder = "{folder}"`.'
        )
    for path in route.paths:
        if path in job.read_paths:
            yield f"{script} opens {display_path(path)}, which was taken to mean its input."


def _is_named_as_input(path: str, program: ForeignProgram) -> bool:
    """Return whether the file's whole name says that it is this day's input, as `day05.in` does."""
    if path in program.inputs.stated:
        return True
    stem = os.path.splitext(os.path.basename(path).lower())[0]
    words = re.sub(r"[^a-z]", "", stem)
    return _resembles_input(path, program) and bool(_INPUT_WORDS.fullmatch(words))


def _resembles_input(path: str, program: ForeignProgram) -> bool:
    """Return whether the file's name has `input` or this day's number, and no other number."""
    name = os.path.basename(path.replace("\\", "/")).lower()
    if name in (os.path.basename(each).lower() for each in program.inputs.stated):
        return True
    year, day = program.solution.puzzle or (0, 0)
    numbers = {int(number) for number in re.findall("[0-9]+", name)}
    is_this_days = numbers <= {year, year % 100, day} or not day
    says_input = "input" in name or day in numbers or (bool(numbers) and not day)
    has_suffix = os.path.splitext(name)[1] in _INPUT_SUFFIXES
    return is_this_days and says_input and has_suffix and not is_sample(path)


def _fatal_path(job: Job) -> str | None:
    """Return the missing file that the job's error names."""
    error = job.error
    if error is None or error["type"] not in ("FileNotFoundError", "NotADirectoryError", "OSError"):
        return None
    words = set(re.split(r"['\"/\\]|: | not found", error["text"].rpartition("\n")[2]))
    return next((p for p in reversed(job.missing) if re.split(r"[/\\]", p)[-1] in words), None)


def _folder_with_missing_path(program: ForeignProgram, job: Job) -> str | None:
    """Return a folder at or above the script's from which a missing relative path leads somewhere.

    Its owner may have run it from there.
    """
    fatal, stated = _fatal_path(job), program.inputs.stated
    for path in [fatal] if fatal else job.missing:
        if not (relative := job.missing[path]):
            continue
        for folder in program.inputs.folders_above:
            found = os.path.normpath(os.path.join(folder, relative))
            if found != path and (found in stated or (fatal and os.path.exists(found))):
                return folder
    return None


def _path_meant_as_input(program: ForeignProgram, job: Job) -> str | None:
    """Return the path at which the job seems to have looked for its input."""
    may_infer = not program.inputs.has_setting and not job.has_read_input
    if path := _fatal_path(job):
        if job.has_read_input:
            return path if _is_named_as_input(path, program) else None
        is_data = may_be_data(path) and not is_sample(path)
        return path if _resembles_input(path, program) or (may_infer and is_data) else None
    opened = [path for path in data_files(job) if not is_sample(path) and path != program.path]
    opened = [path for path in opened if may_infer or path in program.inputs.stated]
    if named := [path for path in (*job.missing, *opened) if _is_named_as_input(path, program)]:
        return named[-1]
    return opened[0] if len(opened) == 1 and not job.stopped_by else None


def _input_beside(program: ForeignProgram) -> tuple[str, ...]:
    """Return the one file named as an input in the program's folder, if no setting names any."""
    if program.inputs.has_setting:
        return ()
    folder = program.spec["folder"]
    paths = (os.path.join(folder, name) for name in names_in(folder))
    named = [path for path in paths if _is_named_as_input(path, program) and os.path.isfile(path)]
    return tuple(named) if len(named) == 1 and named[0] not in program.inputs.stated else ()


def _text_paths(
    case: Case, program: ForeignProgram, route: Route, files: Mapping[str, FileState]
) -> list[str]:
    """Return the paths that hold the text in the copy. `{input}` names the first."""
    paths = [str(case.path)] if case.path else []
    stated = [path for path in program.inputs.stated if path in files] or program.inputs.stated[:1]
    paths += [*stated, *route.paths]
    if own := content_of(program.inputs.own):
        paths += [program.inputs.own, os.path.realpath(program.inputs.own)]
        # Some owners keep a copy of the input for each part.
        alike = (path for path, state in files.items() if state.size == len(own))
        paths += [path for path in alike if content_of(path) == own]
    usable = [
        path
        for path in dict.fromkeys(map(os.path.normpath, paths))
        if not os.path.isdir(path) and not any(str(each) in files for each in Path(path).parents)
    ]
    return usable or [os.path.join(program.spec["folder"], "stdin.txt")]


def _content_for(case: Case, program: ForeignProgram) -> bytes:
    """Return what the program is to find: the very bytes of the case's file, if they will do."""
    keeps_bytes = program.keeps_bytes and (case.is_own or program.sees_substitutes)
    if keeps_bytes and case.path and case.path.is_file():
        content = content_of(case.path)
        if (content or not case.text) and not content.startswith(_UTF16_BOMS):
            return content
    # Some scripts fail on a final newline and some without, so it ends as their own input does.
    own = content_of(program.inputs.own)
    return case.text.encode() + (b"\n" if not own or own.endswith(b"\n") else b"")
