"""Setting out the files for a program that may open its input by itself.

On the day's own input it runs where it lies. On any other text it runs in a throwaway copy of the
workspace, whose input file holds that text.
"""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from aoc.errors import explain
from aoc.puzzles.case import Case
from aoc.running.mirror import Mirror
from aoc.running.programs import Program
from aoc.running.results import Task
from aoc.running.routes import Route, is_named_as_input
from aoc.running.tree import BUILD_FOLDERS, FileState, scan
from aoc.storage.files import names_in
from aoc.worker.files import stamp_of
from aoc.worker.overlay import mirrored
from aoc.worker.wire import Message

MAX_ENTRIES = 3000
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_TOTAL_BYTES = 64 * 1024 * 1024
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Stage(NamedTuple):
    """The files of one job."""

    files: Message
    """What the worker is told about them."""
    mirror: Mirror | None = None

    @property
    def is_copy(self) -> bool:
        return "left_out" in self.files


class Stager:
    """The keeper of a command's copies, and of the routes that its programs turned out to need."""

    def __init__(self) -> None:
        self._mirrors: dict[str | None, Mirror] = {}
        self._routes: dict[str, Route] = {}
        self._last_in_copy: tuple[Task, list[str]] | None = None

    def route_for(self, program: Program) -> Route:
        """Return the route that worked for this very source, or else the first to try."""
        return self._routes.get(_identity(program)) or Route(paths=_only_input_beside(program))

    def remember(self, program: Program, route: Route) -> None:
        self._routes[_identity(program)] = route

    def stage(
        self,
        task: Task,
        program: Program,
        route: Route,
        omitted: Collection[str],
        needs_copy: bool = False,
    ) -> Stage:
        """Set out the files for a job. A copy gets none of the `omitted` files and folders."""
        assert task.case is not None
        try:
            if task.case.is_own and program.fields["path"] and not needs_copy:
                stage = self._in_place(task.case, program, route)
                if not (stage.mirror and route.reads_unseen):  # only Python sees a substitute
                    return stage
            return self._in_copy(task, program, route, omitted)
        except OSError as error:
            raise explain(error, "copy the workspace to", "the temporary folder") from None

    def close(self) -> None:
        """Remove the copies."""
        self._last_in_copy = None
        while self._mirrors:
            self._mirrors.popitem()[1].close()

    def _in_place(self, case: Case, program: Program, route: Route) -> Stage:
        """Stage the own input. A path that should hold it, and does not, gets a substitute."""
        if not case.text:  # the source holds the input, and there is no file
            return Stage({"text_file": os.devnull})
        content = _content_for(case, program)
        is_as_stated = str(case.path) in program.input_paths and _read(case.path) == content
        stated = list(filter(os.path.exists, program.input_paths)) or program.input_paths[:1]
        wanted = [*([] if is_as_stated else stated), *route.paths]
        paths = list(dict.fromkeys([*([str(case.path)] if case.path else []), *wanted]))
        substituted = [path for path in paths if _read(path) != content]
        files = {"text_paths": paths, "text_file": paths[0], "text_stamp": stamp_of(paths[0])}
        if not substituted:
            return Stage(files)
        mirror = self._mirror(None)
        mirror.update({}, [])
        mirror.place_text(content, substituted)
        if paths[0] in substituted:
            files["text_file"] = mirrored(mirror.folder, paths[0])
        return Stage({**files, "mirror": mirror.folder, "substituted": substituted}, mirror)

    def _in_copy(
        self, task: Task, program: Program, route: Route, omitted: Collection[str]
    ) -> Stage:
        assert task.case is not None
        mirror, folder = self._mirror(program.root), route.folder or program.fields["folder"]
        home = os.path.dirname(program.fields["path"] or "") or folder
        tree = scan(
            program.root,
            MAX_ENTRIES,
            {*omitted, *BUILD_FOLDERS},
            home,
            only_focus=not program.in_workspace,
        )
        paths = _text_paths(task.case, program, route, tree.files)
        if self._continues(task) and self._last_in_copy:
            left_out = self._last_in_copy[1]
        else:
            wanted = {p: s for p, s in tree.files.items() if p not in omitted and p not in paths}
            fitting = _within_limits(wanted)
            git_files, git_folders = _git_skeleton(program.root)
            folders = [*tree.folders, home, folder, *git_folders]
            unreadable = mirror.update(fitting | git_files, folders)
            left_out = [*tree.left_out, *(wanted.keys() - fitting.keys()), *unreadable]
        self._last_in_copy = task, left_out
        content = _content_for(task.case, program)
        mirror.place_text(content, paths)
        text_file = mirrored(mirror.folder, paths[0])
        files = {
            "root": program.root,
            "mirror": mirror.folder,
            "left_out": left_out,
            "text_paths": paths,
            "text_file": text_file,
            "text_stamp": stamp_of(text_file, content),
        }
        return Stage(files, mirror)

    def _continues(self, task: Task) -> bool:
        """Return whether part 2 follows part 1 on one text, and so may need what that wrote."""
        last = self._last_in_copy[0] if self._last_in_copy else None
        if last is None or last.case is not task.case or last.solution != task.solution:
            return False
        return (last.part, task.part) == (1, 2) and len(task.solution.paths) == 2

    def _mirror(self, root: str | None) -> Mirror:
        if root not in self._mirrors:
            self._mirrors[root] = Mirror()
        return self._mirrors[root]


