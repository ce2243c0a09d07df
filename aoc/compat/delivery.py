"""Getting a text to a program that opens its input by itself.

The program always runs first as Python would run it. The rules here apply only after that run has
failed to read the text, and each one that is used is reported to the user.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.core.case import Case
from aoc.core.files import content_of, names_in
from aoc.core.formatting import display_path
from aoc.core.text import loose_text, normalise
from aoc.engine.copies import Placement
from aoc.engine.program import Delivery, Route
from aoc.engine.report import JobReport
from aoc.engine.results import Doubt, DoubtCause
from aoc.registry.kinds import SUFFIXES
from aoc.registry.solution import Solution
from aoc.worker.compat.script import is_sample, may_be_data
from aoc.worker.files import ANY_FOLDER, encoding_of

if TYPE_CHECKING:
    from aoc.worker.messages import ProgramSpec
    from aoc.workspace.settings import RunConfig

_INPUT_SUFFIXES = ("", ".txt", ".in", ".input")
_INPUT_WORDS = re.compile(r"(?:inp?(?:uts?)?|data|puzzle|real|full|my|aoc|day|dec|part|[abdpq])*")
_MAX_PATHS = 3


class FileDelivery(Delivery):
    """The places where one program may look for its input, as far as the settings say."""

    may_open_input = True

    def __init__(self, spec: ProgramSpec, solution: Solution, config: RunConfig) -> None:
        self.holds_input = config.input_as == "inline"
        self.is_trimmed = config.final_newline is False
        self.script, self.root, self.folder = spec["path"], spec["root"], spec["folder"]
        self.puzzle, layout = solution.puzzle, solution.layout
        above = (each for each in Path(self.script).parents if each.is_relative_to(self.root))
        self.folders_above = tuple(map(str, above))
        """The program's own folder and those above it, from which its owner may have run it."""
        self.own = ""
        """The file in which the day's own input is kept, if there is such a day."""
        self.stated: tuple[str, ...] = ()
        """The paths by which the program opens its input."""
        self.has_setting = False
        """Whether the input's path is stated. If it is not, it may be inferred from a run."""
        self.keeps_bytes = solution.kind.is_python or not layout.package
        """Whether it gets the very bytes of the own input, as it does when its owner runs it."""
        if solution.entry_point:  # aocd's runner leaves the input there.
            self.stated, self.has_setting = (os.path.join(self.folder, "input.txt"),), True
        elif puzzle := solution.puzzle:
            self.own = os.path.normpath(layout.input_path(puzzle))
            self.stated = tuple(map(os.path.normpath, layout.usual_input_paths(puzzle)))
            is_set = any(scope.inputs for scope in layout.settings.scopes if scope.covers(puzzle))
            self.has_setting = is_set and not solution.is_standalone
        self.first_route = Route(paths=self._input_beside())

    def placement(self, case: Case, route: Route) -> Placement:
        """Return where the program runs on the case, and which paths hold the text there."""
        has_no_file = case.is_own or not (case.is_example or os.path.isfile(self.own))
        if has_no_file and not case.text:  # The source holds the input.
            return Placement(is_in_copy=not case.is_own, paths=(os.devnull,))
        content = self._content_for(case, route)
        stated = list(filter(os.path.exists, self.stated)) or self.stated[:1]
        paths = [*([str(case.path)] if case.path else []), *stated, *route.paths]
        if case.is_own and self.script:
            if str(case.path) in self.stated and content_of(case.path) == content:
                paths = [str(case.path), *route.paths]
            lacking = tuple(path for path in dict.fromkeys(paths) if content_of(path) != content)
            if not (lacking and route.needs_real_files):
                return Placement(False, tuple(dict.fromkeys(paths)), lacking, content)
        paths += [self.own] if os.path.isfile(self.own) else []
        usable = tuple(
            path
            for path in dict.fromkeys(map(os.path.abspath, paths))
            if not os.path.isdir(path) and not any(map(os.path.isfile, Path(path).parents))
        ) or (os.path.join(self.folder, "stdin.txt"),)
        return Placement(True, usable, usable, content, self.own)

    def better_route(self, case: Case, route: Route, job: JobReport) -> Route | None:
        """Return the route to try after this job, or None if there is nothing more to try."""
        has_text = job.has_read_input and not _fatal_path(job)
        if has_text or job.last.is_paused or self.holds_input or not case.text:
            return None
        if not route.folder and (folder := self._folder_with_missing_path(job)):
            return route._replace(folder=folder)
        path = self._path_meant_as_input(job)
        if path and path not in route.paths and len(route.paths) < _MAX_PATHS:
            return route._replace(paths=(*route.paths, path))
        placement = self.placement(case, route)
        if placement.substituted and not placement.is_in_copy and self.may_read_unseen(job):
            return route._replace(needs_real_files=True)
        return None

    def is_wrong_route(self, route: Route, job: JobReport) -> bool:
        """Return whether it read the text elsewhere, so that an inferred path is not its input."""
        is_inferred = not all(map(self._is_named_as_input, route.paths))
        return is_inferred and not set(route.paths).issuperset(job.files.text_paths)

    def remarks_on(self, route: Route, job: JobReport) -> tuple[list[str], list[Doubt]]:
        script, notes, doubts = display_path(self.script or "It"), [], []
        if route.folder and (job.has_read_input or job.has_succeeded):
            folder = Path(os.path.relpath(route.folder, self.root)).as_posix()
            notes.append(
                f"{script} did not find its files, so it ran again from another folder. "
                f'Say so with `folder = "{folder}"`.'
            )
        for path in (path for path in route.paths if path in job.files.text_paths):
            name = display_path(path)
            notes.append(f"{script} opens {name}, which was taken to mean its input.")
            if not self._is_named_as_input(path):
                reason = f"nothing says that {name}, which was given the text, is the input"
                remedy = "Name the input's file as `inputs` in [tool.aoc]."
                doubts.append(Doubt(DoubtCause.UNCLEAR_INPUT, reason, remedy))
        return notes, doubts

    def may_read_unseen(self, job: JobReport) -> bool:
        """Return whether another program or compiled code may have read the text for the job."""
        opened = self.data_files(job)
        if job.has_started_program:
            return not any(map(self.is_sample, opened))
        return "compiled_code" in job.signals and not opened

    def data_files(self, job: JobReport) -> list[str]:
        """Return the files that the job opened and that could be an input or a sample."""
        files = (path for path, found in job.files.used.items() if found not in (None, ANY_FOLDER))
        data = (path for path in files if may_be_data(path, self.root) and path != self.script)
        return [path for path in data if not path.lower().endswith(SUFFIXES)]

    def is_sample(self, path: str) -> bool:
        return is_sample(path, self.root)

    def _input_beside(self) -> tuple[str, ...]:
        """Return the one file in its folder that is named as an input, if no setting names any."""
        names = [] if self.has_setting else names_in(self.folder)
        paths = (os.path.join(self.folder, name) for name in names)
        named = [path for path in paths if self._is_named_as_input(path) and os.path.isfile(path)]
        return tuple(named) if len(named) == 1 and named[0] not in self.stated else ()

    def _content_for(self, case: Case, route: Route) -> bytes:
        """Return what the program is to find. Another text is written as the own input is.

        Some scripts fail on a final newline, and some without one.
        """
        if self.is_trimmed:
            return case.text.encode()
        models = [case.path] if case.is_own else [self.own, *route.paths, case.path]
        model = next(filter(None, map(content_of, models)), b"")
        if not (self.keeps_bytes and model and encoding_of(model) == "utf-8"):
            model = b"\n" if not model or loose_text(model).endswith("\n") else b""
        elif normalise(loose_text(model)) == case.text:
            return model
        line_end = b"\r\n" if b"\r\n" in model else b"\n"
        ending = model[len(model.rstrip(b"\r\n")) :]
        return case.text.encode().replace(b"\n", line_end) + ending

    def _is_named_as_input(self, path: str) -> bool:
        """Return whether the whole name says that it is this day's input, as `day05.in` does."""
        if path in self.stated:
            return True
        stem = os.path.splitext(os.path.basename(path).lower())[0]
        words = re.sub(r"[^a-z]", "", stem)
        return self._resembles_input(path) and bool(_INPUT_WORDS.fullmatch(words))

    def _resembles_input(self, path: str) -> bool:
        """Return whether the file's name has `input` or this day's number, and no other number."""
        name = os.path.basename(path.replace("\\", "/")).lower()
        if name in (os.path.basename(each).lower() for each in self.stated):
            return True
        year, day = self.puzzle or (0, 0)
        numbers = {int(number) for number in re.findall("[0-9]+", name)}
        is_this_days = numbers <= {year, year % 100, day} or not day
        says_input = "input" in name or day in numbers or (bool(numbers) and not day)
        has_suffix = os.path.splitext(name)[1] in _INPUT_SUFFIXES
        return is_this_days and says_input and has_suffix and not self.is_sample(path)

    def _folder_with_missing_path(self, job: JobReport) -> str | None:
        """Return a folder above the script from which a missing relative path leads somewhere.

        Its owner may have run it from there.
        """
        fatal = _fatal_path(job)
        for path in [fatal] if fatal else job.files.missing:
            if not (relative := job.files.missing[path]):
                continue
            for folder in self.folders_above:
                found = os.path.normpath(os.path.join(folder, relative))
                if found != path and (found in self.stated or (fatal and os.path.exists(found))):
                    return folder
        return None

    def _path_meant_as_input(self, job: JobReport) -> str | None:
        """Return the path at which the job seems to have looked for its input."""
        may_infer = not self.has_setting and not job.has_read_input
        if path := _fatal_path(job):
            if job.has_read_input:
                return path if self._is_named_as_input(path) else None
            is_data = may_be_data(path, self.root) and not self.is_sample(path)
            return path if self._resembles_input(path) or (may_infer and is_data) else None
        opened = [path for path in self.data_files(job) if not self.is_sample(path)]
        opened = [path for path in opened if may_infer or path in self.stated]
        if named := [
            path for path in (*job.files.missing, *opened) if self._is_named_as_input(path)
        ]:
            return named[-1]
        return opened[0] if len(opened) == 1 and not job.stopped_by else None


def _fatal_path(job: JobReport) -> str | None:
    """Return the missing file that the job's error names."""
    error = job.error
    if error is None or error["type"] not in ("FileNotFoundError", "NotADirectoryError", "OSError"):
        return None
    words = set(re.split(r"['\"/\\]|: | not found", error["text"].rpartition("\n")[2]))
    missing = reversed(list(job.files.missing))
    return next((path for path in missing if re.split(r"[/\\]", path)[-1] in words), None)