def _identity(program: Program) -> str:
    path = program.fields["path"]
    return json.dumps([program.fields, program.input_paths, path and stamp_of(path)])


def _only_input_beside(program: Program) -> tuple[str, ...]:
    """Return the one file named as an input in the program's folder, if no setting names any."""
    if program.has_input_setting:
        return ()
    folder = program.fields["folder"]
    paths = (os.path.join(folder, name) for name in names_in(folder))
    named = [path for path in paths if is_named_as_input(path, program) and os.path.isfile(path)]
    return tuple(named) if len(named) == 1 and named[0] not in program.input_paths else ()


def _text_paths(
    case: Case, program: Program, route: Route, files: dict[str, FileState]
) -> list[str]:
    """Return the paths that hold the text in the copy. `{input}` names the first."""
    paths = [str(case.path)] if case.path else []
    stated = [path for path in program.input_paths if path in files] or program.input_paths[:1]
    paths += [*stated, *route.paths]
    if own := _read(program.own_input):
        assert program.own_input is not None
        paths += [program.own_input, os.path.realpath(program.own_input)]
        # Some keep a copy of the input for each part.
        alike = (path for path, state in files.items() if state.size == len(own))
        paths += [path for path in alike if _read(path) == own]
    paths = [os.path.normpath(path) for path in paths]
    usable = [path for path in paths if not os.path.isdir(path) and not _is_under_file(path, files)]
    return list(dict.fromkeys(usable)) or [os.path.join(program.fields["folder"], "stdin.txt")]


def _git_skeleton(root: str) -> tuple[dict[str, FileState], list[str]]:
    """Return the few files and folders by which git finds the top of the repository."""
    head = os.path.join(root, ".git", "HEAD")
    if not os.path.isfile(head):
        return {}, []
    folders = [os.path.join(root, ".git", name) for name in ("objects", "refs")]
    return {head: FileState.of(os.stat(head))}, folders


def _is_under_file(path: str, files: dict[str, FileState]) -> bool:
    return any(str(parent) in files for parent in Path(path).parents)


def _within_limits(files: dict[str, FileState]) -> dict[str, FileState]:
    fitting, room = {}, MAX_TOTAL_BYTES
    for path, state in files.items():
        if state.size <= min(MAX_FILE_BYTES, room):
            fitting[path] = state
            room -= state.size
    return fitting


def _content_for(case: Case, program: Program) -> bytes:
    """Return what the program is to find: the very bytes of the case's file, if they will do."""
    content = _read(case.path) if case.path and case.path.is_file() else None
    if content is not None and not content.startswith(_UTF16_MARKS):
        return content
    # Some scripts fail on a final newline and some without, so it ends as their own input does.
    own = _read(program.own_input)
    return case.text.encode() + (b"\n" if not own or own.endswith(b"\n") else b"")


def _read(path: Path | str | None) -> bytes | None:
    with suppress(OSError):
        return Path(path).read_bytes() if path else None
    return None
